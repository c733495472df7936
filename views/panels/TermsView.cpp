#include "views/panels/TermsView.h"

#include "debugger/Report.h"
#include "views/drawing/Theme.h"
#include "views/panels/RowPointing.h"
#include "views/panels/TermsModel.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QTableView>

namespace convscope {

TermsView::TermsView()
    : View(tr("Terms"))
    , m_value(plainLabel("text"))
    , m_summary(plainLabel("muted"))
    , m_model(new TermsModel(this))
    , m_table(new QTableView)
    , m_route(plainLabel("small"))
{
    addModes({tr("All"), tr("Wrong")});
    m_summary->setObjectName("termsSummary");
    m_route->setObjectName("route");
    for (QLabel* label : {m_value, m_summary, m_route})
        label->setWordWrap(true);
    m_route->setFixedHeight(30);
    m_route->setAlignment(Qt::AlignBottom);

    m_table->setObjectName("terms");
    m_table->setAccessibleName(tr("Terms"));
    m_table->setModel(m_model);
    theme::makeDense(*m_table);
    m_table->setFont(theme::codeFont());
    m_table->verticalHeader()->hide();
    m_table->setTextElideMode(Qt::ElideMiddle);
    QHeaderView& columns = *m_table->horizontalHeader();
    columns.setDefaultAlignment(Qt::AlignLeft);
    columns.setStyleSheet("font-size: 11px;");

    columns.setSectionResizeMode(QHeaderView::Stretch);
    columns.setSectionResizeMode(TermsModel::Status, QHeaderView::Fixed);
    columns.resizeSection(TermsModel::Status, 56);

    body().addWidget(m_value);
    body().addWidget(m_summary);
    body().addWidget(m_table, 1);
    body().addWidget(m_route);

    const auto choose = [this](const QModelIndex& index) {
        if (!index.isValid())
            return;
        const TermRow& term = m_model->term(index.row());
        m_route->setText(frame().unit ? qt(frame().wording->route(term)) : QString());
        requestEvent(term.loaded());
    };
    // A click on the current row changes nothing in the table, but must still go there.
    connect(m_table, &QTableView::clicked, this, choose);
    connect(m_table, &QTableView::activated, this, choose);
    followPointedRow(*m_table, [this](std::optional<int> row) {
        const Origin factor = row ? m_model->term(*row).factor : Origin();
        point(factor.is(Role::Weights)
                  ? Pointee{.kind = Pointee::Term, .term = {frame().terms->output, factor.element}}
                  : Pointee());
    });
}

void TermsView::showHighlight()
{
    m_model->setLit(highlight().terms);
}

void TermsView::refresh()
{
    if (!m_model->setTerms(frame(), mode() == 1))
        return;
    const Index output = frame().selection.element;
    setTitle(tr("Terms of %1").arg(qt(frame().wording->element(Role::Output, output))));
    QString value = qt(outputSummary(frame()));
    value[0] = value[0].toUpper();
    m_value->setText(value);
    m_summary->setText(qt(termsSummary(frame())));
    m_route->setText(frame().terms->write ? tr("Click a term to go to the step that loaded it.")
                                          : QString());
    m_table->setColumnHidden(TermsModel::Did, !frame().terms->isCompared);
}

} // namespace convscope

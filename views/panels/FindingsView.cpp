#include "views/panels/FindingsView.h"

#include "debugger/Comparison.h"
#include "debugger/Report.h"
#include "views/drawing/Theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QListWidget>

namespace convscope {

FindingsView::FindingsView()
    : View(tr("Findings"))
    , m_list(new QListWidget)
    , m_coverage(plainLabel("small"))
{
    m_list->setObjectName("findings");
    m_list->setAccessibleName(tr("Findings"));
    m_list->setWordWrap(true);
    m_list->setSpacing(2);
    m_list->setResizeMode(QListView::Adjust);
    m_list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_coverage->setObjectName("coverage");
    m_coverage->setWordWrap(true);
    body().addWidget(m_list, 1);
    body().addWidget(m_coverage);

    const auto choose = [this](const QModelIndex& index) {
        Q_EMIT moveRequested([run = m_run, row = size_t(index.row())](Session& session) {
            if (&session.run() == run.get())
                session.selectFinding(run->inspection.findings[row]);
        });
    };
    connect(m_list, &QListWidget::clicked, this, choose);
    connect(m_list, &QListWidget::activated, this, choose);
}

void FindingsView::refresh()
{
    if (std::exchange(m_run, frame().run) == frame().run)
        return;
    const Run& run = *m_run;
    m_list->clear();
    for (const Finding& finding : run.inspection.findings) {
        QPixmap mark(10, 10);
        mark.fill(finding.isError ? theme::colors().wrong : theme::colors().hatch);
        const QString title =
            (finding.isError ? tr("Error: ") : tr("Note: ")) + qt(findingTitle(run, finding));
        auto* const item = new QListWidgetItem(mark, title + '\n' + qt(finding.text), m_list);
        item->setForeground(QColor(finding.isError ? theme::colors().text : theme::colors().muted));
    }
    setSubtitle(qt(findingCounts(run)));
    if (!run.program)
        return m_coverage->setText(noStepsMessage());
    const QString rest =
        run.inspection.isComplete() || run.heldBack ? "" : tr(" Settings can check them all.");
    m_coverage->setText(qt(coverageText(run)) + rest
                        + (run.heldBack ? "" : ' ' + qt(trafficText(run))));
}

} // namespace convscope

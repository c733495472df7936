#include "views/window/ComparisonDialog.h"

#include "debugger/Report.h"
#include "debugger/Suiting.h"
#include "views/drawing/Theme.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QTableWidget>

namespace convscope {
namespace {

/// Sorts by its number, where it has one.
class FigureItem final : public QTableWidgetItem {
public:
    explicit FigureItem(const ComparisonRow::Cell& cell)
        : QTableWidgetItem(qt(cell.text))
        , m_value(cell.value)
    {
    }

    bool operator<(const QTableWidgetItem& other) const override
    {
        return std::pair(m_value, text())
               < std::pair(static_cast<const FigureItem&>(other).m_value, other.text());
    }

private:
    std::optional<double> m_value;
};

} // namespace

ComparisonDialog::ComparisonDialog(Controller& controller, QWidget* parent)
    : QDialog(parent)
    , m_task(controller.jobs(), Jobs::Studies)
    , m_table(new QTableWidget(0, int(comparisonColumns().size())))
    , m_status(plainLabel("muted", tr("Running each path…")))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Compare paths"));
    resize(1080, 480);
    for (int i = 0; i < m_table->columnCount(); ++i) {
        auto* const title = new QTableWidgetItem(qt(comparisonColumns()[size_t(i)].title));
        title->setToolTip(qt(comparisonColumns()[size_t(i)].meaning));
        m_table->setHorizontalHeaderItem(i, title);
    }
    m_table->setObjectName("comparison");
    m_table->setAccessibleName(tr("Paths"));
    m_table->setShowGrid(false);
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setDefaultSectionSize(24);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    m_table->horizontalHeader()->setHighlightSections(false);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    for (const int column : {0, m_table->columnCount() - 1})
        m_table->horizontalHeader()->setSectionResizeMode(column, QHeaderView::ResizeToContents);
    m_status->setObjectName("comparisonStatus");
    m_status->setWordWrap(true);

    auto* const column = new QVBoxLayout(this);
    column->addWidget(plainLabel("title", qt(problemSummary(controller.frame()->problem()))));
    column->addWidget(m_table, 1);
    column->addWidget(m_status);

    const PathRequest settings = withoutPath(controller.path());
    connect(&m_task, &Task::failed, m_status, &QLabel::setText);
    connect(m_table, &QTableWidget::cellActivated, this, [this, &controller, settings](int row) {
        PathRequest path = settings;
        path.name = m_table->item(row, 0)->text().toStdString();
        controller.runPath(path);
        accept();
    });
    m_task.start([this, settings, shown = controller.frame()->run,
                  &devices = controller.devices()](const Task::Link& link) -> Finish {
        const auto report = [&](const Run& run) {
            link.post([this, row = comparisonRow(run)] { addRow(row); });
            return link.progress({}, 0);
        };
        return [this, declined = runAllPaths(shown->data, settings, devices, report)] {
            finish(declined);
        };
    });
}

void ComparisonDialog::addRow(const ComparisonRow& row)
{
    const int index = m_table->rowCount();
    m_table->insertRow(index);
    for (int column = 0; column < m_table->columnCount(); ++column) {
        auto* const item = new FigureItem(row.cells[size_t(column)]);
        item->setForeground(QColor(row.isGood ? theme::colors().text : theme::colors().wrong));
        m_table->setItem(index, column, item);
    }
}

void ComparisonDialog::finish(const std::vector<Declined>& declined)
{
    m_table->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    m_table->setSortingEnabled(true);
    QString text =
        tr("Double-click a path to step through it. Point at a heading for what it means.");
    for (const auto& [path, reason] : declined)
        text += '\n' + tr("%1 cannot run this: %2").arg(qt(path), qt(reason));
    m_status->setText(text);
}

} // namespace convscope

#include "views/window/SweepDialog.h"

#include "debugger/Report.h"
#include "views/drawing/Theme.h"
#include "views/window/SweepMap.h"
#include "views/window/TaskBar.h"

#include <QComboBox>
#include <QGridLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QShortcut>
#include <QTableView>

namespace convscope {
namespace {

struct SweepChoice {
    const char* key;
    const char* meaning;
    const char* values;
    /// The least rank of a problem that has it.
    size_t rank = 1;
};

constexpr auto SweepChoices = std::to_array<SweepChoice>({
    {"iw", "input width", "1..40"},
    {"ih", "input height, or both sides of a square", "1..8", 2},
    {"id", "input depth", "1..8", 3},
    {"ic", "input channels", "1..8"},
    {"oc", "filters", "1..40"},
    {"g,ic,oc", "depthwise channels", "1..20"},
    {"mb", "batch", "1..3"},
    {"kw", "kernel width", "1..5"},
    {"kh", "kernel height, or both sides", "1..5", 2},
    {"sw", "stride across", "1..3"},
    {"sh", "stride down", "1..3", 2},
    {"pw", "pad across", "0..3"},
    {"ph", "pad down", "0..3", 2},
    {"dw", "gap between taps across", "0..2"},
    {"dh", "gap between taps down", "0..2", 2},
});

QLayout* sweepLegend()
{
    auto* const row = new QHBoxLayout;
    for (size_t i = 0; i < Standings.size(); ++i) {
        QLabel* const mark = plainLabel("text", QString(Standings[i].mark));
        mark->setFont(theme::fixedFont());
        mark->setStyleSheet("padding: 1px 5px; background: "
                            + QColor(SweepMap::colorOf(Standing(i))).name());
        row->addWidget(mark);
        row->addWidget(plainLabel("muted", qt(Standings[i].meaning)));
        row->addSpacing(10);
    }
    row->addStretch();
    return row;
}

} // namespace

SweepDialog::SweepDialog(Controller& controller, QWidget* parent)
    : QDialog(parent)
    , m_controller(controller)
    , m_run(controller.frame()->run)
    , m_path(controller.path())
    , m_task(controller.jobs(), Jobs::Studies)
    , m_map(new SweepMap(this))
    , m_table(new QTableView)
    , m_across(plainLabel("muted"))
    , m_summary(textWell("sweepSummary", tr("What the sweep found")))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Sweep"));
    resize(1040, 560);
    auto* const grid = new QGridLayout;
    const Problem& problem = m_run->data.problem;
    addAxis(*grid, tr("Across"), "iw", "1..40");
    addAxis(*grid, tr("Down"), problem.rank > 1 ? "ih" : "", problem.rank > 1 ? "1..8" : "");
    addAxis(*grid, tr("And down"), {}, {});
    auto* const run = new QPushButton(tr("Run the sweep"));
    run->setObjectName("runSweep");
    run->setDefault(true);
    grid->addWidget(run, 0, 4);
    grid->setColumnStretch(3, 1);

    m_table->setObjectName("sweepMap");
    m_table->setAccessibleName(tr("Points"));
    m_table->setModel(m_map);
    theme::makeDense(*m_table);
    m_table->setShowGrid(true);
    m_table->setSelectionBehavior(QAbstractItemView::SelectItems);
    m_table->setCursor(Qt::PointingHandCursor);
    m_table->horizontalHeader()->setMinimumSectionSize(1);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    m_table->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    m_summary->setFixedHeight(106);
    m_summary->setPlaceholderText(
        tr("Choose a size or a define, and its values: 1..64, or 7,8,9, or 8..64:8. The rest stays "
           "as it is in this problem."));

    auto* const column = new QVBoxLayout(this);
    column->addWidget(dialogTitle(qt(m_run->path + " on " + problemSummary(problem))));
    column->addLayout(grid);
    column->addWidget(m_across);
    column->addWidget(m_table, 1);
    column->addLayout(sweepLegend());
    column->addWidget(new TaskBar(m_task));
    column->addWidget(m_summary);

    connect(run, &QPushButton::clicked, this, &SweepDialog::start);
    connect(m_table, &QTableView::clicked, this, &SweepDialog::openPoint);
    connect(new QShortcut(Qt::Key_Return, m_table, nullptr, nullptr, Qt::WidgetShortcut),
            &QShortcut::activated, this, [this] { openPoint(m_table->currentIndex()); });
    connect(&m_task, &Task::failed, this, [this](const QString& message) {
        prepareMap({});
        m_summary->setPlainText(message);
    });
}

void SweepDialog::addAxis(QGridLayout& grid, const QString& name, const QString& key,
                          const QString& values)
{
    const auto row = int(m_fields.size());
    const AxisFields fields =
        m_fields.emplace_back(AxisFields{new QComboBox, new QLineEdit(values)});
    constexpr int ValuesRole = Qt::UserRole + 1;
    const auto add = [&](const QString& item, const QString& meaning, const QString& usual) {
        fields.key->addItem(
            item.isEmpty() ? meaning + " ▾" : QString("%1: %2 ▾").arg(item, meaning), item);
        fields.key->setItemData(fields.key->count() - 1, usual, ValuesRole);
    };
    add("", tr("nothing"), {});
    for (const SweepChoice& choice : SweepChoices) {
        if (choice.rank <= m_run->data.problem.rank)
            add(choice.key, choice.meaning, choice.values);
    }
    for (const auto& [define, value] :
         m_run->program ? m_run->program->info().variant : m_path.defines)
        add(qt(define), tr("a define"), qt(value));
    fields.key->setObjectName(QString("sweepKey %1").arg(row));
    fields.key->setAccessibleName(name);
    fields.key->setMaxVisibleItems(40);
    fields.key->setCurrentIndex(fields.key->findData(key));
    fields.values->setObjectName(QString("sweepValues %1").arg(row));
    fields.values->setAccessibleName(tr("Values"));
    fields.values->setFont(theme::fixedFont());
    fields.values->setMinimumWidth(240);
    fields.values->setEnabled(!key.isEmpty());
    grid.addWidget(plainLabel("text", name), row, 0);
    grid.addWidget(fields.key, row, 1);
    grid.addWidget(fields.values, row, 2);
    connect(fields.key, &QComboBox::currentIndexChanged, this, [fields](int item) {
        fields.values->setText(fields.key->currentData(ValuesRole).toString());
        fields.values->setEnabled(item > 0);
    });
}

std::vector<SweepAxis> SweepDialog::chosenAxes() const
{
    std::vector<SweepAxis> axes;
    for (const auto& [key, values] : m_fields) {
        if (key->currentIndex() > 0)
            axes.insert(axes.begin(), parseSweepAxis((key->currentData().toString() + '='
                                                      + values->text().remove(' '))
                                                         .toStdString()));
    }
    return axes;
}

void SweepDialog::start()
{
    std::vector<SweepAxis> axes;
    try {
        axes = chosenAxes();
    } catch (const InputError& error) {
        return m_summary->setPlainText(qt(error.what()));
    }
    prepareMap({});
    m_summary->setPlainText(tr("Running…"));
    m_task.start([this, axes, run = m_run, path = m_path,
                  &devices = m_controller.devices()](const Task::Link& link) mutable -> Finish {
        path.progress = link.progress;
        const auto fillIn = [&](Index number, const SweepPoint& point) {
            if (number == 0)
                link.post([this, axes] { prepareMap(axes); });
            link.post([this, number, point] { m_map->setPoint(number, point); });
        };
        return [this, sweep = runSweep(run->data, path, axes, devices, fillIn)] { finish(sweep); };
    });
}

void SweepDialog::prepareMap(const std::vector<SweepAxis>& axes)
{
    m_map->setAxes(axes);
    m_across->clear();
    if (axes.empty())
        return;
    m_across->setText(
        tr("%1 goes across. Click a point to open it in the window.").arg(qt(axes.back().key)));
    int width = 12;
    for (const std::string& value : axes.back().values)
        width = std::max(width, m_table->fontMetrics().horizontalAdvance(qt(value)));
    m_table->horizontalHeader()->setDefaultSectionSize(width + 9);
}

void SweepDialog::finish(const Sweep& sweep)
{
    if (m_map->axes().empty())
        prepareMap(sweep.axes);
    for (Index point = 0; point < std::ssize(sweep.points); ++point)
        m_map->setPoint(point, sweep.points[size_t(point)]);
    m_summary->clear();
    for (const std::string& sentence : sweep.summary)
        m_summary->appendPlainText(qt(sentence));
    if (!sweep.command.empty())
        m_summary->appendPlainText(qt(sweep.command));
    m_summary->moveCursor(QTextCursor::Start);
}

void SweepDialog::openPoint(const QModelIndex& index)
{
    if (!index.isValid())
        return;
    m_controller.openMade(
        [run = m_run, axes = m_map->axes(), point = m_map->pointAt(index)](PathRequest& path) {
            SweptCase swept = sweptCase(run->data, path, axes, point);
            path = std::move(swept.request);
            return std::move(swept.data);
        },
        m_path);
}

} // namespace convscope

#include "views/panels/LanesView.h"

#include "views/drawing/Colors.h"
#include "views/panels/RowPointing.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTableView>
#include <QTextDocument>

namespace convscope {
namespace {

constexpr int MostLaneColumns = 512;
/// In the order of LaneState.
constexpr std::array StateMarks{"", " off", " waits"};

} // namespace

/// The columns of a LaneTable that pass a filter. Text is made only for cells that are looked at.
class LanesModel final : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    /// Returns how many columns pass, which may be more than are shown.
    int setTable(std::shared_ptr<const LaneTable> table, const QStringList& names)
    {
        beginResetModel();
        m_table = std::move(table);
        m_columns.clear();
        for (const LaneTable::Column& column :
             m_table ? m_table->columns() : std::span<const LaneTable::Column>()) {
            const auto starts = [&](const QString& name) {
                return qt(column.title).startsWith(name, Qt::CaseInsensitive);
            };
            if (names.isEmpty() || std::ranges::any_of(names, starts))
                m_columns.push_back(&column);
        }
        endResetModel();
        return int(m_columns.size());
    }

    /// They are in order.
    void setLit(const std::vector<int>& lanes)
    {
        if (std::exchange(m_lit, lanes) != lanes && rowCount() > 0 && columnCount() > 0)
            Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1),
                               {Qt::BackgroundRole});
    }

    int rowCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() || !m_table ? 0 : int(m_table->states().size());
    }

    int columnCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : std::min(int(m_columns.size()), MostLaneColumns);
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        if (!index.isValid())
            return {};
        const auto lane = size_t(index.row());
        if (role == Qt::ForegroundRole)
            return QColor(m_table->states()[lane] == LaneState::Active
                              ? theme::colors().text
                              : theme::pick(0xff7b8494, 0xff737d8e));
        if (role == Qt::BackgroundRole && std::ranges::binary_search(m_lit, index.row()))
            return QColor(theme::litGround());
        if (role == Qt::TextAlignmentRole)
            return int(Qt::AlignRight | Qt::AlignVCenter);
        if (role != Qt::DisplayRole)
            return {};
        const std::string text = m_table->text(lane, *m_columns[size_t(index.column())]);
        return text.empty() ? "–" : qt(text);
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        const bool isLane = orientation == Qt::Vertical;
        if (section < 0 || section >= (isLane ? rowCount() : columnCount()))
            return {};
        if (role == Qt::DisplayRole && isLane)
            return QString::number(section)
                   + StateMarks[size_t(m_table->states()[size_t(section)])];
        if (role == Qt::DisplayRole)
            return qt(m_columns[size_t(section)]->title);
        if (role != Qt::ToolTipRole)
            return {};
        return isLane ? tr("off: masked out of this step\nwaits: in another subgroup")
                      : Qt::convertFromPlainText(qt(m_columns[size_t(section)]->scope));
    }

private:
    std::shared_ptr<const LaneTable> m_table;
    std::vector<const LaneTable::Column*> m_columns;
    std::vector<int> m_lit;
};

LanesView::LanesView()
    : View(tr("Lanes"))
    , m_model(new LanesModel(this))
    , m_table(new QTableView)
    , m_filter(new QLineEdit)
    , m_message(plainLabel("small"))
{
    m_filter->setObjectName("laneFilter");
    m_filter->setAccessibleName(tr("Variables to show"));
    m_filter->setPlaceholderText(tr("only these variables"));
    m_filter->setFixedWidth(150);
    m_message->setObjectName("lanesMessage");
    m_message->setWordWrap(true);
    m_table->setObjectName("lanes");
    m_table->setAccessibleName(tr("Variables by lane"));
    m_table->setModel(m_model);
    theme::makeDense(*m_table);
    m_table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignRight);
    m_table->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    header().addWidget(m_filter);
    body().addWidget(m_table, 1);
    body().addWidget(m_message);

    const auto choose = [this](const QModelIndex& index) { requestLane(index.row()); };
    connect(m_table, &QTableView::clicked, this, choose);
    connect(m_table, &QTableView::activated, this, choose);
    connect(m_table->verticalHeader(), &QHeaderView::sectionClicked, this, &LanesView::requestLane);
    followPointedRow(*m_table, [this](std::optional<int> row) {
        point(row ? Pointee{Pointee::Lane, *row} : Pointee());
    });
    connect(m_filter, &QLineEdit::returnPressed, m_filter, &QWidget::clearFocus);
    connect(m_filter, &QLineEdit::textChanged, this, [this] {
        if (hasFrame())
            showTable();
    });
}

void LanesView::requestTable(bool wanted)
{
    Q_EMIT moveRequested([wanted](Session& session) { session.setTabulatesLanes(wanted); });
}

void LanesView::showEvent(QShowEvent* /*event*/)
{
    requestTable(true);
}

void LanesView::hideEvent(QHideEvent* /*event*/)
{
    requestTable(false);
}

void LanesView::refresh()
{
    // A new run comes with a new session, which has not been asked yet.
    if (isVisible() && !frame().lanes && frame().stepCount() > 0)
        return requestTable(true);
    showTable();
}

void LanesView::showHighlight()
{
    m_model->setLit(highlight().lanes);
}

void LanesView::showTable()
{
    const QPoint scrolled(m_table->horizontalScrollBar()->value(),
                          m_table->verticalScrollBar()->value());
    const int passed = m_model->setTable(
        frame().lanes, m_filter->text().split(QRegularExpression("[ ,]"), Qt::SkipEmptyParts));
    m_message->setText(!frame().unit ? noStepsMessage()
                       : passed > MostLaneColumns
                           ? tr("The first %1 of %2 columns. Name a variable to see it.")
                                 .arg(MostLaneColumns)
                                 .arg(passed)
                       : passed > 0                 ? QString()
                       : m_filter->text().isEmpty() ? tr("No variable is set at this step.")
                                                    : tr("No variable here has such a name."));
    m_message->setHidden(m_message->text().isEmpty());
    setSubtitle({});
    if (!frame().lanes)
        return;
    const std::vector<LaneState>& states = frame().lanes->states();
    setTitle(qt(capitalised(frame().run->program->info().laneNoun) + 's'));
    setSubtitle(tr("%1 of %2 take this step")
                    .arg(std::ranges::count(states, LaneState::Active))
                    .arg(states.size()));

    // Measuring every cell would cost more than the rest of the frame.
    constexpr int MeasuredLanes = 24;
    const int digit = m_table->fontMetrics().horizontalAdvance('0');
    const int stride = m_model->rowCount() / MeasuredLanes | 1;
    for (int column = 0; column < m_model->columnCount(); ++column) {
        auto length =
            m_model->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString().size();
        for (int row = frame().selection.lane % stride; row < m_model->rowCount(); row += stride)
            length = std::max(length, m_model->index(row, column).data().toString().size());
        m_table->setColumnWidth(column, digit * int(length + 3));
    }
    m_table->doItemsLayout();
    m_table->verticalScrollBar()->setValue(scrolled.y());
    m_table->selectRow(frame().selection.lane);
    m_table->scrollTo(m_model->index(frame().selection.lane, 0));
    m_table->horizontalScrollBar()->setValue(scrolled.x());
}

} // namespace convscope

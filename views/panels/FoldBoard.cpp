#include "views/panels/FoldBoard.h"

#include "views/drawing/Theme.h"

#include <QLabel>
#include <QMenu>

namespace convscope {
namespace {

constexpr int FoldCaption = 15;
constexpr int Border = 4;
constexpr int FoldGap = 8;
constexpr int NoteWidth = 66;
constexpr int LongCaption = 190;
/// With smaller cells, axes take room that the cells need more.
constexpr int SmallestWithAxes = 4;
constexpr int LargestFoldCell = 44;
constexpr Index SqueezedRows = 64;
constexpr Index MostCells = 256;

} // namespace

FoldBoard::FoldBoard(const Legend* legend)
    : m_legend(legend)
    , m_message(plainLabel("muted"))
{
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    m_message->setParent(this);
    m_message->setAlignment(Qt::AlignCenter);
    m_message->setWordWrap(true);
}

void FoldBoard::setCount(size_t count)
{
    if (count == m_count)
        return;
    for (size_t i = m_items.size(); i < count; ++i) {
        const Item& item = m_items.emplace_back(
            Item{elidedLabel("small"), new Heatmap(QString("memory %1").arg(i), this)});
        item.caption->setParent(this);
        item.heatmap->setLegend(m_legend);
        connect(item.heatmap, &Heatmap::clicked, this,
                [this, i](GridPoint cell) { Q_EMIT clicked(i, cell); });
        connect(item.heatmap, &Heatmap::hovered, this,
                [this, i](std::optional<GridPoint> cell) { Q_EMIT hovered(i, cell); });
        connect(item.heatmap, &Heatmap::menuWanted, this,
                [this, i](QMenu* menu, GridPoint cell) { Q_EMIT menuWanted(i, menu, cell); });
    }
    m_count = count;
    for (size_t i = 0; i < m_items.size(); ++i) {
        m_items[i].caption->setVisible(i < count);
        m_items[i].heatmap->setVisible(i < count);
        if (i >= count)
            m_items[i].heatmap->setGrid({});
    }
    m_message->setVisible(count == 0);
}

void FoldBoard::setCaption(size_t index, const QString& caption, const QString& note)
{
    Item& item = m_items[index];
    item.caption->ensurePolished();
    item.caption->setText(caption + "  " + note);
    // A long name's note takes whatever room is left, so that it costs the cells nothing.
    const int name = item.caption->fontMetrics().horizontalAdvance(caption);
    item.captionWidth = std::max(name, std::min(name + NoteWidth, LongCaption));
    item.heatmap->setAccessibleName(caption);
    item.heatmap->setTitle(item.caption->text());
}

void FoldBoard::setMessage(const QString& message)
{
    m_message->setText(message);
}

std::vector<QRect> FoldBoard::placed(const QSize& cell, const std::vector<QSize>& borders) const
{
    // Each goes as far up, and then as far left, as those before it allow.
    std::vector<QRect> places;
    std::vector<QRect> taken;
    std::vector<QPoint> corners{{0, 0}};
    for (size_t i = 0; i < m_needs.size(); ++i) {
        // A long fold is squeezed, and zooms, so that it does not shrink all the others.
        const auto [rows, columns] = m_needs[i].cells;
        const QSize wanted = QSize(int(std::min(columns, MostCells)) * cell.width(),
                                   int(std::min(rows, MostCells)) * cell.height())
                             + borders[i];
        const QSize size = wanted.boundedTo(
            {width(), rows > SqueezedRows ? height() - FoldCaption : QWIDGETSIZE_MAX});
        const QSize room(std::max(size.width(), m_needs[i].captionWidth),
                         size.height() + FoldCaption);
        std::ranges::sort(corners, {},
                          [](const QPoint& corner) { return std::pair(corner.y(), corner.x()); });
        const QPoint corner = *std::ranges::find_if(corners, [&](const QPoint& at) {
            return (at.x() == 0 || at.x() + room.width() <= width())
                   && std::ranges::none_of(taken, [&](const QRect& other) {
                          return other.intersects({at, room});
                      });
        });
        const QRect& used = taken.emplace_back(corner, room + QSize(FoldGap, Border));
        corners.insert(corners.end(), {{used.right() + 1, used.top()},
                                       {used.left(), used.bottom() + 1},
                                       {0, used.bottom() + 1}});
        places.emplace_back(corner + QPoint(0, FoldCaption), size);
    }
    return places;
}

QSize FoldBoard::cellSize(const std::vector<QSize>& borders) const
{
    const auto fits = [&](const QSize& cell) {
        return std::ranges::all_of(placed(cell, borders),
                                   [this](const QRect& place) { return rect().contains(place); });
    };
    QSize cell(LargestFoldCell, LargestFoldCell);
    while (cell.width() > 1 && !fits(cell))
        cell -= QSize(1, 1);
    // Then cells grow into whichever direction has room, by up to half.
    for (const QSize growth : {QSize(1, 0), QSize(0, 1)}) {
        for (int left = (std::min(cell.width(), cell.height()) + 1) / 2; left > 0; --left)
            cell += fits(cell + growth) ? growth : QSize(0, 0);
    }
    return cell;
}

void FoldBoard::arrange()
{
    std::vector<Need> needs;
    for (const Item& item : std::span(m_items).first(m_count))
        needs.push_back({item.heatmap->viewport().size, item.captionWidth});
    if (std::exchange(m_needs, needs) == needs)
        return;
    const auto bordersWith = [this](bool axes) {
        std::vector<QSize> borders;
        for (const Item& item : std::span(m_items).first(m_count))
            borders.push_back(QSizeF(0, 0).grownBy(item.heatmap->margins(axes)).toSize());
        return borders;
    };
    const QSize beside = cellSize(bordersWith(true));
    const bool axes = std::min(beside.width(), beside.height()) >= SmallestWithAxes;
    const std::vector<QRect> places =
        placed(axes ? beside : cellSize(bordersWith(false)), bordersWith(axes));
    for (size_t i = 0; i < places.size(); ++i) {
        const Item& item = m_items[i];
        const int left = places[i].x() + Border / 2;
        const int length = std::max(item.captionWidth, places[i].width());
        item.caption->setGeometry(left, places[i].y() - FoldCaption,
                                  std::min(length, width() - left), FoldCaption);
        item.heatmap->setAxesShown(axes);
        item.heatmap->setGeometry(places[i] & rect());
    }
}

void FoldBoard::resizeEvent(QResizeEvent* /*event*/)
{
    m_message->setGeometry(rect());
    m_needs.clear();
    arrange();
}

} // namespace convscope

#include "views/drawing/GridViewport.h"

#include "views/drawing/Raster.h"

namespace convscope {
namespace {

constexpr QSizeF LargestCell(90, 48);

} // namespace

QRectF GridViewport::whole() const
{
    if (size.row == 0 || size.column == 0 || room.isEmpty())
        return {};
    QSizeF extent = fitted({size.row, size.column}, room, zoom).size();
    if (stretched) {
        // Each axis stops growing once its cells are large, and a lone row never grows.
        const QSizeF largest(LargestCell.width() * double(size.column),
                             size.row == 1 ? 0 : LargestCell.height() * double(size.row));
        extent = (room.size() * zoom).boundedTo(largest.expandedTo(room.size()));
    }
    const auto start = [](double from, double available, double length, double share) {
        const double spare = available - length;
        return from
               + (spare >= 0 ? spare / 2 : std::clamp(available / 2 - share * length, spare, 0.0));
    };
    return {{start(room.x(), room.width(), extent.width(), middle.x()),
             start(room.y(), room.height(), extent.height(), middle.y())},
            extent};
}

QRectF GridViewport::cellRect(const GridPoint& cell) const
{
    const QRectF area = whole();
    if (area.isEmpty())
        return {};
    return rectOfCell(
        {area.x(), area.y(), area.width() / double(size.column), area.height() / double(size.row)},
        cell);
}

GridViewport::Range GridViewport::shownCells() const
{
    const QRectF first = cellRect({});
    if (first.isEmpty())
        return {};
    const auto cellAt = [&](const QPointF& point) {
        return GridPoint{
            std::clamp<Index>(Index((point.y() - first.y()) / first.height()), 0, size.row - 1),
            std::clamp<Index>(Index((point.x() - first.x()) / first.width()), 0, size.column - 1)};
    };
    const GridPoint last = cellAt(shown().bottomRight());
    return {cellAt(shown().topLeft()), {last.row + 1, last.column + 1}};
}

void GridViewport::zoomBy(double factor, const QPointF& anchor)
{
    const QRectF before = whole();
    if (before.isEmpty())
        return;
    const double across = LargestCell.width() * double(size.column) / room.width();
    const double down =
        (stretched ? LargestCell.height() : LargestCell.width()) * double(size.row) / room.height();
    zoom = std::clamp(zoom * factor, 1.0, std::max({1.0, across, down}));
    const QRectF after = whole();
    const QPointF held = anchor - before.topLeft();
    const QPointF away = room.center() - anchor;
    middle = {held.x() / before.width() + away.x() / after.width(),
              held.y() / before.height() + away.y() / after.height()};
}

void GridViewport::panBy(const QPointF& distance)
{
    if (const QRectF area = whole(); !area.isEmpty()) {
        const QPointF held = room.center() - area.topLeft() - distance;
        middle = {held.x() / area.width(), held.y() / area.height()};
    }
}

void GridViewport::reveal(const GridPoint& cell)
{
    const QRectF box = cellRect(cell);
    panBy({std::max(0.0, room.left() - box.left()) - std::max(0.0, box.right() - room.right()),
           std::max(0.0, room.top() - box.top()) - std::max(0.0, box.bottom() - room.bottom())});
}

} // namespace convscope

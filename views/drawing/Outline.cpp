#include "views/drawing/Outline.h"

#include "views/drawing/Theme.h"

#include <QPainter>

#include <cmath>

namespace convscope {

void putInOrder(Outline& outline)
{
    std::vector<GridPoint>& cells = outline.cells;
    if (!std::ranges::is_sorted(cells))
        std::ranges::sort(cells);
    cells.erase(std::ranges::unique(cells).begin(), cells.end());
}

OutlineEdges::OutlineEdges(const Outline& outline)
    : m_color(outline.color)
    , m_width(outline.width)
{
    constexpr std::array<GridPoint, SideCount> Beyond{{{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}}};
    for (size_t side = outline.tinted ? Inside : Top; side < SideCount; ++side) {
        std::vector<Stretch>& stretches = m_sides[side];
        // The neighbours on one side come in order too, so one pass finds them.
        auto near = outline.cells.begin();
        for (const GridPoint& cell : outline.cells) {
            const GridPoint beyond{cell.row + Beyond[side].row, cell.column + Beyond[side].column};
            while (near != outline.cells.end() && *near < beyond)
                ++near;
            if (side != Inside && near != outline.cells.end() && *near == beyond)
                continue;
            Stretch* const last = stretches.empty() ? nullptr : &stretches.back();
            if (last && last->first.row == cell.row
                && last->first.column + last->length == cell.column)
                ++last->length;
            else
                stretches.push_back({cell});
        }
    }
}

void OutlineEdges::paint(QPainter& painter, const GridViewport& viewport) const
{
    const QRectF cell = viewport.cellRect({});
    const double scale = painter.deviceTransform().m11();
    const double width = std::max(1.0, std::floor(m_width * scale)) / scale;
    const auto snapped = [scale](double at) { return std::round(at * scale) / scale; };
    // Cells that are too small to go around get a mark of a size that shows.
    const double growX = std::max(0.0, 2.5 - cell.width() / 2);
    const double growY = std::max(0.0, 2.5 - cell.height() / 2);
    const QRectF reach = viewport.room.adjusted(-8, -8, 8, 8);

    QColor tint(m_color);
    tint.setAlpha(80);
    std::vector<QRectF> lines;
    for (size_t side = Inside; side < SideCount; ++side) {
        for (const auto& [first, length] : m_sides[side]) {
            const QRectF inside =
                rectOfCell(cell, first).adjusted(0, 0, double(length - 1) * cell.width(), 0);
            if (!inside.intersects(reach))
                continue;
            if (side == Inside) {
                painter.fillRect(inside & reach, tint);
                continue;
            }
            const QRectF box = inside.adjusted(-growX, -growY, growX, growY) & reach;
            const auto edge = [&](double at) { return snapped(at - width / 2); };
            const QRectF line(QPointF(edge(side == Right ? box.right() : box.left()),
                                      edge(side == Bottom ? box.bottom() : box.top())),
                              QPointF(edge(side == Left ? box.left() : box.right()) + width,
                                      edge(side == Top ? box.top() : box.bottom()) + width));
            if (lines.empty() || lines.back() != line)
                lines.push_back(line);
        }
    }
    // An edge of the opposite lightness keeps the line visible on any colour.
    const QColor halo = QColor::fromRgba(theme::pick(0x96000000, 0xb4ffffff));
    for (const QRectF& line : lines)
        painter.fillRect(line.adjusted(-1, -1, 1, 1), halo);
    for (const QRectF& line : lines)
        painter.fillRect(line, m_color);
}

} // namespace convscope

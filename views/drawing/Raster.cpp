#include "views/drawing/Raster.h"

#include <QImage>
#include <QPainter>

#include <cmath>

namespace convscope {

void paintCell(QPainter& painter, const QRectF& area, const HeatCell& cell)
{
    Raster raster;
    raster.setGrid({1, 1, [cell](GridPoint) { return cell; }});
    raster.paint(painter, area, area);
}

QRectF fitted(const Grid& grid, const QRectF& room, double zoom)
{
    const double thinnest = grid.rows == 1 ? 48 : 18;
    const double cell =
        zoom * std::min(room.width() / double(grid.columns), room.height() / double(grid.rows));
    QRectF area(0, 0, std::max(cell * double(grid.columns), std::min(thinnest, room.width())),
                std::max(cell * double(grid.rows), std::min(thinnest, room.height())));
    area.moveCenter(room.center());
    return area;
}

GridPlacement Raster::placed(const QRectF& whole, const QRect& pixels) const
{
    return {.down = {whole.y() * m_scale - pixels.y(), whole.height() * m_scale, pixels.height()},
            .across = {whole.x() * m_scale - pixels.x(), whole.width() * m_scale, pixels.width()},
            .scale = std::max(1, qRound(m_scale)),
            .ground = theme::colors().panel};
}

void Raster::paint(QPainter& painter, const QRectF& whole, const QRectF& visible, bool ruled)
{
    m_scale = painter.deviceTransform().m11();
    const QRectF area = whole & visible;
    const QRect pixels((area.topLeft() * m_scale).toPoint(),
                       (area.bottomRight() * m_scale).toPoint() - QPoint(1, 1));
    if (grid().rows == 0 || grid().columns == 0 || whole.isEmpty() || pixels.isEmpty())
        return;
    GridPlacement placement = placed(whole, pixels);
    placement.ruled = ruled;
    const QImage image(reinterpret_cast<const uchar*>(m_image.pixels(placement).data()),
                       pixels.width(), pixels.height(), QImage::Format_ARGB32_Premultiplied);
    painter.drawImage(QRectF(QPointF(pixels.topLeft()) / m_scale, QSizeF(pixels.size()) / m_scale),
                      image);
}

std::optional<GridPoint> Raster::cellAt(const QRectF& whole, const QPointF& point) const
{
    // A pixel shows what lies under its middle.
    const QPoint pixel(int(std::floor(point.x() * m_scale)), int(std::floor(point.y() * m_scale)));
    if (grid().rows == 0 || grid().columns == 0 || whole.isEmpty()
        || !whole.contains((QPointF(pixel) + QPointF(0.5, 0.5)) / m_scale))
        return std::nullopt;
    return m_image.cellAt(placed(whole, {pixel, QSize(1, 1)}), 0, 0);
}

} // namespace convscope

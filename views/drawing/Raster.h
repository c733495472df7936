#pragma once

#include "picture/GridImage.h"
#include "views/drawing/Colors.h"

#include <QRectF>

class QPainter;

namespace convscope {

/// Paints a GridImage on the screen's own pixels, so that it is sharp at any scale.
class Raster {
public:
    const Grid& grid() const { return m_image.grid(); }
    void setGrid(Grid grid) { m_image.setGrid(std::move(grid)); }
    void setDimmed(std::function<bool(GridPoint)> dimmed) { m_image.setDimmed(std::move(dimmed)); }

    HeatCell lookOf(const GridPoint& cell) const
    {
        return m_image.dimmedIfDue(grid().cell(cell), cell, theme::colors().panel);
    }

    /// `whole` is where all of the grid would lie, and `visible` is the part of the device to
    /// paint.
    void paint(QPainter& painter, const QRectF& whole, const QRectF& visible, bool ruled = false);
    /// The cell that is shown at a point.
    std::optional<GridPoint> cellAt(const QRectF& whole, const QPointF& point) const;

private:
    GridPlacement placed(const QRectF& whole, const QRect& pixels) const;

    GridImage m_image;
    /// Of the device that was last painted.
    double m_scale = 1;
};

void paintCell(QPainter& painter, const QRectF& area, const HeatCell& cell);

/// The largest rectangle of square cells in the middle of `room`, enlarged by `zoom`. A lone row or
/// column is thickened.
QRectF fitted(const Grid& grid, const QRectF& room, double zoom = 1);

} // namespace convscope

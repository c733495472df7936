#pragma once

#include "picture/Plane.h"

#include <QRectF>

namespace convscope {

/// Where a grid's cells lie on a widget, as it is zoomed and panned.
struct GridViewport {
    GridPoint size;
    /// What the grid may cover.
    QRectF room;
    /// Cells fill the room, and need not be square.
    bool stretched = false;
    double zoom = 1;
    /// The point of the grid that is in the middle of the room, from 0 to 1 each way.
    QPointF middle{0.5, 0.5};

    /// The cells that show, in part or whole.
    struct Range {
        GridPoint first;
        GridPoint end;
    };

    QRectF whole() const;
    QRectF shown() const { return whole() & room; }
    QRectF cellRect(const GridPoint& cell) const;
    Range shownCells() const;

    /// The point of the grid under `anchor` stays there.
    void zoomBy(double factor, const QPointF& anchor);
    void panBy(const QPointF& distance);
    /// Pans as little as will show a cell.
    void reveal(const GridPoint& cell);
};

/// The rectangle of `cell`, given that of the grid's first.
inline QRectF rectOfCell(const QRectF& first, const GridPoint& cell)
{
    return first.translated(double(cell.column) * first.width(), double(cell.row) * first.height());
}

} // namespace convscope

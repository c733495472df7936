// Draws a grid of cells at a cost set by the pixels that show.
//
// When several cells fall in one pixel, the one that ranks highest stands for them all, since an
// average would hide a lone bad element. Those choices and the image are kept until they change.
#pragma once

#include "picture/Plane.h"
#include "views/drawing/Colors.h"

#include <QImage>

#include <functional>
#include <optional>

class QPainter;

namespace convscope {

struct Grid {
    Index rows = 0;
    Index columns = 0;
    std::function<HeatCell(GridPoint)> cell;
    /// Called from several threads. If it is null, any cell of a block will do.
    std::function<double(GridPoint)> rank;
};

class Raster {
public:
    const Grid& grid() const { return m_grid; }
    void setGrid(Grid grid);
    /// Changes the colours but not the ranks.
    void recolor(std::function<HeatCell(GridPoint)> cell);

    /// `whole` is where all of the grid would lie, and `visible` is the part of the device to
    /// paint.
    void paint(QPainter& painter, const QRectF& whole, const QRectF& visible);
    /// The cell that is shown at a point of what was last painted.
    std::optional<GridPoint> cellAt(const QRectF& whole, const QPointF& point) const;

private:
    void chooseBlocks(const GridPoint& block);
    GridPoint shownCell(const GridPoint& block) const;
    void render(const QRect& blocks);

    Grid m_grid;
    GridPoint m_block{1, 1};
    std::vector<GridPoint> m_chosen;
    QRect m_rendered;
    QImage m_image;
    /// Runs along a row of blocks.
    std::vector<std::pair<QRect, Mark>> m_marks;
};

void paintMark(QPainter& painter, const QRectF& area, Mark mark);

/// The largest rectangle of square cells in the middle of `room`. A lone row or column is
/// thickened.
QRectF fitted(const Grid& grid, const QRectF& room);

} // namespace convscope

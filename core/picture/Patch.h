// Some elements of a tensor or a buffer, laid out as one grid.
//
// The elements lie in planes. Each plane that has any becomes a tile, every tile has the same rows
// and columns, and the tiles are set side by side with a gap between.
#pragma once

#include "picture/Plane.h"

namespace convscope {

class Patch {
public:
    Patch() = default;
    /// All of a rectangle that starts at `first`, or evenly spaced rows and columns of it if it has
    /// more than `most`. Its rows are `pitch` apart.
    static Patch rectangle(Index first, const GridPoint& size, Index pitch, Index most = INT64_MAX);
    /// The rows and columns that some elements use, with narrow gaps between them kept. The
    /// elements are in order. If they need over `most` cells, only a page of them is taken: the
    /// one that has `focus`, at a cost set by `most`.
    static Patch around(std::span<const Index> elements, const GridPoint& plane, Index focus,
                        Index most);
    /// The last two axes of a shape, leaving out those of size 1 at its end.
    static GridPoint planeOf(const Shape& shape);

    /// Sets as many tiles in a row as makes the cells largest in a room of this shape.
    void arrange(double width, double height);

    Index rows() const;
    Index columns() const;
    /// The elements that it was made around.
    std::span<const Index> page() const { return m_page; }
    /// Negative in a gap.
    Index elementAt(const GridPoint& point) const;
    std::optional<GridPoint> pointOf(Index element) const;

private:
    GridPoint tilePitch() const;

    Index m_first = 0;
    GridPoint m_plane{1, 1};
    std::vector<Index> m_planes;
    std::vector<Index> m_rows;
    std::vector<Index> m_columns;
    std::vector<Index> m_page;
    Index m_across = 1;
};

} // namespace convscope

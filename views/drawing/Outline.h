#pragma once

#include "views/drawing/GridViewport.h"

#include <QRgb>

class QPainter;

namespace convscope {

/// A set of cells with a line around it.
struct Outline {
    std::vector<GridPoint> cells;
    QRgb color = 0;
    double width = 1.5;
    /// The cells are washed with the colour too.
    bool tinted = false;

    bool operator==(const Outline&) const = default;
};

/// An outline's edges, which are found once and drawn at any zoom.
class OutlineEdges {
public:
    OutlineEdges() = default;
    /// Its cells are in order, with none twice.
    explicit OutlineEdges(const Outline& outline);

    void paint(QPainter& painter, const GridViewport& viewport) const;

private:
    enum Side : std::uint8_t { Inside, Top, Bottom, Left, Right, SideCount };
    /// Cells that follow each other in a row.
    struct Stretch {
        GridPoint first;
        Index length = 1;
    };

    std::array<std::vector<Stretch>, SideCount> m_sides;
    QRgb m_color = 0;
    double m_width = 0;
};

void putInOrder(Outline& outline);

} // namespace convscope

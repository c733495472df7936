// Turns the part of a grid that shows into pixels, at a cost set by those pixels.
//
// When several cells fall in one pixel, the one that ranks highest stands for them all. The image
// is kept until the grid or its place changes.
#pragma once

#include "picture/ShadeMap.h"

namespace convscope {

struct Grid {
    Index rows = 0;
    Index columns = 0;
    std::function<HeatCell(GridPoint)> cell;
    /// If it is null, any cell of a block will do. It is asked of every cell that shows, so a
    /// grid that grows with the layer has `shades` in its place.
    std::function<double(GridPoint)> rank;
    std::shared_ptr<const ShadeMap> shades;
    std::shared_ptr<const ShadeColors> colors;

    static Grid ofShades(std::shared_ptr<const ShadeMap> shades, const ShadeColors& colors);
};

/// Where a grid lies under an image, in the image's pixels.
struct GridPlacement {
    struct Span {
        /// Of the whole grid, which may reach far beyond the image.
        double start = 0;
        double length = 0;
        int pixels = 0;

        bool operator==(const Span&) const = default;
    };

    Span down;
    Span across;
    /// How many pixels make one of a mark's pattern, or of a line between cells.
    int scale = 1;
    /// Of the lines between cells, and what dimmed cells fade towards.
    Color ground = 0;
    bool ruled = false;

    bool operator==(const GridPlacement&) const = default;
};

class GridImage {
public:
    const Grid& grid() const { return m_grid; }
    void setGrid(Grid grid);
    /// It is asked of each block's first cell. If it is null, none is dimmed.
    void setDimmed(std::function<bool(GridPoint)> isDimmed);

    HeatCell dimmedIfDue(const HeatCell& look, const GridPoint& cell, Color ground) const;

    /// Row-major.
    const std::vector<Color>& pixels(const GridPlacement& placement);
    /// The cell that a pixel shows.
    GridPoint cellAt(const GridPlacement& placement, int x, int y) const;

private:
    struct Blocks;

    Blocks blocksFor(const GridPlacement& placement) const;
    GridPoint shownCell(const Blocks& blocks, const GridPoint& block) const;
    std::vector<HeatCell> gather(const Blocks& blocks) const;
    void spread(const Blocks& blocks, const std::vector<HeatCell>& cells);

    Grid m_grid;
    std::function<bool(GridPoint)> m_isDimmed;
    /// Of the pixels, unless they are stale.
    std::optional<GridPlacement> m_placement;
    std::vector<Color> m_pixels;
};

} // namespace convscope

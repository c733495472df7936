// A grid with one byte to a cell, and a pyramid of each block's highest byte.
//
// Bytes are given out so that what matters more is higher. A picture of any size can then be drawn
// from the level that has about a block to a pixel, and a lone bad cell wins its block at every
// level, where an average would hide it.
#pragma once

#include "picture/Shades.h"

namespace convscope {

class ShadeMap {
public:
    /// `cells` are row-major over `size`. A shade that stands for a number takes a block from its
    /// first cell only if it is higher by over `lead`, so that noise does not turn into its largest
    /// value.
    ShadeMap(const GridPoint& size, std::vector<Shade> cells, int lead = 0);

    const GridPoint& size() const { return m_levels.front().size; }
    /// The blocks of a level are 2^level cells each way. The top one has a single block.
    int topLevel() const { return int(m_levels.size()) - 1; }
    const GridPoint& sizeAt(int level) const { return m_levels[size_t(level)].size; }
    Shade at(const GridPoint& block, int level = 0) const
    {
        const Level& from = m_levels[size_t(level)];
        return from.shades[size_t(block.row * from.size.column + block.column)];
    }
    /// A cell that has its block's shade.
    GridPoint highestIn(GridPoint block, int level) const;

private:
    struct Level {
        GridPoint size;
        std::vector<Shade> shades;
    };

    static Level halved(const Level& level, int lead);

    std::vector<Level> m_levels;
};

} // namespace convscope

#include "picture/GridImage.h"

#include <cmath>
#include <utility>

namespace convscope {

/// One axis, cut into blocks of 2^level cells. Every block gets the same room, even a short last
/// one, so that none can fall between pixels.
struct BlockAxis {
    GridPlacement::Span span;
    Index cells = 0;
    int level = 0;

    Index count() const { return ceilDivide(cells, Index{1} << level); }
    Index blockAt(int pixel) const
    {
        const double share = (pixel + 0.5 - span.start) / span.length;
        return std::clamp<Index>(Index(share * double(count())), 0, count() - 1);
    }
    Index shown() const { return blockAt(span.pixels - 1) - blockAt(0) + 1; }
};

namespace {

/// A block that is longer one way than the other is read from at most 2^this of a pyramid's.
constexpr int MostSkew = 5;
constexpr double SmallestRuled = 5;
constexpr double DimmedShare = 0.72;

BlockAxis blockAxisOf(const GridPlacement::Span& span, Index cells)
{
    BlockAxis axis{span, cells};
    while (double(axis.count()) > std::max(span.length, 1.0))
        ++axis.level;
    return axis;
}

/// For each pixel, its block counted from the first that shows, or -1 on a line between cells.
std::vector<Index> blocksOfPixels(const BlockAxis& axis, int ruleWidth)
{
    std::vector<Index> blocks(size_t(axis.span.pixels));
    const Index first = axis.blockAt(0);
    for (int pixel = 0; pixel < axis.span.pixels; ++pixel) {
        const Index block = axis.blockAt(pixel);
        const bool onRule = ruleWidth > 0 && axis.blockAt(pixel - ruleWidth) != block;
        blocks[size_t(pixel)] = onRule ? -1 : block - first;
    }
    return blocks;
}

/// The place in a rectangle that ranks highest. A NaN ranks above all.
template <class Rank>
GridPoint highestRanked(const GridPoint& first, const GridPoint& end, const Rank& rank)
{
    GridPoint found = first;
    double best = -HUGE_VAL;
    for (Index row = first.row; row < end.row; ++row) {
        for (Index column = first.column; column < end.column; ++column) {
            if (const double value = rank(GridPoint{row, column}); !(value <= best)) {
                best = std::isnan(value) ? HUGE_VAL : value;
                found = {row, column};
            }
        }
    }
    return found;
}

} // namespace

struct GridImage::Blocks {
    GridPlacement placement;
    BlockAxis down;
    BlockAxis across;
    /// Of the pyramid that the blocks are read from.
    int level = 0;

    GridPoint corner(const GridPoint& block, int atLevel = 0) const
    {
        return {block.row << (down.level - atLevel), block.column << (across.level - atLevel)};
    }
    GridPoint end(const GridPoint& block, const GridPoint& size, int atLevel = 0) const
    {
        const GridPoint next = corner({block.row + 1, block.column + 1}, atLevel);
        return {std::min(next.row, size.row), std::min(next.column, size.column)};
    }
    GridPoint highestOf(const ShadeMap& shades, const GridPoint& block) const
    {
        if (down.level == across.level)
            return block;
        return highestRanked(corner(block, level), end(block, shades.sizeAt(level), level),
                             [&](const GridPoint& part) { return shades.at(part, level); });
    }
};

Grid Grid::ofShades(std::shared_ptr<const ShadeMap> shades, const ShadeColors& colors)
{
    const auto table = std::make_shared<const ShadeColors>(colors);
    Grid grid{.rows = shades->size().row,
              .columns = shades->size().column,
              .cell = [shades, table](GridPoint point) { return (*table)[shades->at(point)]; },
              .colors = table};
    grid.shades = std::move(shades);
    return grid;
}

void GridImage::setGrid(Grid grid)
{
    m_grid = std::move(grid);
    m_placement.reset();
}

void GridImage::setDimmed(std::function<bool(GridPoint)> isDimmed)
{
    m_isDimmed = std::move(isDimmed);
    m_placement.reset();
}

HeatCell GridImage::dimmedIfDue(const HeatCell& look, const GridPoint& cell, Color ground) const
{
    return m_isDimmed && m_isDimmed(cell) ? HeatCell{blended(look.color, ground, DimmedShare)}
                                          : look;
}

GridImage::Blocks GridImage::blocksFor(const GridPlacement& placement) const
{
    Blocks blocks{placement, blockAxisOf(placement.down, m_grid.rows),
                  blockAxisOf(placement.across, m_grid.columns)};
    if (m_grid.shades) {
        const auto [fine, coarse] = std::minmax({blocks.down.level, blocks.across.level});
        blocks.level = m_grid.rows == 1 ? coarse : std::max(fine, coarse - MostSkew);
        for (BlockAxis* axis : {&blocks.down, &blocks.across})
            axis->level = std::max(axis->level, blocks.level);
    }
    return blocks;
}

GridPoint GridImage::shownCell(const Blocks& blocks, const GridPoint& block) const
{
    if (m_grid.shades)
        return m_grid.shades->highestIn(blocks.highestOf(*m_grid.shades, block), blocks.level);
    if (!m_grid.rank || blocks.down.level + blocks.across.level == 0)
        return blocks.corner(block);
    return highestRanked(blocks.corner(block), blocks.end(block, {m_grid.rows, m_grid.columns}),
                         m_grid.rank);
}

GridPoint GridImage::cellAt(const GridPlacement& placement, int x, int y) const
{
    const Blocks blocks = blocksFor(placement);
    return shownCell(blocks, {blocks.down.blockAt(y), blocks.across.blockAt(x)});
}

std::vector<HeatCell> GridImage::gather(const Blocks& blocks) const
{
    const GridPoint first{blocks.down.blockAt(0), blocks.across.blockAt(0)};
    const GridPoint size{blocks.down.shown(), blocks.across.shown()};
    std::vector<HeatCell> cells;
    cells.reserve(size_t(size.row * size.column));
    const auto forEachBlock = [&](const auto& look) {
        for (Index row = first.row; row < first.row + size.row; ++row) {
            for (Index column = first.column; column < first.column + size.column; ++column) {
                cells.push_back(dimmedIfDue(look({row, column}), blocks.corner({row, column}),
                                            blocks.placement.ground));
            }
        }
    };
    if (const ShadeMap* const shades = m_grid.shades.get()) {
        forEachBlock([&, &colors = *m_grid.colors](const GridPoint& block) {
            return colors[shades->at(blocks.highestOf(*shades, block), blocks.level)];
        });
    } else {
        forEachBlock([&](const GridPoint& block) { return m_grid.cell(shownCell(blocks, block)); });
    }
    return cells;
}

void GridImage::spread(const Blocks& blocks, const std::vector<HeatCell>& cells)
{
    const GridPlacement& at = blocks.placement;
    const double smallest =
        std::min(at.down.length / double(m_grid.rows), at.across.length / double(m_grid.columns));
    const int ruleWidth = at.ruled && smallest >= SmallestRuled * at.scale ? at.scale : 0;
    const std::vector<Index> rows = blocksOfPixels(blocks.down, ruleWidth);
    const std::vector<Index> columns = blocksOfPixels(blocks.across, ruleWidth);
    const Index across = blocks.across.shown();
    const size_t width = columns.size();
    const auto period = size_t(MarkPeriod) * size_t(at.scale);

    m_pixels.resize(rows.size() * width);
    bool marked = false;
    for (size_t y = 0; y < rows.size(); ++y) {
        Color* const line = m_pixels.data() + y * width;
        // Within a row of cells a line is the one above, or the one a pattern's height above.
        const size_t back = marked ? period : 1;
        if (rows[y] < 0) {
            std::fill_n(line, width, at.ground);
        } else if (y >= back && rows[y - back] == rows[y]) {
            std::copy_n(line - back * width, width, line);
        } else {
            marked = false;
            const HeatCell* const row = cells.data() + rows[y] * across;
            for (size_t x = 0; x < width; ++x) {
                const HeatCell cell = columns[x] < 0 ? HeatCell{at.ground} : row[columns[x]];
                line[x] = cell.color;
                if (cell.mark != Mark::None) {
                    marked = true;
                    if (markCovers(cell.mark, int(x) / at.scale, int(y) / at.scale))
                        line[x] = markInk(cell);
                }
            }
        }
    }
}

const std::vector<Color>& GridImage::pixels(const GridPlacement& placement)
{
    if (std::exchange(m_placement, placement) != placement) {
        const Blocks blocks = blocksFor(placement);
        spread(blocks, gather(blocks));
    }
    return m_pixels;
}

} // namespace convscope

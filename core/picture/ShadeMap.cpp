#include "picture/ShadeMap.h"

namespace convscope {

ShadeMap::ShadeMap(const GridPoint& size, std::vector<Shade> cells, int lead)
{
    m_levels.push_back({size, std::move(cells)});
    while (m_levels.back().shades.size() > 1)
        m_levels.push_back(halved(m_levels.back(), lead));
}

ShadeMap::Level ShadeMap::halved(const Level& level, int lead)
{
    const auto winner = [lead](Shade held, Shade other) {
        return other > held + (held < FirstShade || other >= UnwrittenShade ? 0 : lead) ? other
                                                                                        : held;
    };
    const auto [rows, columns] = level.size;
    Level half{{ceilDivide(rows, 2), ceilDivide(columns, 2)}};
    half.shades.resize(size_t(half.size.row * half.size.column));
    for (Index row = 0; row < rows; ++row) {
        const Shade* const from = level.shades.data() + row * columns;
        Shade* const to = half.shades.data() + row / 2 * half.size.column;
        for (Index pair = 0; pair < columns / 2; ++pair)
            to[pair] = winner(to[pair], winner(from[2 * pair], from[2 * pair + 1]));
        to[half.size.column - 1] = winner(to[half.size.column - 1], from[columns - 1]);
    }
    return half;
}

GridPoint ShadeMap::highestIn(GridPoint block, int level) const
{
    const Shade wanted = at(block, level);
    while (level-- > 0) {
        const GridPoint corner{2 * block.row, 2 * block.column};
        for (Index quarter = 0; quarter < 4; ++quarter) {
            block = {std::min(corner.row + quarter / 2, sizeAt(level).row - 1),
                     std::min(corner.column + quarter % 2, sizeAt(level).column - 1)};
            if (at(block, level) == wanted)
                break;
        }
    }
    return block;
}

} // namespace convscope

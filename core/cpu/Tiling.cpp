#include "cpu/Tiling.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace convscope {
namespace {

constexpr Index MostTaskFilters = 256;
constexpr Index MostUnitFilters = 16;
constexpr Index QuickProducts = 1 << 18;

} // namespace

Tiling::Tiling(const Problem& problem, Index tilePixels, Index block)
    : m_pixels(volume(problem.outputExtents()))
    , m_filters(problem.groupFilters())
    , m_terms(problem.termCount())
    , m_tilePixels(tilePixels)
    , m_unitFilters(
          std::clamp(Index(std::bit_floor(size_t(QuickProducts / (m_terms * tilePixels)))), block,
                     MostUnitFilters))
    , m_taskFilters(std::min(MostTaskFilters, ceilDivide(m_filters, m_unitFilters) * m_unitFilters))
    , m_grid{problem.batch, problem.groups, ceilDivide(m_pixels, tilePixels),
             ceilDivide(m_filters, m_unitFilters)}
{
}

Index Tiling::taskCount() const
{
    return m_grid[0] * m_grid[1] * m_grid[2] * ceilDivide(m_filters, m_taskFilters);
}

Index Tiling::unitsInTaskOf(Index unit) const
{
    const Index most = m_taskFilters / m_unitFilters;
    return std::min(most, m_grid[3] - unit % m_grid[3] / most * most);
}

Tiling::Place Tiling::place(Index index, Index filters) const
{
    const Index ranges = ceilDivide(m_filters, filters);
    const Index first = index % ranges * filters;
    const Index firstPixel = index / ranges % m_grid[2] * m_tilePixels;
    const Index plane = index / ranges / m_grid[2];
    const Index group = plane % m_grid[1];
    return {.image = plane / m_grid[1],
            .group = group,
            .firstPixel = firstPixel,
            .pixels = std::min(m_tilePixels, m_pixels - firstPixel),
            .firstFilter = group * m_filters + first,
            .endFilter = group * m_filters + std::min(first + filters, m_filters)};
}

Index Tiling::unitOf(Index output) const
{
    const Index plane = output / m_pixels / m_filters;
    return (plane * m_grid[2] + output % m_pixels / m_tilePixels) * m_grid[3]
           + output / m_pixels % m_filters / m_unitFilters;
}

std::string Tiling::unitName(Index index) const
{
    const Place at = unit(index);
    return fmt::format("tile at pixel {}, k {}, n {}", at.firstPixel, at.firstFilter, at.image);
}

} // namespace convscope

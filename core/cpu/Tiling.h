#pragma once

#include "problem/Problem.h"

namespace convscope {

/// Cuts a convolution's output as the matrix paths do: by image, group, run of pixels and range of
/// filters.
///
/// At full speed a task packs its pixels' patches once, for many filters. A unit is as much of a
/// task as is quick to trace, and packs them again for itself.
class Tiling {
public:
    struct Place {
        Index image;
        Index group;
        Index firstPixel;
        Index pixels;
        /// Counted through all groups.
        Index firstFilter;
        Index endFilter;
    };

    /// Filters go together in blocks of `block`.
    Tiling(const Problem& problem, Index tilePixels, Index block);

    const Shape& grid() const { return m_grid; }
    Place unit(Index index) const { return place(index, m_unitFilters); }
    Index unitOf(Index output) const;
    std::string unitName(Index index) const;

    Index taskCount() const;
    Index unitsInTaskOf(Index unit) const;
    /// How many tasks repay handing them to a thread.
    Index taskGrain() const
    {
        return (1 << 21) / (m_terms * m_tilePixels * std::min(m_taskFilters, m_filters));
    }
    Index taskFilters() const { return m_taskFilters; }
    Place task(Index index) const { return place(index, m_taskFilters); }

private:
    Place place(Index index, Index filters) const;

    Index m_pixels;
    Index m_filters;
    Index m_terms;
    Index m_tilePixels;
    Index m_unitFilters;
    Index m_taskFilters;
    Shape m_grid;
};

} // namespace convscope

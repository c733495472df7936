#include "analysis/checks/Sample.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace convscope {

UnitSample sampleOf(const Shape& grid, Index count)
{
    UnitSample sample{.corners = {0, elementCount(grid) - 1}};
    for (size_t ends = 1;
         ends < size_t{1} << grid.size() && 2 * std::ssize(sample.corners) <= count; ++ends) {
        Shape corner = grid;
        for (size_t axis = 0; axis < grid.size(); ++axis)
            corner[axis] = (ends >> (grid.size() - 1 - axis) & 1) != 0 ? grid[axis] - 1 : 0;
        if (std::ranges::count(sample.corners, elementAt(corner, grid)) == 0)
            sample.corners.push_back(elementAt(corner, grid));
    }

    // Stepping each axis by the root of another prime leaves no period for a grid to fall in with.
    constexpr std::array Primes{2, 3, 5, 7, 11};
    for (Index i = 0; i < std::max<Index>(count - std::ssize(sample.corners), 1); ++i) {
        Shape at = grid;
        for (size_t axis = 0; axis < grid.size(); ++axis)
            at[axis] = Index(std::fmod(0.49 + double(i) * std::sqrt(Primes.at(axis)), 1.0)
                             * double(grid[axis]));
        sample.spread.push_back(elementAt(at, grid));
    }
    return sample;
}

} // namespace convscope

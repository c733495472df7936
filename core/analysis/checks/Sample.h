#pragma once

#include "tensor/Shape.h"

namespace convscope {

struct UnitSample {
    /// The first unit, the last, and other corners of the grid, which is where borders meet.
    std::vector<Index> corners;
    /// Spread evenly along every axis, so that their mean stands for the whole grid.
    std::vector<Index> spread;
};

/// About `count` units of a grid. It is always the same for the same arguments.
UnitSample sampleOf(const Shape& grid, Index count);

} // namespace convscope

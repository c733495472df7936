// Reads the additions behind an output from its lineage, with the values that the steps show.
//
// The additions form a tree, which for most kernels is one chain. Its nodes are taken in the order
// that they were made. At any moment the sum is the total of the partial sums that have begun and
// have not yet been added to another, so a chain gives the very bits of its accumulator.
#pragma once

#include "debugger/exploring/Growth.h"

namespace convscope {

/// What the case holds there, if the origin is an element of the input, the weights or the bias.
std::optional<double> tensorValue(const Case& data, const Origin& origin);

/// From the first term to the store that `terms` was read back from, in the unit of `origins`.
std::vector<GrowthPoint> accumulationOf(const Run& run, const Position& unit,
                                        const Origins& origins, const TermReport& terms);

} // namespace convscope

// Every output's sum in float64, fast: the work behind a verdict.
//
// A tile of output pixels is gathered into a small panel of patches, which stays in cache while
// every filter multiplies it. Each sum is taken twice, over the terms and over their magnitudes.
// Integer operands give exact sums as long as the magnitude is below 2^53. The order of additions
// is fixed, so results do not depend on the number of threads.
#pragma once

#include "problem/Case.h"

#include <functional>

namespace convscope {

/// Consecutive outputs of one filter, before the bias.
struct SumRun {
    Index firstOutput;
    Index filter;
    std::span<const double> sums;
    std::span<const double> magnitudes;
    /// With the bias, and without padding.
    std::span<const double> termCounts;
    std::span<const double> termRoots; // their square roots
};

/// Hands every output to `take` once, from several threads. Padding is multiplied as zero.
void computeSums(const Case& data, const std::function<void(const SumRun&)>& take);

} // namespace convscope

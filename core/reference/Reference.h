// What every output should be, and how far from it a correct kernel may land.
// docs/verdicts.md gives the bounds and the reasons for them.
#pragma once

#include "problem/Case.h"

#include <cmath>

namespace convscope {

struct Reference {
    /// Both f64, with the output's shape.
    Tensor expected;
    Tensor bounds;
    bool finiteWeights = true;
};

Reference computeReference(const Case& data);

/// Whether `actual` is within `bound` of `expected`, where NaNs and infinities must agree, and an
/// infinity is what the output type makes of a value too large for it.
bool agrees(double actual, double expected, double bound, DType output);

/// A slower, closer look at one output that missed its first bound: at its real partial sums, at
/// padding times a weight that is not finite, and at ties in requantisation. Returns the wider
/// bound that admits `actual`, or nothing if the output is wrong.
std::optional<double> reconsider(const Case& data, const Reference& reference, Index output,
                                 double actual);

/// The first bound's share for adding `n` terms, whose magnitudes add to `m` and whose sum is `r`.
inline double summingBound(double roundoff, double n, double rootOfN, double m, double r)
{
    return roundoff * (2 * rootOfN * m + n * std::abs(r) / 2);
}

/// How much an accumulator can lose when it adds `products` in this order. The bias may come first
/// or last.
double orderedError(DType accumulator, std::span<const double> products, double bias);

} // namespace convscope

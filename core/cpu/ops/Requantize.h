// A rescale ratio as fixed-point kernels hold it, and the two ways of applying it.
#pragma once

#include "problem/Problem.h"

#include <algorithm>
#include <cmath>

namespace convscope {

/// The ratio is multiplier * 2^(exponent - 31), so the exponent is the right shift, negated.
struct FixedPoint {
    std::int32_t multiplier = 0;
    std::int32_t exponent = 0;
};

inline FixedPoint fixedPoint(double ratio)
{
    int exponent = 0;
    const Index multiplier = std::llround(std::ldexp(std::frexp(ratio, &exponent), 31));
    if (multiplier > INT32_MAX)
        return {std::int32_t(multiplier / 2), exponent + 1};
    return {std::int32_t(multiplier), exponent};
}

/// The whole product, shifted with ties to even.
inline Index scaledOnce(std::int32_t sum, FixedPoint ratio)
{
    const Index product = Index(sum) * ratio.multiplier;
    const int shift = std::clamp(31 - ratio.exponent, 1, 63);
    return (product + (Index{1} << (shift - 1)) - 1 + (product >> shift & 1)) >> shift;
}

/// The product's high half with ties upwards, and then a shift with ties away from zero.
inline Index scaledTwice(std::int32_t sum, FixedPoint ratio)
{
    const Index raised =
        std::clamp<Index>(Index(sum) << std::clamp(ratio.exponent, 0, 31), INT32_MIN, INT32_MAX);
    const Index high = (raised * ratio.multiplier + (Index{1} << 30)) >> 31;
    const int shift = std::clamp(-ratio.exponent, 0, 62);
    return shift == 0 ? high : (high + (Index{1} << (shift - 1)) - (high < 0 ? 1 : 0)) >> shift;
}

/// What follows the rescale. The activation is folded into the limits.
struct OutputRange {
    Rounding rounding = Rounding::Single;
    Index zeroPoint = 0;
    Index lowest = 0;
    Index highest = 0;

    std::int32_t operator()(std::int32_t sum, FixedPoint ratio) const
    {
        const Index steps =
            rounding == Rounding::Single ? scaledOnce(sum, ratio) : scaledTwice(sum, ratio);
        return std::int32_t(std::clamp(steps + zeroPoint, lowest, highest));
    }
};

} // namespace convscope

#include "problem/Epilogue.h"

#include <algorithm>
#include <cmath>

namespace convscope {
namespace {

/// A saturating doubling multiply that keeps the high half, then a rounding shift.
Index rescaledTwice(Index sum, double ratio)
{
    constexpr Index One = Index{1} << 31;
    int exponent = 0;
    Index multiplier = std::llround(std::frexp(ratio, &exponent) * double(One));
    if (multiplier == One) {
        multiplier /= 2;
        ++exponent;
    }
    if (exponent > 0)
        sum = std::clamp(sum * (Index{1} << std::min(exponent, 31)), -One, One - 1);
    const Index high = (sum * multiplier + One / 2) >> 31;
    return std::llround(std::ldexp(double(high), std::min(exponent, 0)));
}

} // namespace

double activated(Activation activation, double value)
{
    if (activation != Activation::None && value < 0)
        return 0;
    return activation == Activation::Relu6 && value > 6 ? 6 : value;
}

double rescaleRatio(const Requantization& requantization, Index filter)
{
    const auto& scales = requantization.weightsScales;
    const double weightsScale = scales[scales.size() == 1 ? 0 : size_t(filter)];
    return float(requantization.inputScale) * float(weightsScale)
           / float(requantization.outputScale);
}

Index rescaled(Index sum, double ratio, Rounding rounding)
{
    if (rounding == Rounding::Double)
        return rescaledTwice(sum, ratio);
    return Index(std::nearbyint(std::clamp(double(sum) * ratio, -0x1p40, 0x1p40)));
}

Index integerOutput(const Problem& problem, Index filter, Index sum, double ratioError)
{
    const double wrapped = roundedTo(problem.types.accumulator, double(sum));
    if (!problem.requantization)
        return Index(activated(problem.activation, wrapped));

    const Requantization& scales = *problem.requantization;
    const auto zeroPoint = double(scales.outputZeroPoint);
    double lowest = traits(problem.types.output).lowest;
    double highest = traits(problem.types.output).highest;
    if (problem.activation != Activation::None)
        lowest = zeroPoint;
    if (problem.activation == Activation::Relu6)
        highest = std::min(highest, std::round(6 / scales.outputScale + zeroPoint));
    const double ratio = rescaleRatio(scales, filter) * (1 + ratioError);
    const Index steps = rescaled(Index(wrapped), ratio, scales.rounding);
    return Index(std::clamp(double(steps) + zeroPoint, lowest, highest));
}

} // namespace convscope

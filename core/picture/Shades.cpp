#include "picture/Shades.h"

#include <cmath>

namespace convscope {
namespace {

int stepAlongRamp(double position)
{
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is positive, and lround does not vectorise
    return position > 0 ? int(std::min(position, 1.0) * RampSteps + 0.5) : 0;
}

Shade nonFiniteShade(double value)
{
    return std::isnan(value) ? NanShade : InfinityShade;
}

} // namespace

Shade valueShade(double value, const ValueScale& scale)
{
    if (!std::isfinite(value))
        return nonFiniteShade(value);
    const double share = std::abs(value) / (scale.highest() > 0 ? scale.highest() : 1);
    return Shade(FirstShade + 2 * stepAlongRamp(std::sqrt(share)) + (value < 0 ? 1 : 0));
}

Shade errorShade(const Judgement& judgement, const ErrorScale& scale, Index output)
{
    const int step = stepAlongRamp(scale.position(judgement, output));
    if (!judgement.isWrong(output))
        return Shade(FirstShade + step);
    if (const double actual = judgement.actual.at(output); !std::isfinite(actual))
        return isUnwritten(judgement, output) ? UnwrittenShade : nonFiniteShade(actual);
    return Shade(FirstHotShade + step);
}

bool isUnwritten(const Judgement& judgement, Index output)
{
    // In an integer the same bits are a number like any other.
    return judgement.isWrong(output) && isFloat(judgement.actual.type())
           && holdsSentinel(judgement.actual, output);
}

} // namespace convscope

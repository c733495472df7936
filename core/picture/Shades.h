// What the bytes of a ShadeMap mean, for values and for errors.
#pragma once

#include "picture/Plane.h"

namespace convscope {

using Shade = std::uint8_t;
using ShadeColors = std::array<HeatCell, 256>;

// The shades, in the order in which they win a block. A value's has its sign in the lowest bit; an
// error's is on the cool ramp and then on the hot one.
inline constexpr int GapShade = 0;
inline constexpr int PaddingShade = 1;
inline constexpr int FirstShade = 2;
inline constexpr int RampSteps = 124;
inline constexpr int FirstHotShade = FirstShade + RampSteps + 1;
inline constexpr int UnwrittenShade = 253;
inline constexpr int InfinityShade = 254;
inline constexpr int NanShade = 255;

inline constexpr std::array<std::pair<int, Special>, 4> SpecialShades{
    {{PaddingShade, Special::Padding},
     {UnwrittenShade, Special::Unwritten},
     {InfinityShade, Special::Infinity},
     {NanShade, Special::NaN}}};

/// By the root of the size, which keeps small values apart.
Shade valueShade(double value, const ValueScale& scale);
Shade errorShade(const Judgement& judgement, const ErrorScale& scale, Index output);

/// It is wrong, and has the bits that the output was filled with beforehand.
bool isUnwritten(const Judgement& judgement, Index output);

} // namespace convscope

// Sets of coordinates and axes, in words.
#pragma once

#include "problem/Problem.h"

namespace convscope {

/// "3", "16–22", "0, 4, 8 … 28" or "1, 5–7". They must be in order.
std::string setText(std::span<const Index> values);
/// "channel 3" or "channels 16–22".
std::string setText(std::string_view noun, std::span<const Index> values);

inline constexpr std::array<std::string_view, SpatialAxes> SpatialNames{"depth", "height", "width"};
/// "the height and the width", from one bit for each spatial axis.
std::string axesText(unsigned axes);

/// The number with the fewest digits from `low` to `high`.
double plainestBetween(double low, double high);

} // namespace convscope

#pragma once

#include "picture/Colors.h"

#include <QRgb>

#include <span>

namespace convscope {

inline constexpr HeatCell PaddingCell{0xff20242c, Mark::Hatched};
inline constexpr HeatCell UnwrittenCell{0xff14161b, Mark::Dotted};
inline constexpr HeatCell DiscardedCell{0xff5b4485, Mark::Crossed};
inline constexpr HeatCell NonFiniteCell{0xffe040d0, Mark::Crossed};

} // namespace convscope

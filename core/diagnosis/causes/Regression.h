#pragma once

#include "diagnosis/Evidence.h"

namespace convscope {

/// How strongly what `base` leaves goes with the partial sum of any one channel or tap, or with the
/// bias, in standard deviations of what chance gives.
double strongestEffect(const Evidence& evidence, const Replay& base);

} // namespace convscope

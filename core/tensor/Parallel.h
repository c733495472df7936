#pragma once

#include "tensor/Shape.h"

#include <functional>

namespace convscope {

/// Splits 0..count-1 into half-open ranges of roughly `grain` or more, and runs them on oneTBB.
void parallelRanges(Index count, Index grain, const std::function<void(Index, Index)>& work);

} // namespace convscope

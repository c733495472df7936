#pragma once

#include "problem/Problem.h"
#include "tensor/Tensor.h"

namespace convscope {

/// For an output of the wrong shape: sentences, each after a full stop, that say which layout,
/// pads, strides or dilations would give that shape. Empty if no one change would.
std::string shapeHints(const Problem& problem, const Tensor& output);

} // namespace convscope

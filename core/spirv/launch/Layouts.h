#pragma once

#include "spirv/launch/Sizes.h"

namespace convscope::spirv {

/// Where the shader keeps a tensor's elements, before any offset.
Layout layoutFor(const Sizes& sizes, Role role);

} // namespace convscope::spirv

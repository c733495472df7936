#pragma once

#include "spirv/interpreter/Code.h"

namespace convscope::spirv {

/// Code that stores to the same cells of global buffers, and does nothing that is not needed for
/// that. A convolution's loop over its terms goes, so every group of a large layer can be run to
/// learn which writes what. The values that it stores mean nothing. It refers to `code`.
Code addressSlice(const Code& code);

} // namespace convscope::spirv

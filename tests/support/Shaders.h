#pragma once

#include "spirv/ShaderProgram.h"

namespace convscope {

/// A shader of 40 threads to a group, with one output each, over the buffers x, w and y. `body`
/// sets `r` from `t`, the thread, `i`, the output's index, and `v`, its input. It starts on line 8.
Shader shaderOf(const std::string& globals, const std::string& body, const Case& data);

} // namespace convscope

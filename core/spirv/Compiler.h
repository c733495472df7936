#pragma once

#include "steps/Program.h"

namespace convscope {

using SpirvWords = std::vector<std::uint32_t>;

/// Compiles a GLSL compute shader for Vulkan 1.1, unoptimised, so that lines and variables survive.
SpirvWords compileShader(std::string_view source, const std::string& name, const Defines& defines);

} // namespace convscope

#pragma once

#include "spirv/Compiler.h"

#include <spirv-tools/libspirv.h>

namespace convscope::spirv {

inline constexpr spv_target_env Environment = SPV_ENV_VULKAN_1_3;
inline constexpr size_t HeaderWords = 5;
inline constexpr std::string_view DebugSet = "NonSemantic.Shader.DebugInfo.100";

/// The validator's first complaint, or nothing. Any block layout that a device may allow passes.
std::string complaintAbout(const SpirvWords& words);

/// Drops debug information other than text and lines, and refuses a module that is not valid. If it
/// is newer than the validator, returns the name of what is new in it; all that is then known is
/// that its instructions have their lengths.
std::string requireValid(SpirvWords& words);

} // namespace convscope::spirv

// Copies of a module that do the same work.
#pragma once

#include "spirv/Module.h"

namespace convscope::spirv {

/// HLSL may keep resources in variables, which Vulkan does not allow. Removing those costs the
/// other variables too, so a module that is valid stays as it is.
SpirvWords legalised(const SpirvWords& words);

/// With these values for its specialisation constants, and all of them made plain constants.
SpirvWords specialised(const Module& module, const std::map<Id, Bits>& values);

/// With variable i at binding i of set 0, and any other after them. HLSL numbers each kind of
/// register from 0, and a device needs one number for each.
SpirvWords rebound(const Module& module, std::span<const Id> variables);

} // namespace convscope::spirv

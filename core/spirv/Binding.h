#pragma once

#include "spirv/Launch.h"
#include "spirv/Workgroup.h"

namespace convscope::spirv {

/// Gives the code its tensors, uniform values and grid, as the launch file says. The output is
/// uninitialised. Refuses a name that one side has and the other lacks.
Bindings bind(const Code& code, const Launch& launch, const Case& data, const Defines& defines);

} // namespace convscope::spirv

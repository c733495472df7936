// The parts of a trace, without the paths that they may hold.
#pragma once

#include "spirv/ShaderProgram.h"
#include "json/Json.h"

namespace convscope {

/// In every string of it.
Json withoutPathsIn(const Json& json);
Defines withoutPathsIn(Defines defines);
/// In its launch file, and in its modules' file names, sources and compiler options. It takes the
/// same steps.
Shader withoutPathsIn(Shader shader);

} // namespace convscope

// The parts of a trace, without the paths that they may hold.
#pragma once

#include "io/Notebook.h"
#include "spirv/ShaderProgram.h"
#include "json/Json.h"

#include <functional>

namespace convscope {

/// `name`, or its file name after a number.
std::string unusedName(const std::string& name,
                       const std::function<bool(const std::string&)>& isUsed);

/// Only the absolute ones.
Notebook withoutPathsIn(Notebook notebook);
/// In every string of it.
Json withoutPathsIn(const Json& json);
Defines withoutPathsIn(Defines defines);
/// In its launch file, and in its modules' file names, sources and compiler options. It takes the
/// same steps.
Shader withoutPathsIn(Shader shader);

} // namespace convscope

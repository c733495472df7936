// What compiling HLSL with glslang needs besides glslang.
#pragma once

#include "spirv/Module.h"

namespace convscope {

/// The functions that have `numthreads`.
std::vector<std::string> hlslEntries(const std::string& text);
/// `asked` if it is not empty; else the only one, or `main`.
std::string hlslEntry(const std::string& text, const std::string& asked);

/// In HLSL, `*` between matrices is element by element. glslang makes it a matrix product, as it
/// does `mul`, so a statement with more products than calls of `mul` would give a false verdict.
void requireNoMatrixStar(const spirv::Module& module);

} // namespace convscope

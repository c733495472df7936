// From a shader's file to SPIR-V.
#pragma once

#include "steps/Program.h"

namespace convscope {

using SpirvWords = std::vector<std::uint32_t>;

/// Gives a file's contents, by its name relative to the launch file. Refuses one that is not there.
using SourceReader = std::function<std::string(const std::string& name)>;

struct CompileOptions {
    /// For HLSL; by default the one function that has `numthreads`.
    std::string entry;
    /// Searched after the folder of the file that includes.
    std::vector<std::string> includeFolders;
    SourceReader read;
};

/// By its name: GLSL, HLSL or SPIR-V.
bool isShaderName(std::string_view name);

/// SPIR-V is taken as it is. Source is compiled for Vulkan 1.1, unoptimised and with its text in
/// the module, so that lines and variables survive.
SpirvWords compileShader(std::string_view source, const std::string& name, const Defines& defines,
                         const CompileOptions& options = {});

/// A module's bytes as words.
SpirvWords wordsOf(std::string_view bytes);

} // namespace convscope

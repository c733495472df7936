#include "debugger/Paths.h"

#include "cpu/Kernels.h"
#include "resources/Resources.h"
#include "spirv/ShaderProgram.h"

namespace convscope {
namespace {

/// `fault` is a define that switches one on.
std::unique_ptr<Program> makeShader(std::string_view launch, const Case& data, Defines defines,
                                    const std::string& fault = {})
{
    const auto read = [](std::string_view name) {
        return std::string(resource("shaders/" + std::string(name)));
    };
    if (!fault.empty())
        defines.try_emplace(fault, "1");
    return bindShader(buildShader(read(launch), data.problem, defines, read), data);
}

constexpr auto Paths = std::to_array<Path>({
    {"direct", "the definition, a vector of outputs at a time; runs every problem", false,
     makeDirect},
    {"depthwise", "f32 depthwise tiles, with a pad row and pointer tables at the borders", false,
     makeDepthwise},
    {"lds", "a tiled matrix product through LDS, 32 pixels by 32 filters to a workgroup", true,
     [](const Case& data, const Defines& defines) {
         return makeShader("lds.json", data, defines);
     }},
    {"gallery/row-tile", "lds with a fault: a tile keeps its first pixel's row", true,
     [](const Case& data, const Defines& defines) {
         return makeShader("lds.json", data, defines, "ROW_TILE");
     }},
});

} // namespace

std::span<const Path> builtInPaths()
{
    return Paths;
}

std::vector<std::string_view> cpuInstructionSets()
{
    return instructionSets();
}

const Path& findPath(std::string_view name)
{
    return rowNamed(Paths, "path", name);
}

} // namespace convscope

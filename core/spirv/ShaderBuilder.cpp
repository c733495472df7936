// From a launch file to the SPIR-V of its passes.
#include "spirv/Interface.h"
#include "spirv/ShaderProgram.h"
#include "spirv/launch/Launch.h"

namespace convscope {
namespace {

constexpr int UsualSubgroup = 32;

bool usesSubgroups(const SpirvWords& words, const std::string& entry)
{
    const spirv::Module module(words);
    return spirv::usesSubgroups(module, module.entryPoint(entry).function);
}

} // namespace

Shader buildShader(std::string_view launchText, const Problem& problem, const Defines& defines,
                   const SourceReader& read, const SubgroupChoice& subgroups)
{
    const Launch launch = parseLaunch(launchText);
    const std::optional<int> asked = subgroups.asked ? subgroups.asked : launch.subgroupSize;
    const bool isNamed = hasWord(launchText, "SUBGROUP") && !launch.defines.contains("SUBGROUP");
    Shader shader{std::string(launchText),
                  launch.settings(defines),
                  {},
                  asked                        ? *asked
                  : isNamed && subgroups.usual ? subgroups.usual()
                                               : UsualSubgroup};

    std::string texts;
    const SourceReader keep = [&](const std::string& name) {
        std::string text = read(name);
        texts += '\n' + text;
        return text;
    };
    const Defines expanded = launch.expand(shader.defines, problem, shader.subgroupSize);
    Defines compiled = expanded;
    if (!shader.defines.contains("SUBGROUP"))
        compiled.erase("SUBGROUP");
    for (const Launch::Pass& pass : launch.passesFor(expanded, problem)) {
        const SpirvWords words = compileShader(keep(pass.source), pass.source, compiled,
                                               {pass.entry, launch.includeFolders, keep});
        if (!asked && subgroups.usual && usesSubgroups(words, pass.entry))
            shader.subgroupSize = subgroups.usual();
        shader.passes.push_back({words});
    }
    launch.requireKnown(defines, texts);
    return shader;
}

} // namespace convscope

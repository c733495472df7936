#include "spirv/Compiler.h"

#include "tensor/InputError.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

namespace convscope {
namespace {

/// glslang keeps tables for the whole process, which are slow to build.
struct GlslangProcess {
    GlslangProcess() { glslang::InitializeProcess(); }
    GlslangProcess(const GlslangProcess&) = delete;
    GlslangProcess& operator=(const GlslangProcess&) = delete;
    ~GlslangProcess() { glslang::FinalizeProcess(); }
};

[[noreturn]] void refuseWithLog(std::string_view log)
{
    refuse("the shader does not compile: {}", log.substr(0, log.find('\n')));
}

} // namespace

SpirvWords compileShader(std::string_view source, const std::string& name, const Defines& defines)
{
    static const GlslangProcess process;

    std::string preamble;
    for (const auto& [define, value] : defines)
        preamble += fmt::format("#define {} {}\n", define, value);
    const char* const text = source.data();
    const int length = int(source.size());
    const char* const fileName = name.c_str();

    glslang::TShader shader(EShLangCompute);
    shader.setStringsWithLengthsAndNames(&text, &length, &fileName, 1);
    shader.setPreamble(preamble.c_str());
    shader.setEnvInput(glslang::EShSourceGlsl, EShLangCompute, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
    const auto messages = EShMessages(EShMsgSpvRules | EShMsgVulkanRules);
    if (!shader.parse(GetDefaultResources(), 450, false, messages))
        refuseWithLog(shader.getInfoLog());

    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(messages))
        refuseWithLog(program.getInfoLog());

    glslang::TIntermediate& tree = *program.getIntermediate(EShLangCompute);
    glslang::SpvOptions options;
    options.generateDebugInfo = true;
    options.disableOptimizer = true;
    SpirvWords words;
    glslang::GlslangToSpv(tree, words, &options);
    return words;
}

} // namespace convscope

#include "spirv/Compiler.h"

#include "spirv/Hlsl.h"
#include "spirv/Rewriting.h"
#include "spirv/Validation.h"
#include "tensor/InputError.h"

#include <fmt/ranges.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <cstring>
#include <deque>
#include <filesystem>
#include <sstream>

namespace convscope {
namespace {

namespace fs = std::filesystem;

enum class Language : std::uint8_t { Glsl, Hlsl, Spirv };

constexpr auto Extensions = std::to_array<Named<Language>>({{".comp", Language::Glsl},
                                                            {".glsl", Language::Glsl},
                                                            {".hlsl", Language::Hlsl},
                                                            {".compute", Language::Hlsl},
                                                            {".spv", Language::Spirv}});

constexpr size_t DeepestInclude = 64;
constexpr size_t MostErrors = 5;

std::optional<Language> languageOf(std::string_view name)
{
    const std::string extension = lowerCase(fs::path(name).extension().string());
    const auto* const row = std::ranges::find(Extensions, extension, &Named<Language>::name);
    return row == Extensions.end() ? std::nullopt : std::optional(row->value);
}

/// glslang keeps tables for the whole process, which are slow to build.
struct GlslangProcess {
    GlslangProcess() { glslang::InitializeProcess(); }
    GlslangProcess(const GlslangProcess&) = delete;
    GlslangProcess& operator=(const GlslangProcess&) = delete;
    ~GlslangProcess() { glslang::FinalizeProcess(); }
};

std::vector<std::string> linesOf(const std::string& text)
{
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);)
        lines.push_back(std::move(line));
    return lines;
}

/// Without a byte-order mark, and with `#line` as a comment: a step's line must be the one shown.
std::string compilable(std::string_view text, const std::string& name)
{
    if (text.find('\0') != text.npos)
        refuse("{} is not UTF-8 text; if it is UTF-16, save it as UTF-8, and if it is SPIR-V, end "
               "its name in .spv",
               name);
    text.remove_prefix(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
    std::string result;
    for (const std::string& line : linesOf(std::string(text)))
        result += (line.starts_with("#line ") ? "// " : "") + line + '\n';
    return result;
}

/// glslang spoils the bytes after one that is not ASCII as it writes a string to a module. So it is
/// given stand-ins of the same length, and the module's strings are put right afterwards.
class Disguises {
public:
    const std::string& hide(const std::string& text)
    {
        std::string& masked = m_texts.emplace_back(text, text).first;
        std::ranges::replace_if(
            masked, [](char c) { return (c & 0x80) != 0; }, '?');
        return masked;
    }

    std::string reveal(std::string_view piece) const
    {
        for (const auto& [masked, text] : m_texts) {
            if (const size_t at = masked.find(piece); at != masked.npos)
                return text.substr(at, piece.size());
        }
        return std::string(piece);
    }

    void revealIn(SpirvWords& words) const
    {
        for (size_t at = spirv::HeaderWords; at < words.size();
             at += words[at] >> spv::WordCountShift) {
            const auto op = spv::Op(words[at] & spv::OpCodeMask);
            const size_t length = words[at] >> spv::WordCountShift;
            const size_t start = op == spv::Op::OpSource            ? 4
                                 : op == spv::Op::OpString          ? 2
                                 : op == spv::Op::OpSourceContinued ? 1
                                                                    : length;
            if (start < length)
                std::ranges::copy(
                    reveal(spirv::literalString({&words[at + start], length - start})),
                    reinterpret_cast<char*>(&words[at + start]));
        }
    }

private:
    std::deque<std::pair<std::string, std::string>> m_texts;
};

class FileIncluder final : public glslang::TShader::Includer {
public:
    FileIncluder(const CompileOptions& options, Disguises& disguises)
        : m_options(options)
        , m_disguises(disguises)
    {
    }

    IncludeResult* includeLocal(const char* header, const char* includer, size_t depth) override
    {
        return open(fs::path(m_disguises.reveal(includer)).parent_path()
                        / m_disguises.reveal(header),
                    depth);
    }

    IncludeResult* includeSystem(const char* header, const char* /*includer*/,
                                 size_t depth) override
    {
        for (const std::string& folder : m_options.includeFolders) {
            if (IncludeResult* const result =
                    open(fs::path(folder) / m_disguises.reveal(header), depth))
                return result;
        }
        return open(m_disguises.reveal(header), depth);
    }

    void releaseInclude(IncludeResult* /*result*/) override {}

    /// Why the last file could not be included. An exception must not cross glslang.
    const std::string& complaint() const { return m_complaint; }

private:
    IncludeResult* open(const fs::path& path, size_t depth)
    {
        const std::string name = path.lexically_normal().generic_string();
        try {
            if (depth > DeepestInclude)
                refuse("includes nest over {} deep, so {} may include itself", DeepestInclude,
                       name);
            if (!m_options.read)
                return nullptr;
            const std::string& text = m_disguises.hide(compilable(m_options.read(name), name));
            m_complaint.clear();
            return &m_results.emplace_back(m_disguises.hide(name), text.data(), text.size(),
                                           nullptr);
        } catch (const InputError& error) {
            m_complaint = m_complaint.empty() ? error.what() : m_complaint;
            return nullptr;
        }
    }

    const CompileOptions& m_options;
    Disguises& m_disguises;
    std::deque<IncludeResult> m_results;
    std::string m_complaint;
};

[[noreturn]] void refuseWithLog(const std::string& log, const std::string& more = {})
{
    constexpr std::string_view Mark = "ERROR: ";
    std::vector<std::string> errors;
    for (const std::string& line : linesOf(log)) {
        const bool isSummary = line.find("compilation terminated") != line.npos
                               || line.find("compilation errors.") != line.npos;
        if (line.starts_with(Mark) && !isSummary && errors.size() < MostErrors)
            errors.push_back(
                line.substr(Mark.size(), line.find_last_not_of(' ') + 1 - Mark.size()));
    }
    if (errors.empty())
        errors.push_back(log.substr(0, log.find('\n')));
    if (!more.empty())
        errors.push_back(more);
    refuse("the shader does not compile: {}", fmt::join(errors, "\n  "));
}

SpirvWords compileSource(const std::string& source, const std::string& name, bool isHlsl,
                         const Defines& defines, const CompileOptions& options)
{
    static const GlslangProcess process;

    std::string preamble = isHlsl ? "" : "#extension GL_GOOGLE_include_directive : enable\n";
    for (const auto& [define, value] : defines)
        preamble += fmt::format("#define {} {}\n", define, value);
    Disguises disguises;
    const char* const fileName = disguises.hide(name).c_str();
    const char* const text = disguises.hide(source).c_str();

    glslang::TShader shader(EShLangCompute);
    shader.setStringsWithLengthsAndNames(&text, nullptr, &fileName, 1);
    shader.setPreamble(preamble.c_str());
    shader.setAutoMapBindings(true);
    shader.setEnvInput(isHlsl ? glslang::EShSourceHlsl : glslang::EShSourceGlsl, EShLangCompute,
                       glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
    unsigned messages = EShMsgSpvRules | EShMsgVulkanRules | EShMsgDebugInfo;
    const std::string entry = isHlsl ? hlslEntry(source, options.entry) : "main";
    if (isHlsl) {
        shader.setEntryPoint(entry.c_str());
        messages |= EShMsgReadHlsl | EShMsgHlslOffsets;
        // As with DXC, `half` has 32 bits unless the shader is written for the sized types.
        if (source.find("16_t") != source.npos)
            messages |= EShMsgHlslEnable16BitTypes;
    }

    FileIncluder includer(options, disguises);
    if (!shader.parse(GetDefaultResources(), 450, false, EShMessages(messages), includer))
        refuseWithLog(shader.getInfoLog(), includer.complaint());
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(EShMessages(messages)) || !program.mapIO())
        refuseWithLog(program.getInfoLog());
    if (std::strstr(program.getInfoLog(), "Entry point not found")) {
        const std::vector<std::string> names = hlslEntries(source);
        refuseUnknown("entry point", entry, {names.begin(), names.end()});
    }

    glslang::SpvOptions spirvOptions;
    spirvOptions.generateDebugInfo = true;
    spirvOptions.disableOptimizer = true;
    SpirvWords words;
    glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), words, &spirvOptions);
    disguises.revealIn(words);
    if (!isHlsl)
        return words;
    words = spirv::legalised(words);
    requireNoMatrixStar(spirv::Module(words));
    return words;
}

} // namespace

bool isShaderName(std::string_view name)
{
    return languageOf(name).has_value();
}

SpirvWords wordsOf(std::string_view bytes)
{
    SpirvWords words(bytes.size() / sizeof(std::uint32_t));
    std::copy_n(bytes.data(), std::span(words).size_bytes(), reinterpret_cast<char*>(words.data()));
    return words;
}

SpirvWords compileShader(std::string_view source, const std::string& name, const Defines& defines,
                         const CompileOptions& options)
{
    const std::optional<Language> language = languageOf(name);
    if (!language)
        refuse("{} must be GLSL (.comp, .glsl), HLSL (.hlsl, .compute) or SPIR-V (.spv); compile "
               "any other language to SPIR-V first",
               name);
    if (language == Language::Spirv)
        return wordsOf(source);
    return compileSource(compilable(source, name), name, language == Language::Hlsl, defines,
                         options);
}

} // namespace convscope

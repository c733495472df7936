// Where each instruction of a Module comes from: a line of its source, or of its disassembly.
#include "spirv/Module.h"
#include "spirv/Validation.h"

#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include <filesystem>

namespace convscope::spirv {
namespace {

using spv::Op;

/// Reads both kinds of debug information, OpLine and the non-semantic set, in the module's order.
class LineReader {
public:
    std::vector<SourceFile> files;
    SourceLine line;

    /// Returns whether the instruction does nothing but describe.
    bool read(const Instruction& instruction)
    {
        const auto& operands = instruction.operands;
        switch (instruction.op) {
        case Op::OpString:
        case Op::OpExtInstImport:
            m_strings[instruction.result] = literalString(operands);
            return false;
        case Op::OpConstant:
            m_numbers[instruction.result] = int(operands[0]);
            return false;
        case Op::OpSource:
            if (operands.size() > 3)
                begin(operands[2], literalString(operands.subspan(3)));
            return true;
        case Op::OpSourceContinued:
            append(literalString(operands));
            return true;
        case Op::OpLine:
            line = {std::max(int(operands[1]), 0), fileOf(operands[0])};
            return true;
        case Op::OpNoLine:
        case Op::OpFunctionEnd:
            line = {};
            return instruction.op == Op::OpNoLine;
        case Op::OpExtInst:
            if (m_strings[operands[0]] == DebugSet)
                readDebug(instruction.result, operands[1], operands.subspan(2));
            return m_strings[operands[0]] == DebugSet;
        default:
            return false;
        }
    }

private:
    void readDebug(Id result, std::uint32_t number, std::span<const Id> operands)
    {
        if (number == NonSemanticShaderDebugInfo100DebugSource) {
            m_debugFiles[result] = fileOf(operands[0]);
            begin(operands[0], operands.size() > 1 ? m_strings[operands[1]] : "");
        } else if (number == NonSemanticShaderDebugInfo100DebugSourceContinued) {
            append(m_strings[operands[0]]);
        } else if (number == NonSemanticShaderDebugInfo100DebugLine) {
            line = {std::max(m_numbers[operands[1]], 0), m_debugFiles[operands[0]]};
        } else if (number == NonSemanticShaderDebugInfo100DebugNoLine) {
            line = {};
        }
    }

    int fileOf(Id name)
    {
        const std::string_view path = m_strings[name].empty() ? "source" : m_strings[name];
        const auto index =
            size_t(std::ranges::find(files, path, &SourceFile::name) - files.begin());
        if (index == files.size())
            files.push_back({std::string(path), {}});
        return int(index);
    }

    void begin(Id name, std::string_view text)
    {
        // For SPIR-V 1.0, glslang puts its options before the text.
        constexpr std::string_view Start = "#line 1\n";
        if (const size_t at = text.find(Start);
            text.starts_with("// OpModuleProcessed") && at != text.npos)
            text.remove_prefix(at + Start.size());
        m_continued = size_t(fileOf(name));
        if (!text.empty())
            files[m_continued].text = text;
    }

    void append(std::string_view text)
    {
        if (m_continued < files.size())
            files[m_continued].text += text;
    }

    std::map<Id, std::string_view> m_strings;
    std::map<Id, int> m_numbers;
    std::map<Id, int> m_debugFiles;
    size_t m_continued = 0;
};

/// The line on which each instruction of a disassembly starts. A string may span lines.
std::vector<int> startingLines(std::string_view text)
{
    std::vector<int> starts{1};
    int line = 1;
    bool quoted = false;
    bool escaped = false;
    for (const char c : text) {
        quoted = quoted != (c == '"' && !escaped);
        escaped = c == '\\' && !escaped;
        line += c == '\n' ? 1 : 0;
        if (c == '\n' && !quoted)
            starts.push_back(line);
    }
    return starts;
}

} // namespace

void Module::locate()
{
    LineReader reader;
    std::vector<bool> describes;
    for (Instruction& instruction : m_instructions) {
        describes.push_back(reader.read(instruction));
        instruction.line = reader.line;
    }
    m_sources = std::move(reader.files);
    for (SourceFile& file : m_sources) {
        std::erase(file.text, '\r');
        if (const std::filesystem::path path(file.name); path.is_absolute())
            file.name = path.filename().string();
    }

    // After a `#line`, the numbers are those of some other text.
    const auto hasText = [&](const Instruction& instruction) {
        return instruction.op == Op::OpLoad && instruction.line.number > 0 && !m_sources.empty()
               && !m_sources[size_t(instruction.line.file)].text.empty();
    };
    const auto isRenumbered = [](const SourceFile& file) {
        return file.text.find("\n#line ") != std::string::npos;
    };
    if (std::ranges::none_of(m_instructions, hasText)
        || std::ranges::any_of(m_sources, isRenumbered)) {
        m_sources = {{}};
        spvtools::SpirvTools(Environment)
            .Disassemble(m_words, &m_sources[0].text,
                         SPV_BINARY_TO_TEXT_OPTION_NO_HEADER
                             | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES
                             | SPV_BINARY_TO_TEXT_OPTION_INDENT);
        const std::vector<int> starts = startingLines(m_sources[0].text);
        for (size_t i = 0; i < m_instructions.size(); ++i)
            m_instructions[i].line = {i < starts.size() ? starts[i] : 0, 0};
    }

    size_t kept = 0;
    for (size_t i = 0; i < m_instructions.size(); ++i) {
        if (!describes[i])
            m_instructions[kept++] = m_instructions[i];
    }
    m_instructions.resize(kept);
}

} // namespace convscope::spirv

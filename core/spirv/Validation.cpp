#include "spirv/Validation.h"

#include "spirv/Module.h"
#include "tensor/InputError.h"

#include <set>
#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <spirv/unified1/spirv.hpp11>

namespace convscope::spirv {
namespace {

using spv::Op;

constexpr auto ExtInstWithForwardRefs = Op(4433);

/// The fewest words of each instruction that reflection reads.
constexpr auto Lengths = std::to_array<std::pair<Op, size_t>>({
    {Op::OpCapability, 2},
    {Op::OpExtInst, 5},
    {ExtInstWithForwardRefs, 5},
    {Op::OpSource, 3},
    {Op::OpName, 3},
    {Op::OpMemberName, 4},
    {Op::OpDecorate, 3},
    {Op::OpMemberDecorate, 4},
    {Op::OpEntryPoint, 4},
    {Op::OpExecutionMode, 3},
    {Op::OpExecutionModeId, 3},
    {Op::OpTypeInt, 4},
    {Op::OpTypeFloat, 3},
    {Op::OpTypeVector, 4},
    {Op::OpTypeMatrix, 4},
    {Op::OpTypeArray, 4},
    {Op::OpTypeRuntimeArray, 3},
    {Op::OpTypePointer, 4},
    {Op::OpTypeForwardPointer, 3},
    {Op::OpTypeImage, 9},
    {Op::OpTypeSampledImage, 3},
    {Op::OpConstant, 4},
    {Op::OpSpecConstant, 4},
    {Op::OpVariable, 4},
    {Op::OpAccessChain, 4},
    {Op::OpFunctionCall, 4},
});

constexpr auto NewerCapabilities = std::to_array<std::pair<int, std::string_view>>({
    {4212, "Float8EXT"},
    {5116, "BFloat16TypeKHR"},
    {5394, "CooperativeVectorNV"},
    {5430, "CooperativeMatrixReductionsNV"},
    {5431, "CooperativeMatrixConversionsNV"},
    {5432, "CooperativeMatrixPerElementOperationsNV"},
    {5433, "CooperativeMatrixTensorAddressingNV"},
    {6022, "CooperativeMatrixKHR"},
});

void requireWholeInstructions(const SpirvWords& words)
{
    for (size_t at = HeaderWords; at < words.size(); at += words[at] >> spv::WordCountShift) {
        const auto op = Op(words[at] & spv::OpCodeMask);
        bool hasResult = false;
        bool hasType = false;
        spv::HasResultAndType(op, &hasResult, &hasType);
        const auto* const row = std::ranges::find(Lengths, op, &std::pair<Op, size_t>::first);
        const size_t least =
            row == Lengths.end() ? 1 + size_t(hasResult) + size_t(hasType) : row->second;
        if (const size_t length = words[at] >> spv::WordCountShift;
            length < least || at + length > words.size())
            refuse("the shader is not valid SPIR-V: the instruction at word {} is cut short", at);
    }
}

/// Drops what describes the source, but for its text and lines. That means nothing to a device, and
/// compilers that are newer than the validator fill it in ways that the validator refuses.
SpirvWords withPlainDebugInformation(const SpirvWords& words)
{

    constexpr auto Kept = std::to_array<std::uint32_t>(
        {NonSemanticShaderDebugInfo100DebugSource,
         NonSemanticShaderDebugInfo100DebugSourceContinued, NonSemanticShaderDebugInfo100DebugLine,
         NonSemanticShaderDebugInfo100DebugNoLine});
    std::vector<std::span<const std::uint32_t>> kept;
    std::map<Id, std::string_view> sets;
    std::set<Id> dropped;
    for (size_t at = HeaderWords; at < words.size(); at += words[at] >> spv::WordCountShift) {
        const std::span instruction(&words[at], words[at] >> spv::WordCountShift);
        const auto op = Op(instruction[0] & spv::OpCodeMask);
        if (op == Op::OpExtInstImport)
            sets[instruction[1]] = literalString(instruction.subspan(2));
        const std::string_view set = op == Op::OpExtInst ? sets[instruction[3]] : "";
        const bool describes = set.starts_with("NonSemantic.") || set.find("DebugInfo") != set.npos;
        if (op == ExtInstWithForwardRefs
            || (describes && (set != DebugSet || std::ranges::count(Kept, instruction[4]) == 0)))
            dropped.insert(instruction[2]);
        else
            kept.push_back(instruction);
    }
    SpirvWords result(words.begin(), words.begin() + HeaderWords);
    for (const std::span<const std::uint32_t> instruction : kept) {
        const auto op = Op(instruction[0] & spv::OpCodeMask);
        if (op == Op::OpName && dropped.contains(instruction[1]))
            continue;
        result.insert(result.end(), instruction.begin(), instruction.end());
        if (op == Op::OpSource && instruction[1] > std::uint32_t(spv::SourceLanguage::HLSL))
            result[result.size() - instruction.size() + 1] =
                std::uint32_t(spv::SourceLanguage::Unknown);
    }
    return result;
}

} // namespace

std::string complaintAbout(const SpirvWords& words)
{
    spvtools::SpirvTools tools(Environment);
    std::string complaint;
    tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                                 const char* message) { complaint = message; });
    spvtools::ValidatorOptions options;
    options.SetScalarBlockLayout(true);
    options.SetWorkgroupScalarBlockLayout(true);
    options.SetAllowLocalSizeId(true);
    return tools.Validate(words.data(), words.size(), options)
               ? ""
               : complaint.substr(0, complaint.find('\n'));
}

std::string requireValid(SpirvWords& words)
{
    if (words.size() < HeaderWords || words[0] != spv::MagicNumber)
        refuse("the shader is not SPIR-V");
    requireWholeInstructions(words);
    words = withPlainDebugInformation(words);
    const std::string complaint = complaintAbout(words);
    if (complaint.empty())
        return "";
    for (const std::string_view kind : {"capability", "execution mode"}) {
        const std::string start = fmt::format("Invalid {} operand: ", kind);
        if (!complaint.starts_with(start))
            continue;
        const int number = int(std::strtol(&complaint[start.size()], nullptr, 10));
        const auto* const known =
            std::ranges::find(NewerCapabilities, number, &std::pair<int, std::string_view>::first);
        return fmt::format("the {} {}", kind,
                           known == NewerCapabilities.end() ? std::to_string(number)
                                                            : std::string(known->second));
    }
    refuse("the shader is not valid SPIR-V: {}", complaint);
}

} // namespace convscope::spirv

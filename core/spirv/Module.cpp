#include "spirv/Module.h"

#include "tensor/InputError.h"

#include <spirv-tools/libspirv.hpp>

#include <algorithm>
#include <cstring>
#include <set>

namespace convscope::spirv {
namespace {

using spv::Op;

constexpr size_t HeaderWords = 5;

void validateWords(const SpirvWords& words)
{
    if (words.empty() || words[0] != spv::MagicNumber)
        refuse("the shader is not SPIR-V");
    spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
    std::string complaint;
    tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                                 const char* message) { complaint = message; });
    if (!tools.Validate(words))
        refuse("the shader is not valid SPIR-V: {}", complaint.substr(0, complaint.find('\n')));
}

/// Reverse post-order, with a header's merge block and continue target taken as its first edges.
std::vector<Block> structuredOrder(const Module& module, const std::map<Id, Block>& blocks,
                                   Id entry)
{
    std::vector<Block> order;
    std::set<Id> seen;
    std::vector<std::pair<Id, bool>> stack{{entry, false}};
    while (!stack.empty()) {
        const auto [label, finished] = stack.back();
        stack.pop_back();
        const Block& block = blocks.at(label);
        if (finished)
            order.push_back(block);
        if (finished || !seen.insert(label).second)
            continue;
        stack.emplace_back(label, true);
        for (const Id next : successors(module, block.instructions.back()))
            stack.emplace_back(next, false);
        for (const Instruction& instruction : block.instructions) {
            if (instruction.op == Op::OpLoopMerge)
                stack.emplace_back(instruction.operands[1], false);
            if (instruction.op == Op::OpLoopMerge || instruction.op == Op::OpSelectionMerge)
                stack.emplace_back(instruction.operands[0], false);
        }
    }
    std::ranges::reverse(order);
    return order;
}

} // namespace

void refuseUnsupported(std::string_view what, int line)
{
    refuse("the interpreter does not support {}{}", what,
           line > 0 ? fmt::format(" (line {})", line) : "");
}

std::string opcodeName(Op op)
{
    return fmt::format("Op{}", spvOpcodeString(std::uint32_t(op)));
}

std::string_view literalString(std::span<const std::uint32_t> words)
{
    const auto* const text = reinterpret_cast<const char*>(words.data());
    return {text, strnlen(text, words.size_bytes())};
}

std::vector<Id> successors(const Module& module, const Instruction& terminator)
{
    const auto& operands = terminator.operands;
    if (terminator.op == Op::OpBranch)
        return {operands[0]};
    if (terminator.op == Op::OpBranchConditional)
        return {operands[1], operands[2]};
    if (terminator.op != Op::OpSwitch)
        return {};
    if (module.scalarOf(module.definition(operands[0]).type).width > 32)
        refuseUnsupported("OpSwitch on 64 bits", terminator.line);
    std::vector<Id> labels;
    for (size_t i = 1; i < operands.size(); i += 2)
        labels.push_back(operands[i]);
    return labels;
}

Module::Module(SpirvWords words)
    : m_words(std::move(words))
{
    validateWords(m_words);
    split();
    m_globalCount = size_t(std::ranges::find(m_instructions, Op::OpFunction, &Instruction::op)
                           - m_instructions.begin());
    for (const Instruction& instruction : globals())
        index(instruction);
    for (size_t next = m_globalCount; next < m_instructions.size();) {
        const Instruction& instruction = m_instructions[next++];
        if (instruction.op == Op::OpFunction)
            m_functions[instruction.result] = readFunction(next);
    }
}

void Module::split()
{
    int line = 0;
    for (size_t at = HeaderWords; at < m_words.size(); at += m_words[at] >> spv::WordCountShift) {
        Instruction instruction{.op = Op(m_words[at] & spv::OpCodeMask)};
        std::span<const std::uint32_t> rest(&m_words[at] + 1,
                                            (m_words[at] >> spv::WordCountShift) - 1);
        if (instruction.op == Op::OpLine || instruction.op == Op::OpNoLine) {
            line = rest.empty() ? 0 : int(rest[1]);
            continue;
        }
        bool hasResult = false;
        bool hasType = false;
        spv::HasResultAndType(instruction.op, &hasResult, &hasType);
        instruction.type = hasType ? rest[0] : 0;
        instruction.result = hasResult ? rest[hasType ? 1 : 0] : 0;
        instruction.operands = rest.subspan(size_t(hasType) + size_t(hasResult));
        instruction.line = line;
        if (hasResult)
            m_definitions[instruction.result] = m_instructions.size();
        m_instructions.push_back(instruction);
    }
}

void Module::index(const Instruction& instruction)
{
    const auto& operands = instruction.operands;
    const auto decorate = [&](int member, std::span<const std::uint32_t> rest) {
        m_decorations[{operands[0], member, spv::Decoration(rest[0])}] =
            rest.size() > 1 ? rest[1] : 0;
    };
    switch (instruction.op) {
    case Op::OpName:
        m_names[{operands[0], -1}] = literalString(operands.subspan(1));
        break;
    case Op::OpMemberName:
        m_names[{operands[0], int(operands[1])}] = literalString(operands.subspan(2));
        break;
    case Op::OpDecorate:
        decorate(-1, operands.subspan(1));
        break;
    case Op::OpMemberDecorate:
        decorate(int(operands[1]), operands.subspan(2));
        break;
    case Op::OpTypeBool:
    case Op::OpTypeInt:
    case Op::OpTypeFloat:
        m_scalarCounts[instruction.result] = 1;
        break;
    case Op::OpTypeRuntimeArray:
        m_scalarCounts[instruction.result] = 0;
        break;
    case Op::OpTypeVector:
    case Op::OpTypeMatrix:
    case Op::OpTypeArray:
        m_scalarCounts[instruction.result] =
            elementCount({length(instruction.result), scalarCount(operands[0])});
        break;
    case Op::OpTypeStruct:
        m_scalarCounts[instruction.result] = 0;
        for (const Id member : operands)
            m_scalarCounts[instruction.result] =
                elementCount({m_scalarCounts[instruction.result] + scalarCount(member)});
        break;
    default:
        break;
    }
}

Function Module::readFunction(size_t& next) const
{
    const auto takeUntilLabel = [&] {
        const size_t first = next;
        while (m_instructions[next].op != Op::OpLabel
               && m_instructions[next].op != Op::OpFunctionEnd)
            ++next;
        return std::span(&m_instructions[first], next - first);
    };
    const std::span<const Instruction> parameters = takeUntilLabel();
    const Id entry = m_instructions[next].result;
    std::map<Id, Block> blocks;
    while (m_instructions[next].op == Op::OpLabel) {
        const Id label = m_instructions[next++].result;
        blocks[label] = {label, takeUntilLabel()};
    }
    return {parameters, structuredOrder(*this, blocks, entry)};
}

Id Module::entryPoint(std::string_view name) const
{
    std::vector<std::string_view> names;
    for (const Instruction& instruction : globals()) {
        if (instruction.op != Op::OpEntryPoint
            || spv::ExecutionModel(instruction.operands[0]) != spv::ExecutionModel::GLCompute)
            continue;
        names.push_back(literalString(instruction.operands.subspan(2)));
        if (names.back() == name)
            return instruction.operands[1];
    }
    refuseUnknown("compute entry point", name, names);
}

std::array<Index, 3> Module::localSize(Id entryPoint) const
{
    std::array<Index, 3> size{1, 1, 1};
    // The built-in constant comes later in a module than the execution mode, and overrides it.
    for (const Instruction& instruction : globals()) {
        const auto& operands = instruction.operands;
        const bool isMode = instruction.op == Op::OpExecutionMode && operands[0] == entryPoint
                            && spv::ExecutionMode(operands[1]) == spv::ExecutionMode::LocalSize;
        const bool isBuiltIn = instruction.op != Op::OpVariable && operands.size() == 3
                               && decoration(instruction.result, spv::Decoration::BuiltIn)
                                      == std::uint32_t(spv::BuiltIn::WorkgroupSize);
        for (size_t axis = 0; axis < 3 && (isMode || isBuiltIn); ++axis)
            size[axis] = Index(isMode ? operands[2 + axis] : constantBits(operands[axis]));
    }
    return size;
}

std::string Module::name(Id id, int member) const
{
    const auto found = m_names.find({id, member});
    // glslang appends a function's parameter types to its name.
    return found == m_names.end() ? "" : found->second.substr(0, found->second.find('('));
}

std::optional<std::uint32_t> Module::decoration(Id id, spv::Decoration which, int member) const
{
    const auto found = m_decorations.find({id, member, which});
    return found == m_decorations.end() ? std::nullopt : std::optional(found->second);
}

Bits Module::constantBits(Id id) const
{
    const Instruction& constant = definition(id);
    const auto& words = constant.operands;
    if (constant.op != Op::OpConstant && constant.op != Op::OpSpecConstant)
        refuseUnsupported(fmt::format("{} as a size or an index", opcodeName(constant.op)), 0);
    return (words[0] | (words.size() > 1 ? Bits(words[1]) << 32 : 0))
           & scalarOf(constant.type).mask();
}

} // namespace convscope::spirv

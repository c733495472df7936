#include "spirv/Module.h"

#include "spirv/Validation.h"

#include <cstring>
#include <set>

namespace convscope::spirv {
namespace {

using spv::Op;

Bits literalBits(std::span<const std::uint32_t> words, Scalar type)
{
    return (words[0] | (words.size() > 1 ? Bits(words[1]) << 32 : 0)) & type.mask();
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
        for (const Id next : successors(module, block.instructions.back()).labels)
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

Unsupported::Unsupported(std::string subject, std::string_view where)
    : InputError(fmt::format("the interpreter does not support {}{}", subject,
                             where.empty() ? "" : fmt::format(" ({})", where)))
    , m_subject(std::move(subject))
{
}

void refuseUnsupported(std::string_view what, std::string_view where)
{
    throw Unsupported(std::string(what), where);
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

Successors successors(const Module& module, const Instruction& terminator)
{
    const auto& operands = terminator.operands;
    if (terminator.op == Op::OpBranch)
        return {{operands[0]}, {}};
    if (terminator.op == Op::OpBranchConditional)
        return {{operands[1], operands[2]}, {0}};
    if (terminator.op != Op::OpSwitch)
        return {};
    const Scalar selector = module.scalarOf(module.definition(operands[0]).type);
    const size_t words = selector.width > 32 ? 2 : 1;
    Successors result{{operands[1]}, {}};
    for (size_t i = 2; i < operands.size(); i += words + 1) {
        result.cases.push_back(literalBits(operands.subspan(i, words), selector));
        result.labels.push_back(operands[i + words]);
    }
    return result;
}

Module::Module(SpirvWords words)
    : m_words(std::move(words))
    , m_novelty(requireValid(m_words))
{
    split();
    if (m_novelty.empty())
        locate();
    for (size_t i = 0; i < m_instructions.size(); ++i) {
        if (m_instructions[i].result != 0)
            m_definitions.emplace(m_instructions[i].result, i);
    }
    m_globalCount = size_t(std::ranges::find(m_instructions, Op::OpFunction, &Instruction::op)
                           - m_instructions.begin());
    for (const Instruction& instruction : globals())
        index(instruction);
}

void Module::split()
{
    for (size_t at = HeaderWords; at < m_words.size(); at += m_words[at] >> spv::WordCountShift) {
        Instruction instruction{.op = Op(m_words[at] & spv::OpCodeMask)};
        std::span<const std::uint32_t> rest(&m_words[at] + 1,
                                            (m_words[at] >> spv::WordCountShift) - 1);
        bool hasResult = false;
        bool hasType = false;
        spv::HasResultAndType(instruction.op, &hasResult, &hasType);
        instruction.type = hasType ? rest[0] : 0;
        instruction.result = hasResult ? rest[hasType ? 1 : 0] : 0;
        instruction.operands = rest.subspan(size_t(hasType) + size_t(hasResult));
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
    default:
        count(instruction);
    }
}

const Instruction& Module::definition(Id id) const
{
    const auto found = m_definitions.find(id);
    if (found == m_definitions.end())
        refuse("the shader uses id {}, whose definition is missing or too new to read", id);
    return m_instructions[found->second];
}

std::span<const Instruction> Module::body(Id function) const
{
    const std::span<const Instruction> rest(&definition(function) + 1,
                                            m_instructions.data() + m_instructions.size());
    return {rest.begin(), std::ranges::find(rest, Op::OpFunctionEnd, &Instruction::op)};
}

Function Module::function(Id id) const
{
    std::span<const Instruction> rest = body(id);
    const auto takeUntilLabel = [&] {
        const std::span taken(rest.begin(), std::ranges::find(rest, Op::OpLabel, &Instruction::op));
        rest = rest.subspan(taken.size());
        return taken;
    };
    const std::span<const Instruction> parameters = takeUntilLabel();
    const Id entry = rest.front().result;
    std::map<Id, Block> blocks;
    while (!rest.empty()) {
        const Id label = rest.front().result;
        rest = rest.subspan(1);
        blocks[label] = {label, takeUntilLabel()};
    }
    return {parameters, structuredOrder(*this, blocks, entry)};
}

EntryPoint Module::entryPoint(std::string_view name) const
{
    std::vector<EntryPoint> entries;
    for (const Instruction& instruction : globals()) {
        if (instruction.op == Op::OpEntryPoint
            && spv::ExecutionModel(instruction.operands[0]) == spv::ExecutionModel::GLCompute)
            entries.push_back({std::string(literalString(instruction.operands.subspan(2))),
                               instruction.operands[1]});
    }
    if (name.empty() && entries.size() == 1)
        return entries[0];
    return rowNamed(entries, "compute entry point", name.empty() ? "main" : name);
}

std::array<Id, 3> Module::localSizeIds(Id entryPoint) const
{
    std::array<Id, 3> ids{};
    // The built-in constant comes later in a module than the execution mode, and overrides it.
    for (const Instruction& instruction : globals()) {
        const auto& operands = instruction.operands;
        const bool isMode = instruction.op == Op::OpExecutionModeId && operands.size() == 5
                            && operands[0] == entryPoint
                            && spv::ExecutionMode(operands[1]) == spv::ExecutionMode::LocalSizeId;
        const bool isBuiltIn = instruction.op != Op::OpVariable && operands.size() == 3
                               && decoration(instruction.result, spv::Decoration::BuiltIn)
                                      == std::uint32_t(spv::BuiltIn::WorkgroupSize);
        if (isMode || isBuiltIn)
            std::ranges::copy(operands.last(3), ids.begin());
    }
    return ids;
}

std::array<Index, 3> Module::localSize(Id entryPoint) const
{
    if (const auto [x, y, z] = localSizeIds(entryPoint); x != 0)
        return {Index(constantBits(x)), Index(constantBits(y)), Index(constantBits(z))};
    for (const auto& [op, type, result, operands, line] : globals()) {
        if (op == Op::OpExecutionMode && operands.size() == 5 && operands[0] == entryPoint
            && spv::ExecutionMode(operands[1]) == spv::ExecutionMode::LocalSize)
            return {operands[2], operands[3], operands[4]};
    }
    return {1, 1, 1};
}

bool Module::keepsImagesInVariables() const
{
    return std::ranges::any_of(
        std::span(m_instructions).subspan(m_globalCount), [this](const Instruction& each) {
            return each.op == Op::OpVariable && !isCounted(pointee(each.type));
        });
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
    if (constant.op == Op::OpConstantNull)
        return 0;
    if (constant.op != Op::OpConstant && constant.op != Op::OpSpecConstant)
        refuseUnsupported(fmt::format("{} as a size or an index", opcodeName(constant.op)));
    return literalBits(constant.operands, scalarOf(constant.type));
}

} // namespace convscope::spirv

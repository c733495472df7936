#include "spirv/interpreter/Decoder.h"

#include "spirv/interpreter/Subgroup.h"

#include <numeric>
#include <utility>

namespace convscope::spirv {
namespace {

using spv::Op;

constexpr Index MostInvocations = 1024;
constexpr Index MostRegisters = Index{1} << 25; // in one workgroup
constexpr Index MostInstructions = 1 << 19;     // after inlining
constexpr int DeepestCall = 64;

const Opcodes& opcodes()
{
    static const Opcodes table = [] {
        Opcodes all;
        for (const auto add :
             {addArithmetic, addAtomics, addCollectives, addComposites, addControl, addImages,
              addLinearAlgebra, addMathematics, addMemory, addPacking, addVariables})
            add(all);
        return all;
    }();
    return table;
}

void runCopy(Subgroup& subgroup, const Operation& operation)
{
    for (size_t i = 0; i < operation.result.size(); ++i)
        subgroup.copyRow(operation.result[i], operation.operands[0][i]);
}

} // namespace

Code decode(const Module& module, const Interface& interface, Setting setting)
{
    if (!module.novelty().empty())
        refuseUnsupported(module.novelty());
    return Decoder(module, interface, std::move(setting)).decode();
}

std::vector<Op> supportedOpcodes()
{
    std::vector<Op> result;
    for (const auto& row : opcodes())
        result.push_back(row.first);
    return result;
}

Rows joined(Rows first, const Rows& second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Decoder::Decoder(const Module& module, const Interface& interface, Setting setting)
    : m_module(module)
    , m_interface(interface)
    , m_code{.localSize = module.localSize(interface.entry.function),
             .shared = interface.shared,
             .setting = std::move(setting)}
{
}

Code Decoder::decode()
{
    const Index invocations = elementCount({m_code.localSize.begin(), m_code.localSize.end()});
    if (invocations < 1 || invocations > MostInvocations)
        refuseUnsupported(fmt::format("a workgroup of {} invocations", invocations));

    Call outside;
    m_call = &outside;
    m_code.frames.push_back({});
    // Among the globals, only constants and variables have a type. A module may hold some that this
    // entry point never uses, so one that is not supported is refused at its first use.
    for (const Instruction& instruction : m_module.globals()) {
        try {
            if (instruction.type != 0)
                decodeInstruction(instruction);
        } catch (const Unsupported& error) {
            forbid(instruction.result, error.subject());
        }
    }
    inlineCall(m_interface.entry.function, {});
    emitExit(*this);
    m_call = nullptr;
    return std::move(m_code);
}

SourceLine Decoder::placed(const SourceLine& line) const
{
    return {line.number, m_code.setting.files.at(size_t(line.file))};
}

void Decoder::refuseHere(std::string_view what) const
{
    const std::string& file = m_code.setting.fileNames.at(size_t(m_line.file));
    refuseUnsupported(what, m_line.number > 0 ? fmt::format("{}:{}", file, m_line.number) : "");
}

Rows Decoder::allocate(Index count)
{
    if (m_code.rowCount + count > MostRegisters / std::max(m_code.invocations(), LargestSubgroup))
        refuseHere("so many local variables");
    Rows rows(static_cast<size_t>(count));
    std::iota(rows.begin(), rows.end(), m_code.rowCount);
    m_code.rowCount += Row(count);
    return rows;
}

Rows Decoder::constant(Bits bits)
{
    if (!m_constants.contains(bits)) {
        const Row row = allocate(1)[0];
        m_constants[bits] = row;
        m_code.constants.emplace_back(row, bits);
    }
    return {m_constants[bits]};
}

const Rows& Decoder::rows(Id value)
{
    if (m_forbidden.contains(value))
        refuseHere(m_forbidden[value]);
    const auto found = m_values.find(value);
    if (found == m_values.end())
        refuseHere("a pointer or an image that is chosen at run time");
    m_justUsed.push_back(value);
    return found->second;
}

Address Decoder::address(Id pointer)
{
    if (const auto found = m_pointers.find(pointer); found != m_pointers.end())
        return found->second;
    const Row value = rows(pointer)[0];
    return {{Region::Placed, std::ssize(m_interface.resources)},
            {m_module.pointee(typeOf(pointer))},
            value};
}

std::string_view Decoder::nameOf(Id id)
{
    std::string name = m_module.name(id);
    // glslang and DXC pass each argument through a temporary.
    if (name == "param" || name.starts_with("param.var.") || name.starts_with("temp.var."))
        name.clear();
    if (m_module.isDisassembled())
        name = '%' + (name.empty() ? std::to_string(id) : name);
    return *m_code.names.insert(std::move(name)).first;
}

NamedRows* Decoder::nameVariable(Id id, Id type, const Rows& rows)
{
    const std::string_view name = nameOf(id);
    if (name.empty())
        return nullptr;
    return &m_code.frames[m_call->frame].variables.emplace_back(
        NamedRows{name, rows, m_module.components(type, Addressing::Scalars)});
}

Operation& Decoder::emit(Handler handler)
{
    m_code.operations.push_back({.run = handler, .line = placed(m_line), .frame = m_call->frame});
    return m_code.operations.back();
}

void Decoder::emitCopy(const Rows& to, const Rows& from)
{
    if (to.size() != from.size())
        refuseHere("a copy between values of different sizes");
    Operation& operation = emit(runCopy);
    operation.result = to;
    operation.operands[0] = from;
}

size_t Decoder::newLabel()
{
    m_code.labels.push_back(0);
    return m_code.labels.size() - 1;
}

Rows Decoder::inlineCall(Id function, std::span<const Id> arguments)
{
    if (++m_depth > DeepestCall)
        refuseHere("calls nested this deeply");
    Call callee{.function = m_module.function(function), .frame = m_code.frames.size()};
    // For HLSL, the entry point only calls the user's own, which these prefixes mark.
    std::string name = m_module.name(function);
    const size_t prefix = name.starts_with('@') ? 1 : name.starts_with("src.") ? 4 : 0;
    const bool isEntry = m_depth == 1 || prefix > 0;
    const size_t outer = m_code.frames[m_call->frame].outermostCall;
    name = name.empty() ? fmt::format("%{}", function) : name.substr(prefix);
    m_code.frames.push_back(
        {name, m_call->frame, isEntry || outer != 0 ? outer : callee.frame, {}});
    Call* const caller = std::exchange(m_call, &callee);

    const Id resultType = typeOf(function);
    if (m_module.definition(resultType).op != Op::OpTypeVoid)
        callee.returned = allocate(m_module.scalarCount(resultType));
    for (size_t i = 0; i < arguments.size(); ++i)
        bindParameter(callee.function.parameters[i], arguments[i]);
    if (!isEntry)
        emitScope(*this);

    callee.returnLabel = newLabel();
    m_code.constructs.emplace_back(m_code.operations.size(), callee.returnLabel);
    for (const Block& block : callee.function.blocks) {
        callee.labels[block.label] = newLabel();
        for (const Instruction& instruction : block.instructions) {
            if (instruction.op == Op::OpPhi)
                callee.incoming[instruction.result] =
                    allocate(m_module.scalarCount(instruction.type));
        }
    }
    for (const Block& block : callee.function.blocks) {
        callee.block = block.label;
        m_code.labels[callee.labels[block.label]] = m_code.operations.size();
        for (const Instruction& instruction : block.instructions)
            decodeInstruction(instruction);
    }
    m_code.labels[callee.returnLabel] = m_code.operations.size();
    m_call = caller;
    --m_depth;
    return callee.returned;
}

void Decoder::bindParameter(const Instruction& parameter, Id argument)
{
    if (!isPointer(argument)) {
        m_pointers.erase(parameter.result);
        define(parameter.result, rows(argument));
        nameVariable(parameter.result, parameter.type, rows(argument));
        return;
    }
    Address target = address(argument);
    if (m_module.definition(argument).op == Op::OpVariable && target.region.kind == Region::Local) {
        Rows variable(static_cast<size_t>(target.region.size));
        std::iota(variable.begin(), variable.end(), Row(target.region.first));
        if (const NamedRows* const named =
                nameVariable(parameter.result, target.part.type, variable))
            target.region.name = named->name;
    }
    define(parameter.result, target);
}

void Decoder::decodeInstruction(Instruction instruction)
{
    m_line = instruction.line;
    if (++m_decoded > MostInstructions)
        refuseHere("a shader this long once its calls are inlined");
    const auto& operands = instruction.operands;
    if (instruction.op == Op::OpSpecConstantOp) {
        instruction.op = Op(operands[0]);
        instruction.operands = operands.subspan(1);
    } else if (instruction.op == Op::OpExtInst) {
        const std::string_view set = literalString(m_module.definition(operands[0]).operands);
        if (set != "GLSL.std.450" || !opcodes().contains(glsl(operands[1])))
            refuseHere(fmt::format("instruction {} of {}", operands[1], set));
        instruction.op = glsl(operands[1]);
        instruction.operands = operands.subspan(2);
    }
    const auto decoding = opcodes().find(instruction.op);
    if (decoding == opcodes().end())
        refuseHere(opcodeName(instruction.op));

    const size_t first = m_code.operations.size();
    m_justUsed.clear();
    const Rows result = decoding->second(*this, instruction);
    for (const Id used : m_justUsed) {
        if (const auto shown = m_shown.find(used); shown != m_shown.end())
            m_code.frames[shown->second.first].variables[shown->second.second].last =
                m_code.operations.size();
    }
    if (result.empty())
        return;
    define(instruction.result, result);
    if (NamedRows* const named =
            m_depth > 0 ? nameVariable(instruction.result, instruction.type, result) : nullptr) {
        named->last = m_code.operations.size();
        named->first = named->last > first ? named->last : named->last + 1;
        m_shown[instruction.result] = {m_call->frame,
                                       m_code.frames[m_call->frame].variables.size() - 1};
    }
}

} // namespace convscope::spirv

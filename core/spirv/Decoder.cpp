#include "spirv/Decoder.h"

#include "spirv/Subgroup.h"
#include "tensor/InputError.h"

#include <numeric>
#include <utility>

namespace convscope::spirv {
namespace {

constexpr Index MostInvocations = 1024;
constexpr Index MostRegisters = Index{1} << 25; // in one workgroup
constexpr Index MostInstructions = 1 << 19;     // after inlining
constexpr int DeepestCall = 64;

constexpr std::array Families{decodeArithmetic,    decodeComposite, decodeControl,
                              decodeLinearAlgebra, decodeMemory,    decodeVariable};

void runCopy(Subgroup& subgroup, const Operation& operation)
{
    for (size_t i = 0; i < operation.result.size(); ++i)
        subgroup.copyRow(operation.result[i], operation.operands[0][i]);
}

/// Among a module's globals, only constants and variables have both a type and a result.
bool isValue(const Instruction& instruction)
{
    return instruction.type != 0 && instruction.op != spv::Op::OpExtInst;
}

} // namespace

Code decode(const Module& module, std::string_view entryPoint)
{
    return Decoder(module).decode(entryPoint);
}

Decoder::Decoder(const Module& module)
    : m_module(module)
{
}

Code Decoder::decode(std::string_view entryPoint)
{
    const Id entry = m_module.entryPoint(entryPoint);
    m_code.localSize = m_module.localSize(entry);
    const Index invocations = elementCount({m_code.localSize.begin(), m_code.localSize.end()});
    if (invocations < 1 || invocations > MostInvocations)
        refuseUnsupported(fmt::format("a workgroup of {} invocations", invocations), 0);

    Call outside;
    m_call = &outside;
    m_code.frames.push_back({});
    for (const Instruction& instruction : m_module.globals()) {
        if (isValue(instruction))
            decodeInstruction(instruction);
    }
    inlineCall(entry, {});
    emitExit(*this);
    m_call = nullptr;
    return std::move(m_code);
}

Rows Decoder::allocate(Index count)
{
    if (m_code.rowCount + count > MostRegisters / std::max(m_code.invocations(), SubgroupSize))
        refuseUnsupported("so many local variables", m_line);
    Rows rows(static_cast<size_t>(count));
    std::iota(rows.begin(), rows.end(), m_code.rowCount);
    m_code.rowCount += Row(count);
    return rows;
}

Row Decoder::constant(Bits bits)
{
    const auto [entry, isNew] = m_constants.try_emplace(bits);
    if (isNew) {
        entry->second = allocate(1)[0];
        m_code.constants.emplace_back(entry->second, bits);
    }
    return entry->second;
}

const Rows& Decoder::rows(Id value) const
{
    const auto found = m_values.find(value);
    if (found == m_values.end())
        refuseUnsupported("a pointer used as a value", m_line);
    return found->second;
}

const Address& Decoder::address(Id pointer) const
{
    const auto found = m_pointers.find(pointer);
    if (found == m_pointers.end())
        refuseUnsupported("a pointer chosen at run time", m_line);
    return found->second;
}

void Decoder::nameVariable(Id id, Id type, const Rows& rows)
{
    // glslang passes each argument through a temporary named "param".
    const std::string name = m_module.name(id);
    if (!name.empty() && name != "param") {
        m_code.frames[m_call->frame].variables.push_back(
            {name, rows, m_module.components(type, Addressing::Scalars)});
    }
}

Operation& Decoder::emit(Handler handler)
{
    m_code.operations.push_back({.run = handler, .line = m_line, .frame = m_call->frame});
    return m_code.operations.back();
}

void Decoder::emitCopy(const Rows& to, const Rows& from)
{
    if (to.size() != from.size())
        refuseUnsupported("a copy between values of different sizes", m_line);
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
        refuseUnsupported("calls nested this deeply", m_line);
    Call callee{.function = &m_module.function(function), .frame = m_code.frames.size()};
    const size_t outermost =
        m_depth <= 2 ? callee.frame : m_code.frames[m_call->frame].outermostCall;
    m_code.frames.push_back(
        {m_module.name(function), m_call->frame, m_depth == 1 ? 0 : outermost, {}});
    Call* const caller = std::exchange(m_call, &callee);

    const Id resultType = typeOf(function);
    if (m_module.definition(resultType).op != spv::Op::OpTypeVoid)
        callee.returned = allocate(m_module.scalarCount(resultType));
    for (size_t i = 0; i < arguments.size(); ++i)
        bindParameter(callee.function->parameters[i], arguments[i]);
    if (m_depth > 1)
        emitScope(*this);

    callee.returnLabel = newLabel();
    for (const Block& block : callee.function->blocks) {
        callee.labels[block.label] = newLabel();
        for (const Instruction& instruction : block.instructions) {
            if (instruction.op == spv::Op::OpPhi)
                callee.incoming[instruction.result] =
                    allocate(m_module.scalarCount(instruction.type));
        }
    }
    for (const Block& block : callee.function->blocks) {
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
    if (m_module.definition(parameter.type).op != spv::Op::OpTypePointer) {
        define(parameter.result, rows(argument));
        return nameVariable(parameter.result, parameter.type, rows(argument));
    }
    const Address& target = address(argument);
    define(parameter.result, target);
    if (m_module.definition(argument).op == spv::Op::OpVariable
        && target.region.kind == Region::Local) {
        Rows variable(static_cast<size_t>(target.region.size));
        std::iota(variable.begin(), variable.end(), Row(target.region.first));
        nameVariable(parameter.result, m_module.pointee(parameter.type), variable);
    }
}

void Decoder::decodeInstruction(const Instruction& instruction)
{
    m_line = instruction.line;
    if (++m_decoded > MostInstructions)
        refuseUnsupported("a shader this long once its calls are inlined", m_line);
    for (const auto family : Families) {
        if (family(*this, instruction))
            return;
    }
    refuseUnsupported(opcodeName(instruction.op), m_line);
}

} // namespace convscope::spirv

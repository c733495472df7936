// Module's answers about types and their layout in memory.
#include "spirv/Module.h"
#include "tensor/InputError.h"

namespace convscope::spirv {

using spv::Op;

Scalar Module::scalarOf(Id type) const
{
    for (;; type = memberType(type, 0)) {
        const Instruction& declared = definition(type);
        if (declared.op == Op::OpTypeBool)
            return {};
        if (declared.op == Op::OpTypeFloat)
            return {Scalar::Float, std::uint8_t(declared.operands[0])};
        if (declared.op == Op::OpTypeInt) {
            return {declared.operands[1] != 0 ? Scalar::Signed : Scalar::Unsigned,
                    std::uint8_t(declared.operands[0])};
        }
    }
}

Index Module::scalarCount(Id type) const
{
    const auto found = m_scalarCounts.find(type);
    if (found == m_scalarCounts.end())
        refuseUnsupported(fmt::format("a value of {}", opcodeName(definition(type).op)), 0);
    return found->second;
}

Index Module::length(Id type) const
{
    const Instruction& declared = definition(type);
    switch (declared.op) {
    case Op::OpTypeVector:
    case Op::OpTypeMatrix:
        return declared.operands[1];
    case Op::OpTypeArray:
        return Index(constantBits(declared.operands[1]));
    case Op::OpTypeStruct:
        return std::ssize(declared.operands);
    default:
        return 0;
    }
}

Id Module::memberType(Id type, Index member) const
{
    const Instruction& declared = definition(type);
    if (declared.op != Op::OpTypeRuntimeArray && length(type) == 0)
        refuseUnsupported(fmt::format("a member of an empty {}", opcodeName(declared.op)), 0);
    return declared.operands[declared.op == Op::OpTypeStruct ? size_t(member) : 0];
}

Index Module::memberOffset(Id type, Index member, Addressing addressing) const
{
    const Instruction& declared = definition(type);
    const Id element = memberType(type, member);
    if (addressing == Addressing::Scalars) {
        if (declared.op != Op::OpTypeStruct)
            return member * scalarCount(element);
        Index offset = 0;
        for (const Id earlier : declared.operands.first(size_t(member)))
            offset += scalarCount(earlier);
        return offset;
    }
    if (declared.op == Op::OpTypeMatrix)
        refuseUnsupported("a matrix in a buffer", 0);
    if (declared.op == Op::OpTypeVector)
        return member * scalarOf(element).width / 8;
    if (declared.op == Op::OpTypeStruct)
        return decoration(type, spv::Decoration::Offset, int(member)).value_or(0);
    return member * decoration(type, spv::Decoration::ArrayStride).value_or(0);
}

std::vector<Component> Module::components(Id type, Addressing addressing) const
{
    constexpr Index Most = 1 << 16;
    if (scalarCount(type) > Most)
        refuseUnsupported(fmt::format("a value of over {} scalars", countText(Most)), 0);
    std::vector<Component> result;
    std::vector<std::pair<Id, Index>> stack{{type, 0}};
    while (!stack.empty()) {
        const auto [part, offset] = stack.back();
        stack.pop_back();
        if (length(part) == 0 || scalarCount(part) == 0) {
            result.push_back({offset, scalarOf(part)});
            continue;
        }
        for (Index member = length(part); member-- > 0;)
            stack.emplace_back(memberType(part, member),
                               offset + memberOffset(part, member, addressing));
    }
    if (std::ssize(result) != scalarCount(type))
        refuseUnsupported("a value that holds a run-time array", 0);
    return result;
}

} // namespace convscope::spirv

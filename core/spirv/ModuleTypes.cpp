// Module's answers about types and their layout in memory.
#include "spirv/Module.h"

namespace convscope::spirv {

using spv::Decoration;
using spv::Op;

void Module::count(const Instruction& type)
{
    const auto& operands = type.operands;
    const auto counted = [this](Id id) { return isCounted(id); };
    const auto isFixed = [this](Id id) {
        const auto found = m_definitions.find(id);
        return found != m_definitions.end()
               && (definition(id).op == Op::OpConstant || definition(id).op == Op::OpSpecConstant);
    };
    if (isCounted(type.result) && type.op != Op::OpTypePointer)
        refuse("the shader is not valid SPIR-V: id {} is defined twice", type.result);
    switch (type.op) {
    case Op::OpTypeForwardPointer:
        m_scalarCounts[operands[0]] = 1;
        break;
    case Op::OpTypePointer:
        if (!isAddress(type.result))
            break;
        [[fallthrough]];
    case Op::OpTypeBool:
    case Op::OpTypeInt:
    case Op::OpTypeFloat:
        m_scalarCounts[type.result] = 1;
        break;
    case Op::OpTypeRuntimeArray:
    case Op::OpTypeVector:
    case Op::OpTypeMatrix:
    case Op::OpTypeArray:
        if (isCounted(operands[0]) && (type.op != Op::OpTypeArray || isFixed(operands[1])))
            m_scalarCounts[type.result] =
                elementCount({length(type.result), scalarCount(operands[0])});
        break;
    case Op::OpTypeStruct:
        if (std::ranges::all_of(operands, counted)) {
            Index sum = 0;
            for (const Id each : operands)
                sum = elementCount({sum + scalarCount(each)});
            m_scalarCounts[type.result] = sum;
        }
        break;
    default:
        break;
    }
}

Id Module::pointee(Id pointerType) const
{
    if (definition(pointerType).op != Op::OpTypePointer)
        refuseUnsupported(fmt::format("a pointer of {}", opcodeName(definition(pointerType).op)));
    return definition(pointerType).operands[1];
}

bool Module::isAddress(Id type) const
{
    const Instruction& declared = definition(type);
    return declared.op == Op::OpTypePointer
           && spv::StorageClass(declared.operands[0]) == spv::StorageClass::PhysicalStorageBuffer;
}

Scalar Module::scalarOf(Id type) const
{
    for (scalarCount(type);; type = memberType(type, 0)) {
        const Instruction& declared = definition(type);
        if (declared.op == Op::OpTypeBool)
            return {};
        if (declared.op == Op::OpTypePointer)
            return Word64;
        if (declared.op != Op::OpTypeFloat && declared.op != Op::OpTypeInt)
            continue;
        const std::uint32_t width = declared.operands[0];
        if (width < 8 || width > 64)
            refuseUnsupported(fmt::format("a scalar of {} bits", width));
        return {declared.op == Op::OpTypeFloat ? Scalar::Float
                : declared.operands[1] != 0    ? Scalar::Signed
                                               : Scalar::Unsigned,
                std::uint8_t(width)};
    }
}

Index Module::scalarCount(Id type) const
{
    if (isCounted(type))
        return m_scalarCounts.at(type);
    const Op op = definition(type).op;
    refuseUnsupported(op == Op::OpTypeArray || op == Op::OpTypeStruct
                          ? fmt::format("an {} whose size or parts are not known", opcodeName(op))
                          : fmt::format("a value of {}", opcodeName(op)));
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
        refuseUnsupported(fmt::format("a member of an empty {}", opcodeName(declared.op)));
    return declared.operands[declared.op == Op::OpTypeStruct ? size_t(member) : 0];
}

Part Module::member(const Part& whole, Index index, Addressing addressing) const
{
    const Instruction& declared = definition(whole.type);
    Part part = whole;
    part.type = memberType(whole.type, index);
    if (declared.op == Op::OpTypeStruct && addressing == Addressing::Scalars) {
        for (const Id earlier : declared.operands.first(size_t(index)))
            part.offset += scalarCount(earlier);
    } else if (declared.op == Op::OpTypeStruct) {
        part.offset += decoration(whole.type, Decoration::Offset, int(index)).value_or(0);
        part.matrixStride =
            decoration(whole.type, Decoration::MatrixStride, int(index)).value_or(0);
        part.rowMajor = decoration(whole.type, Decoration::RowMajor, int(index)).has_value();
    } else if (addressing == Addressing::Scalars) {
        part.offset += index * scalarCount(part.type);
    } else if (declared.op == Op::OpTypeMatrix || declared.op == Op::OpTypeVector) {
        // A matrix's members are its columns, and those of a row-major one are interleaved.
        const bool strided = whole.rowMajor == (declared.op == Op::OpTypeVector);
        part.offset += index * (strided ? whole.matrixStride : scalarOf(part.type).width / 8);
    } else {
        part.offset += index * decoration(whole.type, Decoration::ArrayStride).value_or(0);
    }
    return part;
}

std::vector<Component> Module::components(const Part& part, Addressing addressing) const
{
    constexpr Index Most = 1 << 16;
    if (scalarCount(part.type) > Most)
        refuseUnsupported(fmt::format("a value of over {} scalars", countText(Most)));
    std::vector<Component> result;
    std::vector<Part> stack{part};
    while (!stack.empty()) {
        const Part next = stack.back();
        stack.pop_back();
        if (length(next.type) == 0 || scalarCount(next.type) == 0) {
            result.push_back({next.offset, scalarOf(next.type)});
            continue;
        }
        for (Index index = length(next.type); index-- > 0;)
            stack.push_back(member(next, index, addressing));
    }
    if (std::ssize(result) != scalarCount(part.type))
        refuseUnsupported("a value that holds a run-time array");
    return result;
}

} // namespace convscope::spirv

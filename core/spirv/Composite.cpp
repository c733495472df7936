// Constants, and the opcodes that take values apart and put them together. They only rename rows.
#include "spirv/Decoder.h"

#include <algorithm>

namespace convscope::spirv {
namespace {

using spv::Op;

/// Where the member that `indices` lead to starts among a composite's scalars.
Index startOf(const Module& module, Id type, std::span<const std::uint32_t> indices)
{
    Index start = 0;
    for (const std::uint32_t index : indices) {
        start += module.memberOffset(type, index, Addressing::Scalars);
        type = module.memberType(type, index);
    }
    return start;
}

Rows concatenated(const Decoder& decoder, std::span<const Id> parts)
{
    Rows rows;
    for (const Id part : parts)
        rows.insert(rows.end(), decoder.rows(part).begin(), decoder.rows(part).end());
    return rows;
}

Rows shuffled(Decoder& decoder, std::span<const std::uint32_t> operands)
{
    const Rows both = concatenated(decoder, operands.first(2));
    Rows rows;
    for (const std::uint32_t index : operands.subspan(2))
        rows.push_back(index < both.size() ? both[index] : decoder.constant(0));
    return rows;
}

/// Whether a run-time `index` equals `position`, in each lane.
Rows isAt(Decoder& decoder, Id index, size_t position)
{
    return emitElementwise(decoder, Op::OpIEqual, decoder.scalarOf(index),
                           {decoder.rows(index), Rows{decoder.constant(position)}});
}

Rows extractedAt(Decoder& decoder, Id vector, Id index)
{
    const Rows& elements = decoder.rows(vector);
    Rows result{elements[0]};
    for (size_t i = 1; i < elements.size(); ++i) {
        result = emitElementwise(decoder, Op::OpSelect, decoder.scalarOf(vector),
                                 {isAt(decoder, index, i), Rows{elements[i]}, result});
    }
    return result;
}

Rows insertedAt(Decoder& decoder, Id vector, Id element, Id index)
{
    Rows conditions;
    for (size_t i = 0; i < decoder.rows(vector).size(); ++i)
        conditions.push_back(isAt(decoder, index, i)[0]);
    return emitElementwise(decoder, Op::OpSelect, decoder.scalarOf(vector),
                           {conditions, decoder.rows(element), decoder.rows(vector)});
}

} // namespace

bool decodeComposite(Decoder& decoder, const Instruction& instruction)
{
    const Module& module = decoder.module();
    const auto& operands = instruction.operands;
    Rows result;
    switch (instruction.op) {
    case Op::OpConstant:
    case Op::OpSpecConstant:
        result = {decoder.constant(module.constantBits(instruction.result))};
        break;
    case Op::OpConstantTrue:
    case Op::OpSpecConstantTrue:
        result = {decoder.constant(1)};
        break;
    case Op::OpConstantFalse:
    case Op::OpSpecConstantFalse:
    case Op::OpConstantNull:
    case Op::OpUndef:
        result.assign(module.components(instruction.type, Addressing::Scalars).size(),
                      decoder.constant(0));
        break;
    case Op::OpBitcast:
        if (module.scalarOf(instruction.type).width != decoder.scalarOf(operands[0]).width)
            refuseUnsupported("OpBitcast between scalars of different widths", decoder.line());
        [[fallthrough]];
    case Op::OpConstantComposite:
    case Op::OpSpecConstantComposite:
    case Op::OpCompositeConstruct:
    case Op::OpCopyObject:
    case Op::OpCopyLogical:
        result.reserve(module.components(instruction.type, Addressing::Scalars).size());
        result = concatenated(decoder, operands);
        break;
    case Op::OpCompositeExtract: {
        const auto first = decoder.rows(operands[0]).begin()
                           + startOf(module, decoder.typeOf(operands[0]), operands.subspan(1));
        result.assign(first, first + module.scalarCount(instruction.type));
        break;
    }
    case Op::OpCompositeInsert:
        result = decoder.rows(operands[1]);
        std::ranges::copy(decoder.rows(operands[0]),
                          result.begin() + startOf(module, instruction.type, operands.subspan(2)));
        break;
    case Op::OpVectorShuffle:
        result = shuffled(decoder, operands);
        break;
    case Op::OpVectorExtractDynamic:
        result = extractedAt(decoder, operands[0], operands[1]);
        break;
    case Op::OpVectorInsertDynamic:
        result = insertedAt(decoder, operands[0], operands[1], operands[2]);
        break;
    default:
        return false;
    }
    decoder.define(instruction.result, std::move(result));
    return true;
}

} // namespace convscope::spirv

// Constants, and the opcodes that take values apart and put them together. They only rename rows.
#include "spirv/interpreter/Decoder.h"

namespace convscope::spirv {
namespace {

using spv::Op;

/// Where the member that `indices` lead to starts among a composite's scalars.
Index startOf(const Module& module, Id type, std::span<const std::uint32_t> indices)
{
    Part part{type};
    for (const std::uint32_t index : indices)
        part = module.member(part, index, Addressing::Scalars);
    return part.offset;
}

Rows decodeScalar(Decoder& decoder, const Instruction& instruction)
{
    return decoder.constant(decoder.module().constantBits(instruction.result));
}

Rows decodeZeros(Decoder& decoder, const Instruction& instruction)
{
    const size_t count = decoder.module().components(instruction.type, Addressing::Scalars).size();
    Rows zeros(count, decoder.constant(0)[0]);
    return zeros;
}

Rows decodeConstruct(Decoder& decoder, const Instruction& instruction)
{
    if (instruction.op == Op::OpCopyObject && decoder.isPointer(instruction.operands[0])) {
        decoder.define(instruction.result, decoder.address(instruction.operands[0]));
        return {};
    }
    Rows rows;
    rows.reserve(decoder.module().components(instruction.type, Addressing::Scalars).size());
    for (const Id part : instruction.operands)
        rows = joined(std::move(rows), decoder.rows(part));
    return rows;
}

Rows decodeExtract(Decoder& decoder, const Instruction& instruction)
{
    const Id whole = instruction.operands[0];
    const auto first =
        decoder.rows(whole).begin()
        + startOf(decoder.module(), decoder.typeOf(whole), instruction.operands.subspan(1));
    return {first, first + decoder.module().scalarCount(instruction.type)};
}

Rows decodeInsert(Decoder& decoder, const Instruction& instruction)
{
    const auto& operands = instruction.operands;
    Rows rows = decoder.rows(operands[1]);
    std::ranges::copy(decoder.rows(operands[0]),
                      rows.begin()
                          + startOf(decoder.module(), instruction.type, operands.subspan(2)));
    return rows;
}

Rows decodeShuffle(Decoder& decoder, const Instruction& instruction)
{
    const Rows both =
        joined(decoder.rows(instruction.operands[0]), decoder.rows(instruction.operands[1]));
    Rows rows;
    for (const std::uint32_t index : instruction.operands.subspan(2))
        rows.push_back(index < both.size() ? both[index] : decoder.constant(0)[0]);
    return rows;
}

/// For each element of `vector`, whether a run-time `index` is at it.
Rows positionsOf(Decoder& decoder, Id vector, Id index)
{
    Rows positions;
    while (positions.size() < decoder.rows(vector).size())
        positions.push_back(decoder.constant(positions.size())[0]);
    return Elementwise{decoder, decoder.scalarOf(index)}(Op::OpIEqual, decoder.rows(index),
                                                         positions);
}

Rows decodeExtractAt(Decoder& decoder, const Instruction& instruction)
{
    const Id vector = instruction.operands[0];
    const Rows isAt = positionsOf(decoder, vector, instruction.operands[1]);
    const Rows& elements = decoder.rows(vector);
    Rows result{elements[0]};
    for (size_t i = 1; i < elements.size(); ++i)
        result = Elementwise{decoder, decoder.scalarOf(vector)}(Op::OpSelect, {isAt[i]},
                                                                {elements[i]}, result);
    return result;
}

Rows decodeInsertAt(Decoder& decoder, const Instruction& instruction)
{
    const auto& operands = instruction.operands;
    return Elementwise{decoder, decoder.scalarOf(operands[0])}(
        Op::OpSelect, positionsOf(decoder, operands[0], operands[2]), decoder.rows(operands[1]),
        decoder.rows(operands[0]));
}

} // namespace

void addComposites(Opcodes& table)
{
    // Specialising has made every other kind of constant one of these.
    table.insert({
        {Op::OpConstant, decodeScalar},
        {Op::OpConstantTrue,
         [](Decoder& decoder, const Instruction&) { return decoder.constant(1); }},
        {Op::OpConstantFalse, decodeZeros},
        {Op::OpConstantNull, decodeZeros},
        {Op::OpUndef, decodeZeros},
        {Op::OpConstantComposite, decodeConstruct},
        {Op::OpSpecConstantComposite, decodeConstruct},
        {Op::OpCompositeConstruct, decodeConstruct},
        {Op::OpCopyObject, decodeConstruct},
        {Op::OpCopyLogical, decodeConstruct},
        {Op::OpCompositeExtract, decodeExtract},
        {Op::OpCompositeInsert, decodeInsert},
        {Op::OpVectorShuffle, decodeShuffle},
        {Op::OpVectorExtractDynamic, decodeExtractAt},
        {Op::OpVectorInsertDynamic, decodeInsertAt},
    });
}

} // namespace convscope::spirv

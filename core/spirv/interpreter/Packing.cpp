// Opcodes that keep several values in a word, or one value in several: bit casts, packing, integer
// dot products and carries. They are built from shifts and masks, through which origins are
// followed.
#include "spirv/interpreter/Decoder.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace convscope::spirv {
namespace {

using spv::Op;

constexpr Scalar Half{Scalar::Float, 16};
constexpr Scalar Single{Scalar::Float, 32};
constexpr Scalar Long{Scalar::Signed, 64};

Scalar unsignedOf(int width)
{
    return {Scalar::Unsigned, std::uint8_t(width)};
}

/// The reverse of emitSplit.
Rows emitJoin(Decoder& decoder, const Rows& parts, int width, int wordWidth)
{
    const Elementwise f{decoder, unsignedOf(wordWidth)};
    const auto each = size_t(wordWidth / width);
    Rows words;
    for (size_t position = 0; position < each; ++position) {
        Rows field;
        for (size_t i = position; i < parts.size(); i += each)
            field.push_back(parts[i]);
        words =
            position == 0
                ? field
                : f(Op::OpBitwiseOr, words,
                    f(Op::OpShiftLeftLogical, field, decoder.constant(position * size_t(width))));
    }
    return words;
}

Rows decodeBitcast(Decoder& decoder, const Instruction& instruction)
{
    const Rows& value = decoder.rows(instruction.operands[0]);
    const int from = decoder.scalarOf(instruction.operands[0]).width;
    const int to = decoder.module().scalarOf(instruction.type).width;
    return from > to ? emitSplit(decoder, value, unsignedOf(from), to)
                     : emitJoin(decoder, value, from, to);
}

Rows decodePackHalves(Decoder& decoder, const Instruction& instruction)
{
    return emitJoin(decoder,
                    Elementwise{decoder, Single}.into(Half, Op::OpFConvert,
                                                      decoder.rows(instruction.operands[0])),
                    16, 32);
}

Rows decodeUnpackHalves(Decoder& decoder, const Instruction& instruction)
{
    return Elementwise{decoder, Half}.into(
        Single, Op::OpFConvert,
        emitSplit(decoder, decoder.rows(instruction.operands[0]), Word32, 16));
}

template <Scalar::Kind Kind, int Width>
constexpr double Largest = (1 << (Width - (Kind == Scalar::Signed ? 1 : 0))) - 1;

template <Scalar::Kind Kind, int Width>
Rows decodePackNormalised(Decoder& decoder, const Instruction& instruction)
{
    const Elementwise f{decoder, Single};
    const Rows inside = f(glsl(GLSLstd450FClamp), decoder.rows(instruction.operands[0]),
                          f.number(Kind == Scalar::Signed ? -1 : 0), f.number(1));
    const Rows steps = f(Op::OpFMul, inside, f.number(Largest<Kind, Width>));
    return emitJoin(decoder, f.into({Kind, Width}, glsl(GLSLstd450RoundEven), steps), Width, 32);
}

template <Scalar::Kind Kind, int Width>
Rows decodeUnpackNormalised(Decoder& decoder, const Instruction& instruction)
{
    const Elementwise f{decoder, Single};
    const Rows parts = emitSplit(decoder, decoder.rows(instruction.operands[0]), Word32, Width,
                                 Kind == Scalar::Signed);
    const Rows steps = Elementwise{decoder, Word32}.into(Single, Op::OpConvertSToF, parts);
    return f(glsl(GLSLstd450FMax), f(Op::OpFDiv, steps, f.number(Largest<Kind, Width>)),
             f.number(-1));
}

Rows decodeInsertBits(Decoder& decoder, const Instruction& instruction)
{
    const auto operand = [&](size_t i) { return decoder.rows(instruction.operands[i]); };
    const Elementwise f{decoder, decoder.scalarOf(instruction.operands[0])};
    const Rows low =
        f(Op::OpBitFieldUExtract, decoder.constant(f.type.mask()), decoder.constant(0), operand(3));
    const Rows kept =
        f(Op::OpBitwiseAnd, operand(0), f(Op::OpNot, f(Op::OpShiftLeftLogical, low, operand(2))));
    return f(Op::OpBitwiseOr, kept,
             f(Op::OpShiftLeftLogical, f(Op::OpBitwiseAnd, operand(1), low), operand(2)));
}

Rows decodeCarry(Decoder& decoder, const Instruction& instruction)
{
    const Rows& a = decoder.rows(instruction.operands[0]);
    const Rows& b = decoder.rows(instruction.operands[1]);
    const Elementwise f{decoder, decoder.scalarOf(instruction.operands[0])};
    const bool adds = instruction.op == Op::OpIAddCarry;
    const Rows low = f(adds ? Op::OpIAdd : Op::OpISub, a, b);
    return joined(low, f(Op::OpULessThan, adds ? low : a, b));
}

/// An integer, or the four bytes of a packed one, in 64 bits.
Rows widened(Decoder& decoder, Id value, bool isSigned, bool isPacked)
{
    const Elementwise f{decoder, decoder.scalarOf(value)};
    const Rows rows = isPacked ? emitSplit(decoder, decoder.rows(value), f.type, 8, isSigned)
                               : decoder.rows(value);
    return isSigned ? f.into(Long, Op::OpSConvert, rows) : rows;
}

Rows decodeWideProduct(Decoder& decoder, const Instruction& instruction)
{
    const Scalar type = decoder.scalarOf(instruction.operands[0]);
    if (type.width > 32)
        decoder.refuseHere(opcodeName(instruction.op) + " on 64 bits");
    const bool isSigned = instruction.op == Op::OpSMulExtended;
    const Elementwise f{decoder, Long};
    const Rows a = widened(decoder, instruction.operands[0], isSigned, false);
    const Rows product =
        f(Op::OpIMul, a, widened(decoder, instruction.operands[1], isSigned, false));
    const Rows low = f.into(type, Op::OpUConvert, product);
    return joined(low,
                  f.into(type, Op::OpShiftRightLogical, product, decoder.constant(type.width)));
}

template <bool FirstSigned, bool SecondSigned, bool Saturating>
Rows decodeDot(Decoder& decoder, const Instruction& instruction)
{
    const auto& operands = instruction.operands;
    const Scalar result{FirstSigned ? Scalar::Signed : Scalar::Unsigned,
                        decoder.module().scalarOf(instruction.type).width};
    const bool isPacked = decoder.rows(operands[0]).size() == 1;
    const Elementwise f{decoder, Long};
    const Rows a = widened(decoder, operands[0], FirstSigned, isPacked);
    Rows sum = f.reduce(Op::OpIAdd,
                        f(Op::OpIMul, a, widened(decoder, operands[1], SecondSigned, isPacked)));
    if (Saturating) {
        if (result.width > 32)
            decoder.refuseHere(opcodeName(instruction.op) + " on 64 bits");
        const double highest = valueOf(bitsOf(0x1p40, result), result);
        sum = f(Op::OpIAdd, sum, widened(decoder, operands[2], FirstSigned, false));
        sum = f(glsl(GLSLstd450SClamp), sum, f.number(FirstSigned ? -highest - 1 : 0),
                f.number(highest));
    }
    return f.into(result, Op::OpSConvert, sum);
}

} // namespace

Rows emitSplit(Decoder& decoder, const Rows& words, Scalar word, int width, bool extendSign)
{
    Rows sources;
    Rows offsets;
    for (const Row row : words) {
        for (int offset = 0; offset < word.width; offset += width) {
            sources.push_back(row);
            offsets.push_back(decoder.constant(Bits(offset))[0]);
        }
    }
    return Elementwise{decoder, word}(extendSign ? Op::OpBitFieldSExtract : Op::OpBitFieldUExtract,
                                      sources, offsets, decoder.constant(Bits(width)));
}

void addPacking(Opcodes& table)
{
    table.insert({
        {Op::OpBitcast, decodeBitcast},
        {glsl(GLSLstd450PackDouble2x32), decodeBitcast},
        {glsl(GLSLstd450UnpackDouble2x32), decodeBitcast},
        {glsl(GLSLstd450PackHalf2x16), decodePackHalves},
        {glsl(GLSLstd450UnpackHalf2x16), decodeUnpackHalves},
        {glsl(GLSLstd450PackSnorm4x8), decodePackNormalised<Scalar::Signed, 8>},
        {glsl(GLSLstd450PackUnorm4x8), decodePackNormalised<Scalar::Unsigned, 8>},
        {glsl(GLSLstd450PackSnorm2x16), decodePackNormalised<Scalar::Signed, 16>},
        {glsl(GLSLstd450PackUnorm2x16), decodePackNormalised<Scalar::Unsigned, 16>},
        {glsl(GLSLstd450UnpackSnorm4x8), decodeUnpackNormalised<Scalar::Signed, 8>},
        {glsl(GLSLstd450UnpackUnorm4x8), decodeUnpackNormalised<Scalar::Unsigned, 8>},
        {glsl(GLSLstd450UnpackSnorm2x16), decodeUnpackNormalised<Scalar::Signed, 16>},
        {glsl(GLSLstd450UnpackUnorm2x16), decodeUnpackNormalised<Scalar::Unsigned, 16>},
        {Op::OpBitFieldInsert, decodeInsertBits},
        {Op::OpIAddCarry, decodeCarry},
        {Op::OpISubBorrow, decodeCarry},
        {Op::OpUMulExtended, decodeWideProduct},
        {Op::OpSMulExtended, decodeWideProduct},
        {Op::OpSDot, decodeDot<true, true, false>},
        {Op::OpUDot, decodeDot<false, false, false>},
        {Op::OpSUDot, decodeDot<true, false, false>},
        {Op::OpSDotAccSat, decodeDot<true, true, true>},
        {Op::OpUDotAccSat, decodeDot<false, false, true>},
        {Op::OpSUDotAccSat, decodeDot<true, false, true>},
    });
}

} // namespace convscope::spirv

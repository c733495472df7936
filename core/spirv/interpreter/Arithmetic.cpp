// The element-wise opcodes that run often: one row of a table each.
//
// Where SPIR-V leaves a result undefined (division by zero, an over-wide shift), the interpreter
// gives a fixed one and goes on.
#include "spirv/interpreter/Decoder.h"
#include "spirv/interpreter/Mathematics.h"
#include "spirv/interpreter/Workgroup.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <cmath>

namespace convscope::spirv {
namespace {

using spv::Op;
using Signed = std::int64_t;

/// Runs `Function` on operands that `read` takes from their bits.
template <auto Function, class Read, class Write>
[[gnu::always_inline]] inline void apply(Subgroup& subgroup, const Operation& operation, Read read,
                                         Write write)
{
    using Value = decltype(read(0));
    constexpr size_t Arity = std::is_invocable_v<decltype(Function), Value>          ? 1
                             : std::is_invocable_v<decltype(Function), Value, Value> ? 2
                                                                                     : 3;
    for (size_t i = 0; i < operation.result.size(); ++i) {
        Bits* __restrict const result = subgroup.bits(operation.result[i]);
        const Bits* const a = subgroup.bits(operation.operands[0][i]);
        const Bits* const b = subgroup.bits(operation.operands[std::min<size_t>(1, Arity - 1)][i]);
        const Bits* const c = subgroup.bits(operation.operands[Arity - 1][i]);
        forLanes(subgroup.active(), [=](int lane) {
            if constexpr (Arity == 1)
                result[lane] = write(Function(read(a[lane])));
            else if constexpr (Arity == 2)
                result[lane] = write(Function(read(a[lane]), read(b[lane])));
            else
                result[lane] = write(Function(read(a[lane]), read(b[lane]), read(c[lane])));
        });
    }
    if (subgroup.isTracing())
        traceElementwise(subgroup, operation);
}

/// Writes an integer or a truth value to its width, and converts a double to the result's type.
auto resultWriter(const Operation& operation)
{
    return [type = operation.resultType, mask = operation.resultType.mask()]<class T>(T value) {
        if constexpr (std::is_floating_point_v<T>)
            return bitsOf(value, type);
        else
            return Bits(value) & mask;
    };
}

template <auto Function>
[[gnu::always_inline]] inline void onBits(Subgroup& subgroup, const Operation& operation)
{
    apply<Function>(
        subgroup, operation, [](Bits bits) { return bits; }, resultWriter(operation));
}

template <auto Function>
[[gnu::always_inline]] inline void onSigned(Subgroup& subgroup, const Operation& operation)
{
    const auto read = [type = operation.operandType](Bits bits) { return type.signExtended(bits); };
    apply<Function>(subgroup, operation, read, resultWriter(operation));
}

/// These two are for the operations that make up most of a kernel's indices.
template <auto Function>
CONVSCOPE_WIDE_VECTORS void onBitsOften(Subgroup& subgroup, const Operation& operation)
{
    onBits<Function>(subgroup, operation);
}

template <auto Function>
CONVSCOPE_WIDE_VECTORS void onSignedOften(Subgroup& subgroup, const Operation& operation)
{
    onSigned<Function>(subgroup, operation);
}

/// A double holds any product of two floats exactly, so computing there and rounding is right.
template <auto Function>
void onFloats(Subgroup& subgroup, const Operation& operation)
{
    const auto read = [type = operation.operandType](Bits bits) { return valueOf(bits, type); };
    apply<Function>(subgroup, operation, read, resultWriter(operation));
}

/// As onFloats, with f32 inlined, for the few operations that a convolution spends its time in.
template <auto Function>
CONVSCOPE_WIDE_VECTORS void onFloatsOften(Subgroup& subgroup, const Operation& operation)
{
    if (operation.operandType.width != 32)
        return onFloats<Function>(subgroup, operation);
    apply<Function>(
        subgroup, operation,
        [](Bits bits) { return double(std::bit_cast<float>(std::uint32_t(bits))); },
        [](double value) { return Bits(std::bit_cast<std::uint32_t>(float(value))); });
}

Signed signedQuotient(Signed a, Signed b)
{
    return b == 0 ? 0 : b == -1 ? Signed(0 - Bits(a)) : a / b;
}

Signed signedRemainder(Signed a, Signed b)
{
    return b == 0 || b == -1 ? 0 : a % b;
}

Signed signedModulus(Signed a, Signed b)
{
    const Signed remainder = signedRemainder(a, b);
    return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

Bits reversed(Bits a)
{
    Bits result = 0;
    for (int i = 0; i < 32; ++i)
        result |= (a >> i & 1) << (31 - i);
    return result;
}

Bits unsignedField(Bits a, Bits offset, Bits count)
{
    return a >> (offset & 63) & firstLanes(int(count & 127));
}

Signed signedField(Bits a, Bits offset, Bits count)
{
    return count == 0 ? 0 : Signed(a << ((64 - offset - count) & 63)) >> ((64 - count) & 63);
}

constexpr auto Add = [](auto a, auto b) { return a + b; };
constexpr auto Subtract = [](auto a, auto b) { return a - b; };
constexpr auto Multiply = [](auto a, auto b) { return a * b; };
constexpr auto Identity = [](auto a) { return a; };
constexpr auto ToDouble = [](auto a) { return double(a); };
constexpr auto Equal = [](auto a, auto b) { return a == b; };
constexpr auto Unequal = [](auto a, auto b) { return a != b; };
constexpr auto Less = [](auto a, auto b) { return a < b; };
constexpr auto Greater = [](auto a, auto b) { return a > b; };
constexpr auto AtMost = [](auto a, auto b) { return a <= b; };
constexpr auto AtLeast = [](auto a, auto b) { return a >= b; };
constexpr auto And = [](Bits a, Bits b) { return a & b; };
constexpr auto Or = [](Bits a, Bits b) { return a | b; };
constexpr auto Not = [](Bits a) { return ~a; };
constexpr auto Minimum = [](auto a, auto b) { return std::min(a, b); };
constexpr auto Maximum = [](auto a, auto b) { return std::max(a, b); };
constexpr auto Clamp = [](auto x, auto low, auto high) { return std::min(std::max(x, low), high); };
constexpr auto Sign = [](auto a) { return decltype(a)(int(a > 0) - int(a < 0)); };
template <auto Comparison>
constexpr auto Unless = [](double a, double b) { return !Comparison(a, b); };
constexpr auto Differs = [](double a, double b) { return a < b || a > b; };

// clang-format off
constexpr auto Frequent = std::to_array<ElementwiseRow>({
    {Op::OpFAdd, "add", onFloatsOften<Add>, Derivation::Sum},
    {Op::OpFSub, "subtract", onFloats<Subtract>, Derivation::Difference},
    {Op::OpFMul, "multiply", onFloatsOften<Multiply>, Derivation::Product},
    {Op::OpFDiv, "divide", onFloats<[](double a, double b) { return a / b; }>, Derivation::Quotient},
    {Op::OpFNegate, "negate", onFloats<[](double a) { return -a; }>},

    {Op::OpIAdd, "add", onBitsOften<Add>, Derivation::Sum},
    {Op::OpISub, "subtract", onBitsOften<Subtract>, Derivation::Difference},
    {Op::OpIMul, "multiply", onBitsOften<Multiply>, Derivation::Product},
    {Op::OpSNegate, "negate", onBits<[](Bits a) { return 0 - a; }>},
    {Op::OpUDiv, "divide", onBits<[](Bits a, Bits b) { return b == 0 ? 0 : a / b; }>},
    {Op::OpUMod, "divide", onBits<[](Bits a, Bits b) { return b == 0 ? 0 : a % b; }>},
    {Op::OpSDiv, "divide", onSigned<signedQuotient>},
    {Op::OpSRem, "divide", onSigned<signedRemainder>},
    {Op::OpSMod, "divide", onSigned<signedModulus>},

    {Op::OpShiftLeftLogical, "shift", onBits<[](Bits a, Bits b) { return a << (b & 63); }>, Derivation::ShiftLeft},
    {Op::OpShiftRightLogical, "shift", onBits<[](Bits a, Bits b) { return (a >> (b & 63)); }>, Derivation::ShiftRight},
    {Op::OpShiftRightArithmetic, "shift", onSigned<[](Signed a, Signed b) { return (a >> (b & 63)); }>, Derivation::ShiftRight},
    {Op::OpBitwiseAnd, "combine bits", onBits<And>, Derivation::Mask},
    {Op::OpBitwiseOr, "combine bits", onBits<Or>, Derivation::Merge},
    {Op::OpBitwiseXor, "combine bits", onBits<[](Bits a, Bits b) { return a ^ b; }>, Derivation::Function},
    {Op::OpNot, "invert bits", onBits<Not>},
    {Op::OpBitCount, "count bits", onBits<[](Bits a) { return std::popcount(a); }>},

    {Op::OpLogicalAnd, "combine conditions", onBitsOften<And>},
    {Op::OpLogicalOr, "combine conditions", onBits<Or>},
    {Op::OpLogicalNot, "invert a condition", onBits<Not>},
    {Op::OpLogicalEqual, "compare", onBits<Equal>},
    {Op::OpLogicalNotEqual, "compare", onBits<Unequal>},
    {Op::OpSelect, "select", onBits<[](Bits c, Bits a, Bits b) { return c != 0 ? a : b; }>, Derivation::Select},

    {Op::OpIEqual, "compare", onBits<Equal>},
    {Op::OpINotEqual, "compare", onBits<Unequal>},
    {Op::OpULessThan, "compare", onBitsOften<Less>},
    {Op::OpUGreaterThan, "compare", onBits<Greater>},
    {Op::OpULessThanEqual, "compare", onBits<AtMost>},
    {Op::OpUGreaterThanEqual, "compare", onBits<AtLeast>},
    {Op::OpSLessThan, "compare", onSignedOften<Less>},
    {Op::OpSGreaterThan, "compare", onSigned<Greater>},
    {Op::OpSLessThanEqual, "compare", onSignedOften<AtMost>},
    {Op::OpSGreaterThanEqual, "compare", onSignedOften<AtLeast>},
    {Op::OpFOrdEqual, "compare", onFloats<Equal>},
    {Op::OpFOrdNotEqual, "compare", onFloats<Differs>},
    {Op::OpFOrdLessThan, "compare", onFloats<Less>},
    {Op::OpFOrdGreaterThan, "compare", onFloats<Greater>},
    {Op::OpFOrdLessThanEqual, "compare", onFloats<AtMost>},
    {Op::OpFOrdGreaterThanEqual, "compare", onFloats<AtLeast>},
    {Op::OpFUnordEqual, "compare", onFloats<Unless<Differs>>},
    {Op::OpFUnordNotEqual, "compare", onFloats<Unequal>},
    {Op::OpFUnordLessThan, "compare", onFloats<Unless<AtLeast>>},
    {Op::OpFUnordGreaterThan, "compare", onFloats<Unless<AtMost>>},
    {Op::OpFUnordLessThanEqual, "compare", onFloats<Unless<Greater>>},
    {Op::OpFUnordGreaterThanEqual, "compare", onFloats<Unless<Less>>},
    {Op::OpIsNan, "test", onFloats<[](double a) { return std::isnan(a); }>},
    {Op::OpIsInf, "test", onFloats<[](double a) { return std::isinf(a); }>},

    {Op::OpConvertFToS, "convert", onFloats<Identity>, Derivation::Same},
    {Op::OpConvertFToU, "convert", onFloats<Identity>, Derivation::Same},
    {Op::OpConvertSToF, "convert", onSigned<ToDouble>, Derivation::Same},
    {Op::OpConvertUToF, "convert", onBits<ToDouble>, Derivation::Same},
    {Op::OpFConvert, "convert", onFloats<Identity>, Derivation::Same},
    {Op::OpSConvert, "convert", onSigned<Identity>, Derivation::Narrow},
    {Op::OpUConvert, "convert", onBits<Identity>, Derivation::Narrow},
    {Op::OpConvertUToPtr, "convert", onBits<Identity>},
    {Op::OpConvertPtrToU, "convert", onBits<Identity>},
    {Op::OpBitReverse, "reverse bits", onBits<reversed>},
    {Op::OpBitFieldUExtract, "unpack", onBits<unsignedField>, Derivation::Extract},
    {Op::OpBitFieldSExtract, "unpack", onBits<signedField>, Derivation::Extract},
    {glsl(GLSLstd450Fma), "multiply and add", onFloatsOften<[](double a, double b, double c) { return a * b + c; }>, Derivation::MultiplyAdd},
    {glsl(GLSLstd450UMin), "take a minimum", onBits<Minimum>, Derivation::Function},
    {glsl(GLSLstd450SMin), "take a minimum", onSigned<Minimum>, Derivation::Function},
    {glsl(GLSLstd450UMax), "take a maximum", onBits<Maximum>, Derivation::Function},
    {glsl(GLSLstd450SMax), "take a maximum", onSigned<Maximum>, Derivation::Function},
    {glsl(GLSLstd450UClamp), "clamp", onBits<Clamp>, Derivation::Function},
    {glsl(GLSLstd450SClamp), "clamp", onSigned<Clamp>, Derivation::Function},
    {glsl(GLSLstd450SAbs), "take a magnitude", onSigned<[](Signed a) { return a < 0 ? 0 - Bits(a) : Bits(a); }>, Derivation::Function},
    {glsl(GLSLstd450SSign), "take a sign", onSigned<Sign>, Derivation::Function},
    {glsl(GLSLstd450FindILsb), "find a bit", onBits<[](Bits a) { return a == 0 ? -1 : std::countr_zero(a); }>},
    {glsl(GLSLstd450FindUMsb), "find a bit", onBits<[](Bits a) { return 63 - std::countl_zero(a); }>},
    {glsl(GLSLstd450FindSMsb), "find a bit", onSigned<[](Signed a) { return 63 - std::countl_zero(Bits(a < 0 ? ~a : a)); }>},
});
// clang-format on

const ElementwiseRow& rowFor(Op op)
{
    const auto* const frequent = std::ranges::find(Frequent, op, &ElementwiseRow::op);
    return frequent != Frequent.end()
               ? *frequent
               : *std::ranges::find(floatFunctions(), op, &ElementwiseRow::op);
}

Rows decodeElementwise(Decoder& decoder, const Instruction& instruction)
{
    const Module& module = decoder.module();
    std::array<Rows, 3> operands;
    for (size_t i = 0; i < instruction.operands.size(); ++i)
        operands.at(i) = decoder.rows(instruction.operands[i]);
    if (instruction.op != Op::OpSelect) {
        Scalar result = module.scalarOf(instruction.type);
        result.kind = instruction.op == Op::OpConvertFToS ? Scalar::Signed : result.kind;
        return Elementwise{decoder, decoder.scalarOf(instruction.operands[0])}.into(
            result, instruction.op, operands[0], operands[1], operands[2]);
    }
    const std::vector<Component> parts = module.components(instruction.type, Addressing::Scalars);
    if (std::ranges::count(parts, parts[0].type, &Component::type) == std::ssize(parts))
        return Elementwise{decoder, parts[0].type}(Op::OpSelect, operands[0], operands[1],
                                                   operands[2]);
    Rows result;
    for (size_t i = 0; i < parts.size(); ++i)
        result.push_back(Elementwise{decoder, parts[i].type}(
            Op::OpSelect, operands[0], {operands[1][i]}, {operands[2][i]})[0]);
    return result;
}

} // namespace

Operation& emitElementwise(Decoder& decoder, Handler handler, std::array<Rows, 3> operands)
{
    const size_t count = std::ranges::max(operands, {}, &Rows::size).size();
    for (Rows& operand : operands) {
        if (!operand.empty())
            operand.resize(count, operand.front());
    }
    Rows result = decoder.allocate(Index(count));
    Operation& operation = decoder.emit(handler);
    operation.result = std::move(result);
    operation.operands = std::move(operands);
    return operation;
}

Rows Elementwise::into(Scalar result, Op op, const Rows& a, const Rows& b, const Rows& c) const
{
    const ElementwiseRow& row = rowFor(op);
    const bool onFloatBits = type.kind != Scalar::Float && !decoder.code().setting.integerData
                             && row.derivation >= Derivation::Product
                             && row.derivation <= Derivation::Difference;
    Operation& operation = emitElementwise(decoder, row.handler, {a, b, c});
    operation.operandType = type;
    operation.resultType = result;
    operation.derivation = onFloatBits ? Derivation::Function : row.derivation;
    operation.function = row.function;
    operation.name = row.name;
    return operation.result;
}

Rows Elementwise::reduce(Op op, const Rows& elements) const
{
    Rows result{elements[0]};
    for (const Row element : std::span(elements).subspan(1))
        result = (*this)(op, result, {element});
    return result;
}

void addArithmetic(Opcodes& table)
{
    for (const std::span<const ElementwiseRow> rows :
         {std::span<const ElementwiseRow>(Frequent), floatFunctions()}) {
        for (const ElementwiseRow& row : rows) {
            if (row.op < glsl(GLSLstd450Count))
                table[row.op] = decodeElementwise;
        }
    }
}

} // namespace convscope::spirv

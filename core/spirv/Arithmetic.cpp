// Element-wise opcodes, core and GLSL.std.450: one row of a table each.
//
// Where SPIR-V leaves a result undefined (division by zero, an over-wide shift), the interpreter
// gives a fixed one and goes on.
#include "spirv/Decoder.h"
#include "spirv/Workgroup.h"

#include <fmt/core.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <cmath>

namespace convscope::spirv {
namespace {

using spv::Op;
using Signed = std::int64_t;

/// Runs `Function` on operands that `read` takes from their bits.
template <auto Function, class Read, class Write>
inline void apply(Subgroup& subgroup, const Operation& operation, Read read, Write write)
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
void onBits(Subgroup& subgroup, const Operation& operation)
{
    apply<Function>(
        subgroup, operation, [](Bits bits) { return bits; }, resultWriter(operation));
}

template <auto Function>
void onSigned(Subgroup& subgroup, const Operation& operation)
{
    const auto read = [type = operation.operandType](Bits bits) { return type.signExtended(bits); };
    apply<Function>(subgroup, operation, read, resultWriter(operation));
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
void onFloatsOften(Subgroup& subgroup, const Operation& operation)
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

struct Elementwise {
    std::uint32_t opcode;
    std::string_view name;
    Handler handler;
    Derivation derivation = Derivation::Opaque;
};

constexpr Elementwise core(Op op, std::string_view name, Handler handler,
                           Derivation derivation = Derivation::Opaque)
{
    return {std::uint32_t(op), name, handler, derivation};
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
constexpr std::array CoreTable{
    core(Op::OpFAdd, "add", onFloatsOften<Add>, Derivation::Sum),
    core(Op::OpFSub, "subtract", onFloats<Subtract>, Derivation::Difference),
    core(Op::OpFMul, "multiply", onFloatsOften<Multiply>, Derivation::Product),
    core(Op::OpFDiv, "divide", onFloats<[](double a, double b) { return a / b; }>),
    core(Op::OpFNegate, "negate", onFloats<[](double a) { return -a; }>),
    core(Op::OpFRem, "divide", onFloats<[](double a, double b) { return std::fmod(a, b); }>),
    core(Op::OpFMod, "divide", onFloats<[](double a, double b) { return a - b * std::floor(a / b); }>),

    core(Op::OpIAdd, "add", onBits<Add>, Derivation::Sum),
    core(Op::OpISub, "subtract", onBits<Subtract>, Derivation::Difference),
    core(Op::OpIMul, "multiply", onBits<Multiply>, Derivation::Product),
    core(Op::OpSNegate, "negate", onBits<[](Bits a) { return 0 - a; }>),
    core(Op::OpUDiv, "divide", onBits<[](Bits a, Bits b) { return b == 0 ? 0 : a / b; }>),
    core(Op::OpUMod, "divide", onBits<[](Bits a, Bits b) { return b == 0 ? 0 : a % b; }>),
    core(Op::OpSDiv, "divide", onSigned<signedQuotient>),
    core(Op::OpSRem, "divide", onSigned<signedRemainder>),
    core(Op::OpSMod, "divide", onSigned<signedModulus>),

    core(Op::OpShiftLeftLogical, "shift", onBits<[](Bits a, Bits b) { return a << (b & 63); }>),
    core(Op::OpShiftRightLogical, "shift", onBits<[](Bits a, Bits b) { return (a >> (b & 63)); }>),
    core(Op::OpShiftRightArithmetic, "shift", onSigned<[](Signed a, Signed b) { return (a >> (b & 63)); }>),
    core(Op::OpBitwiseAnd, "combine bits", onBits<And>),
    core(Op::OpBitwiseOr, "combine bits", onBits<Or>),
    core(Op::OpBitwiseXor, "combine bits", onBits<[](Bits a, Bits b) { return a ^ b; }>),
    core(Op::OpNot, "invert bits", onBits<Not>),
    core(Op::OpBitCount, "count bits", onBits<[](Bits a) { return std::popcount(a); }>),

    core(Op::OpLogicalAnd, "combine conditions", onBits<And>),
    core(Op::OpLogicalOr, "combine conditions", onBits<Or>),
    core(Op::OpLogicalNot, "invert a condition", onBits<Not>),
    core(Op::OpLogicalEqual, "compare", onBits<Equal>),
    core(Op::OpLogicalNotEqual, "compare", onBits<Unequal>),
    core(Op::OpSelect, "select", onBits<[](Bits c, Bits a, Bits b) { return c != 0 ? a : b; }>, Derivation::Select),

    core(Op::OpIEqual, "compare", onBits<Equal>),
    core(Op::OpINotEqual, "compare", onBits<Unequal>),
    core(Op::OpULessThan, "compare", onBits<Less>),
    core(Op::OpUGreaterThan, "compare", onBits<Greater>),
    core(Op::OpULessThanEqual, "compare", onBits<AtMost>),
    core(Op::OpUGreaterThanEqual, "compare", onBits<AtLeast>),
    core(Op::OpSLessThan, "compare", onSigned<Less>),
    core(Op::OpSGreaterThan, "compare", onSigned<Greater>),
    core(Op::OpSLessThanEqual, "compare", onSigned<AtMost>),
    core(Op::OpSGreaterThanEqual, "compare", onSigned<AtLeast>),
    core(Op::OpFOrdEqual, "compare", onFloats<Equal>),
    core(Op::OpFOrdNotEqual, "compare", onFloats<Differs>),
    core(Op::OpFOrdLessThan, "compare", onFloats<Less>),
    core(Op::OpFOrdGreaterThan, "compare", onFloats<Greater>),
    core(Op::OpFOrdLessThanEqual, "compare", onFloats<AtMost>),
    core(Op::OpFOrdGreaterThanEqual, "compare", onFloats<AtLeast>),
    core(Op::OpFUnordEqual, "compare", onFloats<Unless<Differs>>),
    core(Op::OpFUnordNotEqual, "compare", onFloats<Unequal>),
    core(Op::OpFUnordLessThan, "compare", onFloats<Unless<AtLeast>>),
    core(Op::OpFUnordGreaterThan, "compare", onFloats<Unless<AtMost>>),
    core(Op::OpFUnordLessThanEqual, "compare", onFloats<Unless<Greater>>),
    core(Op::OpFUnordGreaterThanEqual, "compare", onFloats<Unless<Less>>),
    core(Op::OpIsNan, "test", onFloats<[](double a) { return std::isnan(a); }>),
    core(Op::OpIsInf, "test", onFloats<[](double a) { return std::isinf(a); }>),

    core(Op::OpConvertFToS, "convert", onFloats<Identity>, Derivation::Same),
    core(Op::OpConvertFToU, "convert", onFloats<Identity>, Derivation::Same),
    core(Op::OpConvertSToF, "convert", onSigned<ToDouble>, Derivation::Same),
    core(Op::OpConvertUToF, "convert", onBits<ToDouble>, Derivation::Same),
    core(Op::OpFConvert, "convert", onFloats<Identity>, Derivation::Same),
    core(Op::OpSConvert, "convert", onSigned<Identity>, Derivation::Same),
    core(Op::OpUConvert, "convert", onBits<Identity>, Derivation::Same),
};

constexpr auto GlslTable = std::to_array<Elementwise>({
    {GLSLstd450Fma, "multiply and add", onFloatsOften<[](double a, double b, double c) { return a * b + c; }>, Derivation::MultiplyAdd},
    {GLSLstd450FMin, "take a minimum", onFloats<Minimum>, Derivation::Function},
    {GLSLstd450UMin, "take a minimum", onBits<Minimum>, Derivation::Function},
    {GLSLstd450SMin, "take a minimum", onSigned<Minimum>, Derivation::Function},
    {GLSLstd450FMax, "take a maximum", onFloats<Maximum>, Derivation::Function},
    {GLSLstd450UMax, "take a maximum", onBits<Maximum>, Derivation::Function},
    {GLSLstd450SMax, "take a maximum", onSigned<Maximum>, Derivation::Function},
    {GLSLstd450FClamp, "clamp", onFloats<Clamp>, Derivation::Function},
    {GLSLstd450UClamp, "clamp", onBits<Clamp>, Derivation::Function},
    {GLSLstd450SClamp, "clamp", onSigned<Clamp>, Derivation::Function},
    {GLSLstd450FAbs, "take a magnitude", onFloats<[](double a) { return std::abs(a); }>, Derivation::Function},
    {GLSLstd450SAbs, "take a magnitude", onSigned<[](Signed a) { return a < 0 ? 0 - Bits(a) : Bits(a); }>, Derivation::Function},
    {GLSLstd450FSign, "take a sign", onFloats<Sign>, Derivation::Function},
    {GLSLstd450SSign, "take a sign", onSigned<Sign>, Derivation::Function},
    {GLSLstd450Floor, "round", onFloats<[](double a) { return std::floor(a); }>, Derivation::Function},
    {GLSLstd450Ceil, "round", onFloats<[](double a) { return std::ceil(a); }>, Derivation::Function},
    {GLSLstd450Trunc, "round", onFloats<[](double a) { return std::trunc(a); }>, Derivation::Function},
    {GLSLstd450Round, "round", onFloats<[](double a) { return std::nearbyint(a); }>, Derivation::Function},
    {GLSLstd450RoundEven, "round", onFloats<[](double a) { return std::nearbyint(a); }>, Derivation::Function},
    {GLSLstd450Fract, "take a fraction", onFloats<[](double a) { return a - std::floor(a); }>, Derivation::Function},
    {GLSLstd450Sqrt, "take a root", onFloats<[](double a) { return std::sqrt(a); }>, Derivation::Function},
    {GLSLstd450Exp, "exponentiate", onFloats<[](double a) { return std::exp(a); }>, Derivation::Function},
    {GLSLstd450Log, "take a logarithm", onFloats<[](double a) { return std::log(a); }>, Derivation::Function},
    {GLSLstd450Tanh, "take tanh", onFloats<[](double a) { return std::tanh(a); }>, Derivation::Function},
    {GLSLstd450FMix, "blend", onFloats<[](double a, double b, double t) { return a * (1 - t) + b * t; }>},
});
// clang-format on

const Elementwise* find(std::span<const Elementwise> table, std::uint32_t opcode)
{
    const auto found = std::ranges::find(table, opcode, &Elementwise::opcode);
    return found == table.end() ? nullptr : &*found;
}

Rows emit(Decoder& decoder, const Elementwise& row, Scalar operandType, Scalar resultType,
          std::array<Rows, 3> operands)
{
    // A scalar operand goes with every element of the others.
    const size_t count = std::ranges::max(operands, {}, &Rows::size).size();
    for (Rows& operand : operands) {
        if (!operand.empty())
            operand.resize(count, operand.front());
    }
    Rows result = decoder.allocate(Index(count));
    Operation& operation = decoder.emit(row.handler);
    operation.result = result;
    operation.operands = std::move(operands);
    operation.operandType = operandType;
    operation.resultType = resultType;
    operation.derivation = row.derivation;
    operation.name = row.name;
    return result;
}

} // namespace

Rows emitElementwise(Decoder& decoder, Op op, Scalar type, const std::array<Rows, 3>& operands)
{
    return emit(decoder, *find(CoreTable, std::uint32_t(op)), type, type, operands);
}

bool decodeArithmetic(Decoder& decoder, const Instruction& instruction)
{
    const Module& module = decoder.module();
    std::span<const Id> arguments = instruction.operands;
    const Elementwise* row = find(CoreTable, std::uint32_t(instruction.op));
    if (instruction.op == Op::OpExtInst) {
        const std::string_view set = literalString(module.definition(arguments[0]).operands);
        if (set.starts_with("NonSemantic."))
            return true;
        row = set == "GLSL.std.450" ? find(GlslTable, arguments[1]) : nullptr;
        if (!row)
            refuseUnsupported(fmt::format("instruction {} of {}", arguments[1], set),
                              decoder.line());
        arguments = arguments.subspan(2);
    }
    if (!row)
        return false;

    const bool selects = instruction.op == Op::OpSelect;
    if (selects && module.definition(instruction.type).op == Op::OpTypeStruct)
        refuseUnsupported("OpSelect between structures", decoder.line());
    std::array<Rows, 3> operands;
    for (size_t i = 0; i < arguments.size(); ++i)
        operands.at(i) = decoder.rows(arguments[i]);
    Scalar resultType = module.scalarOf(instruction.type);
    if (instruction.op == Op::OpConvertFToS)
        resultType.kind = Scalar::Signed;
    const Scalar operandType = decoder.scalarOf(arguments[selects ? 1 : 0]);
    decoder.define(instruction.result, emit(decoder, *row, operandType, resultType, operands));
    return true;
}

} // namespace convscope::spirv

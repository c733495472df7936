// The functions of GLSL.std.450 on floats. Each is worked out in double and rounded once, which is
// within the precision that Vulkan asks for.
#include "spirv/interpreter/Mathematics.h"

#include "spirv/interpreter/Memory.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <cmath>
#include <numbers>

namespace convscope::spirv {
namespace {

using spv::Op;
using Real = double;

void runFunction(Subgroup& subgroup, const Operation& operation)
{
    for (size_t i = 0; i < operation.result.size(); ++i) {
        forLanes(subgroup.active(), [&](int lane) {
            std::array<double, 3> values{};
            for (size_t j = 0; j < values.size() && !operation.operands[j].empty(); ++j)
                values[j] =
                    valueOf(subgroup.bits(operation.operands[j][i])[lane], operation.operandType);
            subgroup.bits(operation.result[i])[lane] =
                bitsOf(operation.function(values[0], values[1], values[2]), operation.resultType);
        });
    }
    if (subgroup.isTracing())
        traceElementwise(subgroup, operation);
}

constexpr ElementwiseRow function(Op op, std::string_view name, Real (*apply)(Real, Real, Real))
{
    return {op, name, runFunction, Derivation::Function, apply};
}

template <Real (*Function)(Real)>
constexpr ElementwiseRow unary(GLSLstd450 number, std::string_view name)
{
    return function(glsl(number), name, [](Real a, Real, Real) { return Function(a); });
}

template <Real (*Function)(Real, Real)>
constexpr ElementwiseRow binary(GLSLstd450 number, std::string_view name)
{
    return function(glsl(number), name, [](Real a, Real b, Real) { return Function(a, b); });
}

Real clamped(Real x, Real low, Real high)
{
    return std::fmin(std::fmax(x, low), high);
}

Real smoothStep(Real low, Real high, Real x)
{
    const Real t = clamped((x - low) / (high - low), 0, 1);
    return t * t * (3 - 2 * t);
}

Real exponentOf(Real a)
{
    return a == 0 || !std::isfinite(a) ? 0 : std::logb(a) + 1;
}

Real timesPowerOfTwo(Real a, Real exponent)
{
    return std::ldexp(a, int(clamped(exponent, -4096, 4096)));
}

Real quantised(Real a, Real /*unused*/, Real /*unused*/)
{
    constexpr Scalar Half{Scalar::Float, 16};
    return std::abs(a) < 0x1p-14 ? std::copysign(0, a) : valueOf(bitsOf(a, Half), Half);
}

/// These stand for no opcode; they are halves of those that have two results.
constexpr Op Exponent = glsl(GLSLstd450Count);
constexpr Op Significand = glsl(GLSLstd450Count + 1);
constexpr Op Scale = glsl(GLSLstd450Count + 2);

// clang-format off
constexpr std::array Functions{
    binary<std::fmin>(GLSLstd450FMin, "take a minimum"),
    binary<std::fmin>(GLSLstd450NMin, "take a minimum"),
    binary<std::fmax>(GLSLstd450FMax, "take a maximum"),
    binary<std::fmax>(GLSLstd450NMax, "take a maximum"),
    function(glsl(GLSLstd450FClamp), "clamp", clamped),
    function(glsl(GLSLstd450NClamp), "clamp", clamped),
    unary<std::fabs>(GLSLstd450FAbs, "take a magnitude"),
    function(glsl(GLSLstd450FSign), "take a sign", [](Real a, Real, Real) { return Real(int(a > 0) - int(a < 0)); }),
    unary<std::floor>(GLSLstd450Floor, "round"),
    unary<std::ceil>(GLSLstd450Ceil, "round"),
    unary<std::trunc>(GLSLstd450Trunc, "round"),
    unary<std::nearbyint>(GLSLstd450Round, "round"),
    unary<std::nearbyint>(GLSLstd450RoundEven, "round"),
    function(Op::OpQuantizeToF16, "round", quantised),
    function(glsl(GLSLstd450Fract), "take a fraction", [](Real a, Real, Real) { return a - std::floor(a); }),
    unary<std::sqrt>(GLSLstd450Sqrt, "take a root"),
    function(glsl(GLSLstd450InverseSqrt), "take a root", [](Real a, Real, Real) { return 1 / std::sqrt(a); }),
    binary<std::pow>(GLSLstd450Pow, "raise to a power"),
    unary<std::exp>(GLSLstd450Exp, "exponentiate"),
    unary<std::exp2>(GLSLstd450Exp2, "exponentiate"),
    unary<std::log>(GLSLstd450Log, "take a logarithm"),
    unary<std::log2>(GLSLstd450Log2, "take a logarithm"),
    function(glsl(GLSLstd450Radians), "convert an angle", [](Real a, Real, Real) { return a * std::numbers::pi / 180; }),
    function(glsl(GLSLstd450Degrees), "convert an angle", [](Real a, Real, Real) { return a * 180 / std::numbers::pi; }),
    unary<std::sin>(GLSLstd450Sin, "take sin"),
    unary<std::cos>(GLSLstd450Cos, "take cos"),
    unary<std::tan>(GLSLstd450Tan, "take tan"),
    unary<std::asin>(GLSLstd450Asin, "take asin"),
    unary<std::acos>(GLSLstd450Acos, "take acos"),
    unary<std::atan>(GLSLstd450Atan, "take atan"),
    binary<std::atan2>(GLSLstd450Atan2, "take atan"),
    unary<std::sinh>(GLSLstd450Sinh, "take sinh"),
    unary<std::cosh>(GLSLstd450Cosh, "take cosh"),
    unary<std::tanh>(GLSLstd450Tanh, "take tanh"),
    unary<std::asinh>(GLSLstd450Asinh, "take asinh"),
    unary<std::acosh>(GLSLstd450Acosh, "take acosh"),
    unary<std::atanh>(GLSLstd450Atanh, "take atanh"),
    function(glsl(GLSLstd450FMix), "blend", [](Real a, Real b, Real t) { return a * (1 - t) + b * t; }),
    function(glsl(GLSLstd450Step), "compare", [](Real edge, Real x, Real) { return x < edge ? 0.0 : 1.0; }),
    function(glsl(GLSLstd450SmoothStep), "blend", smoothStep),
    function(Op::OpFRem, "divide", [](Real a, Real b, Real) { return std::fmod(a, b); }),
    function(Op::OpFMod, "divide", [](Real a, Real b, Real) { return a - b * std::floor(a / b); }),
    function(Exponent, "take an exponent", [](Real a, Real, Real) { return exponentOf(a); }),
    function(Significand, "take a significand", [](Real a, Real, Real) { return timesPowerOfTwo(a, -exponentOf(a)); }),
    function(Scale, "scale", [](Real a, Real b, Real) { return timesPowerOfTwo(a, b); }),
};
// clang-format on

/// Both results together, or the first alone, with the second stored through a pointer.
Rows twoResults(Decoder& decoder, const Instruction& instruction, const Rows& first,
                const Rows& second)
{
    if (instruction.operands.size() == 1)
        return joined(first, second);
    emitStore(decoder, decoder.address(instruction.operands[1]), second);
    return first;
}

Rows decodeModf(Decoder& decoder, const Instruction& instruction)
{
    const Elementwise f{decoder, decoder.scalarOf(instruction.operands[0])};
    const Rows& value = decoder.rows(instruction.operands[0]);
    const Rows whole = f(glsl(GLSLstd450Trunc), value);
    return twoResults(decoder, instruction, f(Op::OpFSub, value, whole), whole);
}

Rows decodeFrexp(Decoder& decoder, const Instruction& instruction)
{
    const Module& module = decoder.module();
    const Elementwise f{decoder, decoder.scalarOf(instruction.operands[0])};
    const Rows& value = decoder.rows(instruction.operands[0]);
    const Id second = instruction.operands.size() == 1
                          ? module.memberType(instruction.type, 1)
                          : module.pointee(decoder.typeOf(instruction.operands[1]));
    const Rows exponent = f.into({Scalar::Signed, module.scalarOf(second).width}, Exponent, value);
    return twoResults(decoder, instruction, f(Significand, value), exponent);
}

Rows decodeLdexp(Decoder& decoder, const Instruction& instruction)
{
    const Elementwise f{decoder, decoder.scalarOf(instruction.operands[0])};
    const Rows exponent = Elementwise{decoder, decoder.scalarOf(instruction.operands[1])}.into(
        f.type, Op::OpConvertSToF, decoder.rows(instruction.operands[1]));
    return f(Scale, decoder.rows(instruction.operands[0]), exponent);
}

} // namespace

std::span<const ElementwiseRow> floatFunctions()
{
    return Functions;
}

void addMathematics(Opcodes& table)
{
    table.insert({{glsl(GLSLstd450Modf), decodeModf},
                  {glsl(GLSLstd450ModfStruct), decodeModf},
                  {glsl(GLSLstd450Frexp), decodeFrexp},
                  {glsl(GLSLstd450FrexpStruct), decodeFrexp},
                  {glsl(GLSLstd450Ldexp), decodeLdexp}});
}

} // namespace convscope::spirv

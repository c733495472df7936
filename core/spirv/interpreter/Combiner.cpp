#include "spirv/interpreter/Combiner.h"

#include "spirv/interpreter/Workgroup.h"

#include <cmath>

namespace convscope::spirv {
namespace {

using spv::Op;

constexpr double Infinity = INFINITY;
constexpr double EveryBit = NAN;

template <class Operator>
Bits onIntegers(Bits a, Bits b, Scalar type)
{
    return Operator()(a, b) & type.mask();
}

template <class Operator>
Bits onReals(Bits a, Bits b, Scalar type)
{
    return bitsOf(Operator()(valueOf(a, type), valueOf(b, type)), type);
}

/// A NaN loses to any number.
template <class Order>
Bits extreme(Bits a, Bits b, Scalar type)
{
    if (type.kind == Scalar::Float)
        return std::isnan(valueOf(a, type)) || Order()(valueOf(b, type), valueOf(a, type)) ? b : a;
    return (type.kind == Scalar::Signed ? Order()(type.signExtended(b), type.signExtended(a))
                                        : Order()(b, a))
               ? b
               : a;
}

// clang-format off
constexpr auto Combiners = std::to_array<Combiner>({
    {"add", Op::OpAtomicIAdd, Op::OpGroupNonUniformIAdd, Scalar::Signed, onIntegers<std::plus<>>, 0, Derivation::Sum},
    {"add", Op::OpAtomicFAddEXT, Op::OpGroupNonUniformFAdd, Scalar::Float, onReals<std::plus<>>, 0, Derivation::Sum},
    {"add", Op::OpAtomicIIncrement, Op::OpNop, Scalar::Signed, onIntegers<std::plus<>>, 0, Derivation::Sum},
    {"subtract", Op::OpAtomicISub, Op::OpNop, Scalar::Signed, onIntegers<std::minus<>>, 0, Derivation::Difference},
    {"subtract", Op::OpAtomicIDecrement, Op::OpNop, Scalar::Signed, onIntegers<std::minus<>>, 0, Derivation::Difference},
    {"multiply", Op::OpNop, Op::OpGroupNonUniformIMul, Scalar::Signed, onIntegers<std::multiplies<>>, 1, Derivation::Opaque},
    {"multiply", Op::OpNop, Op::OpGroupNonUniformFMul, Scalar::Float, onReals<std::multiplies<>>, 1, Derivation::Opaque},
    {"take a minimum", Op::OpAtomicSMin, Op::OpGroupNonUniformSMin, Scalar::Signed, extreme<std::less<>>, Infinity, Derivation::Function},
    {"take a minimum", Op::OpAtomicUMin, Op::OpGroupNonUniformUMin, Scalar::Unsigned, extreme<std::less<>>, Infinity, Derivation::Function},
    {"take a minimum", Op::OpAtomicFMinEXT, Op::OpGroupNonUniformFMin, Scalar::Float, extreme<std::less<>>, Infinity, Derivation::Function},
    {"take a maximum", Op::OpAtomicSMax, Op::OpGroupNonUniformSMax, Scalar::Signed, extreme<std::greater<>>, -Infinity, Derivation::Function},
    {"take a maximum", Op::OpAtomicUMax, Op::OpGroupNonUniformUMax, Scalar::Unsigned, extreme<std::greater<>>, 0, Derivation::Function},
    {"take a maximum", Op::OpAtomicFMaxEXT, Op::OpGroupNonUniformFMax, Scalar::Float, extreme<std::greater<>>, -Infinity, Derivation::Function},
    {"combine bits", Op::OpAtomicAnd, Op::OpGroupNonUniformBitwiseAnd, Scalar::Unsigned, onIntegers<std::bit_and<>>, EveryBit, Derivation::Function},
    {"combine bits", Op::OpAtomicOr, Op::OpGroupNonUniformBitwiseOr, Scalar::Unsigned, onIntegers<std::bit_or<>>, 0, Derivation::Function},
    {"combine bits", Op::OpAtomicXor, Op::OpGroupNonUniformBitwiseXor, Scalar::Unsigned, onIntegers<std::bit_xor<>>, 0, Derivation::Function},
    {"combine conditions", Op::OpNop, Op::OpGroupNonUniformLogicalAnd, Scalar::Bool, onIntegers<std::bit_and<>>, EveryBit, Derivation::Opaque},
    {"combine conditions", Op::OpNop, Op::OpGroupNonUniformLogicalOr, Scalar::Bool, onIntegers<std::bit_or<>>, 0, Derivation::Opaque},
    {"combine conditions", Op::OpNop, Op::OpGroupNonUniformLogicalXor, Scalar::Bool, onIntegers<std::bit_xor<>>, 0, Derivation::Opaque},
});
// clang-format on

} // namespace

Fields::Word Combiner::combine(Subgroup& subgroup, int lane, Scalar type, const Fields::Word& first,
                               const Fields::Word& second) const
{
    type.kind = kind;
    const Bits bits = apply(first.bits, second.bits, type);
    if (first.tag == PlainTag && second.tag == PlainTag)
        return {bits};
    if (!subgroup.hasLineage())
        return {bits, ZeroTag};
    const std::array<Cell, 3> cells{{{valueOf(first.bits, type), first.tag},
                                     {valueOf(second.bits, type), second.tag},
                                     {0, PlainTag}}};
    return {bits,
            derive(subgroup.group->lineage(), derivation, cells, subgroup.firstLane() + lane)};
}

std::span<const Combiner> combiners()
{
    return Combiners;
}

} // namespace convscope::spirv

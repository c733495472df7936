// Opcodes that work across the elements of vectors and matrices, built from element-wise ones.
// A matrix's rows in the register file are in column-major order.
#include "spirv/interpreter/Decoder.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace convscope::spirv {
namespace {

using spv::Op;

/// An instruction's operands, and arithmetic in their type.
struct Operands {
    Elementwise f;
    Rows a;
    Rows b;
    Rows c;
    /// The number of the first one's elements or, for a matrix, columns.
    size_t length;
};

/// A (height x depth) times B (depth x width), one outer product at a time.
Rows multiplyMatrices(const Elementwise& f, const Rows& a, const Rows& b, size_t depth)
{
    const size_t height = a.size() / depth;
    const size_t width = b.size() / depth;
    Rows sum;
    for (size_t k = 0; k < depth; ++k) {
        Rows left;
        Rows right;
        for (size_t i = 0; i < height * width; ++i) {
            left.push_back(a[k * height + i % height]);
            right.push_back(b[i / height * depth + k]);
        }
        const Rows product = f(Op::OpFMul, left, right);
        sum = k == 0 ? product : f(Op::OpFAdd, sum, product);
    }
    return sum;
}

Rows dot(const Elementwise& f, const Rows& a, const Rows& b)
{
    return multiplyMatrices(f, a, b, a.size());
}

Rows lengthOf(const Elementwise& f, const Rows& a)
{
    return f(glsl(GLSLstd450Sqrt), dot(f, a, a));
}

Rows transposed(const Operands& x)
{
    Rows result;
    for (size_t i = 0; i < x.a.size(); ++i)
        result.push_back(x.a[i % x.length * (x.a.size() / x.length) + i / x.length]);
    return result;
}

Rows crossed(const Operands& x)
{
    const auto turned = [](const Rows& v, size_t by) {
        return Rows{v[by], v[(by + 1) % 3], v[(by + 2) % 3]};
    };
    const Rows forwards = x.f(Op::OpFMul, turned(x.a, 1), turned(x.b, 2));
    return x.f(Op::OpFSub, forwards, x.f(Op::OpFMul, turned(x.a, 2), turned(x.b, 1)));
}

Rows determinant(const Elementwise& f, const Rows& matrix, size_t size);

// NOLINTBEGIN(misc-no-recursion): a matrix has at most four columns
Rows cofactor(const Elementwise& f, const Rows& matrix, size_t size, size_t element)
{
    Rows minor;
    for (size_t i = 0; i < matrix.size(); ++i) {
        if (i / size != element / size && i % size != element % size)
            minor.push_back(matrix[i]);
    }
    const Rows value = determinant(f, minor, size - 1);
    return (element / size + element % size) % 2 == 0 ? value : f(Op::OpFNegate, value);
}

Rows determinant(const Elementwise& f, const Rows& matrix, size_t size)
{
    Rows cofactors;
    for (size_t i = 0; size > 1 && i < size; ++i)
        cofactors.push_back(cofactor(f, matrix, size, i)[0]);
    return size == 1 ? matrix : dot(f, {matrix.begin(), matrix.begin() + Index(size)}, cofactors);
}
// NOLINTEND(misc-no-recursion)

Rows inverted(const Operands& x)
{
    Rows adjugate;
    for (size_t i = 0; i < x.a.size(); ++i)
        adjugate.push_back(cofactor(x.f, x.a, x.length, i % x.length * x.length + i / x.length)[0]);
    return x.f(Op::OpFDiv, adjugate, determinant(x.f, x.a, x.length));
}

Rows isNegative(const Elementwise& f, const Rows& value)
{
    return f.into({}, Op::OpFOrdLessThan, value, f.number(0));
}

Rows facing(const Operands& x)
{
    const Rows forwards = isNegative(x.f, dot(x.f, x.c, x.b));
    return x.f(Op::OpSelect, forwards, x.a, x.f(Op::OpFNegate, x.a));
}

Rows reflected(const Operands& x)
{
    const Rows twice = x.f(Op::OpFMul, dot(x.f, x.b, x.a), x.f.number(2));
    return x.f(Op::OpFSub, x.a, x.f(Op::OpFMul, twice, x.b));
}

Rows refracted(const Operands& x)
{
    const auto& [f, incident, normal, ratio, length] = x;
    const auto oneLess = [&x](const Rows& a, const Rows& b) {
        return x.f(Op::OpFSub, x.f.number(1), x.f(Op::OpFMul, a, b));
    };
    const Rows cosine = dot(f, normal, incident);
    const Rows sineSquared = oneLess(cosine, cosine);
    const Rows k = oneLess(f(Op::OpFMul, ratio, ratio), sineSquared);
    const Rows along = f(glsl(GLSLstd450Fma), ratio, cosine, f(glsl(GLSLstd450Sqrt), k));
    const Rows scaled = f(Op::OpFMul, ratio, incident);
    const Rows bent = f(Op::OpFSub, scaled, f(Op::OpFMul, along, normal));
    return f(Op::OpSelect, isNegative(f, k), f.number(0), bent);
}

Rows scaled(const Operands& x)
{
    return x.f(Op::OpFMul, x.a, x.b);
}

Rows multiplied(const Operands& x)
{
    return multiplyMatrices(x.f, x.a, x.b, x.length);
}

// clang-format off
constexpr auto Builders = std::to_array<std::pair<Op, Rows (*)(const Operands&)>>({
    {Op::OpVectorTimesScalar, scaled},
    {Op::OpMatrixTimesScalar, scaled},
    {Op::OpDot, multiplied},
    {Op::OpVectorTimesMatrix, multiplied},
    {Op::OpMatrixTimesVector, multiplied},
    {Op::OpMatrixTimesMatrix, multiplied},
    {Op::OpOuterProduct, [](const Operands& x) { return multiplyMatrices(x.f, x.a, x.b, 1); }},
    {Op::OpTranspose, transposed},
    {Op::OpAny, [](const Operands& x) { return x.f.reduce(Op::OpLogicalOr, x.a); }},
    {Op::OpAll, [](const Operands& x) { return x.f.reduce(Op::OpLogicalAnd, x.a); }},
    {glsl(GLSLstd450Length), [](const Operands& x) { return lengthOf(x.f, x.a); }},
    {glsl(GLSLstd450Distance), [](const Operands& x) { return lengthOf(x.f, x.f(Op::OpFSub, x.a, x.b)); }},
    {glsl(GLSLstd450Normalize), [](const Operands& x) { return x.f(Op::OpFDiv, x.a, lengthOf(x.f, x.a)); }},
    {glsl(GLSLstd450Cross), crossed},
    {glsl(GLSLstd450FaceForward), facing},
    {glsl(GLSLstd450Reflect), reflected},
    {glsl(GLSLstd450Refract), refracted},
    {glsl(GLSLstd450Determinant), [](const Operands& x) { return determinant(x.f, x.a, x.length); }},
    {glsl(GLSLstd450MatrixInverse), inverted},
});
// clang-format on

} // namespace

void addLinearAlgebra(Opcodes& table)
{
    for (const auto& [op, builder] : Builders) {
        table[op] = [build = builder](Decoder& decoder, const Instruction& instruction) {
            const auto& ids = instruction.operands;
            const Elementwise f{decoder, decoder.scalarOf(ids[0])};
            const auto operand = [&](size_t i) {
                if (i >= ids.size())
                    return Rows();
                // Only a refraction's ratio may have another width.
                const Elementwise own{decoder, decoder.scalarOf(ids[i])};
                return own.type == f.type ? decoder.rows(ids[i])
                                          : own.into(f.type, Op::OpFConvert, decoder.rows(ids[i]));
            };
            return build({f, operand(0), operand(1), operand(2),
                          size_t(decoder.module().length(decoder.typeOf(ids[0])))});
        };
    }
}

} // namespace convscope::spirv

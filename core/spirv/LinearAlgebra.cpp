// Opcodes that work across the elements of vectors and matrices, built from element-wise ones.
// A matrix's rows in the register file are in column-major order.
#include "spirv/Decoder.h"

namespace convscope::spirv {
namespace {

using spv::Op;

/// A (height x depth) times B (depth x width), one outer product at a time.
Rows multiplyMatrices(Decoder& decoder, Scalar type, const Rows& a, const Rows& b, size_t depth)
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
        const Rows product = emitElementwise(decoder, Op::OpFMul, type, {left, right});
        sum = k == 0 ? product : emitElementwise(decoder, Op::OpFAdd, type, {sum, product});
    }
    return sum;
}

Rows transposed(const Rows& matrix, size_t columns)
{
    Rows result;
    for (size_t i = 0; i < matrix.size(); ++i)
        result.push_back(matrix[i % columns * (matrix.size() / columns) + i / columns]);
    return result;
}

Rows reduced(Decoder& decoder, Op op, const Rows& conditions)
{
    Rows result{conditions[0]};
    for (size_t i = 1; i < conditions.size(); ++i)
        result = emitElementwise(decoder, op, {}, {result, Rows{conditions[i]}});
    return result;
}

} // namespace

bool decodeLinearAlgebra(Decoder& decoder, const Instruction& instruction)
{
    const auto operand = [&](size_t i) { return decoder.rows(instruction.operands[i]); };
    const auto type = [&] { return decoder.module().scalarOf(instruction.type); };
    // The number of a vector's elements or of a matrix's columns.
    const auto firstLength = [&] {
        return size_t(decoder.module().length(decoder.typeOf(instruction.operands[0])));
    };
    Rows result;
    switch (instruction.op) {
    case Op::OpVectorTimesScalar:
    case Op::OpMatrixTimesScalar:
        result = emitElementwise(decoder, Op::OpFMul, type(), {operand(0), operand(1)});
        break;
    case Op::OpDot:
    case Op::OpVectorTimesMatrix:
    case Op::OpMatrixTimesVector:
    case Op::OpMatrixTimesMatrix:
        result = multiplyMatrices(decoder, type(), operand(0), operand(1), firstLength());
        break;
    case Op::OpOuterProduct:
        result = multiplyMatrices(decoder, type(), operand(0), operand(1), 1);
        break;
    case Op::OpTranspose:
        result = transposed(operand(0), firstLength());
        break;
    case Op::OpAny:
        result = reduced(decoder, Op::OpLogicalOr, operand(0));
        break;
    case Op::OpAll:
        result = reduced(decoder, Op::OpLogicalAnd, operand(0));
        break;
    default:
        return false;
    }
    decoder.define(instruction.result, std::move(result));
    return true;
}

} // namespace convscope::spirv

// The nodes that exporters and quantisers leave between a constant and its convolution.
#include "io/onnx/Graph.h"
#include "tensor/InputError.h"

#include <cmath>
#include <numeric>

namespace convscope {
namespace {

using onnx::NodeProto;

Index integerOf(const NodeProto& node, std::string_view name, Index usual)
{
    const onnx::AttributeProto* const attribute = attributeOf(node, name);
    return attribute ? attribute->i() : usual;
}

const Tensor& operandAt(const OnnxOperands& operands, size_t place)
{
    if (place >= operands.size() || !operands[place])
        refuse("its node lacks input {}", place);
    return *operands[place];
}

template <class Compute>
Tensor eachElement(DType type, const Tensor& tensor, Compute compute)
{
    return Tensor::generated(type, tensor.shape(), [&](Index first, std::span<double> values) {
        tensor.read(first, values);
        for (size_t i = 0; i < values.size(); ++i)
            values[i] = compute(first + Index(i), values[i]);
    });
}

double saturated(DType type, double value)
{
    return std::isnan(value) ? 0 : std::clamp(value, traits(type).lowest, traits(type).highest);
}

/// The scale and the zero point of each element: one for all, for each slice or for each block.
class Scaling {
public:
    Scaling(const NodeProto& node, const OnnxOperands& operands)
        : m_scales(operandAt(operands, 1))
        , m_zeroPoints(operands.size() > 2 ? operands[2] : std::nullopt)
        , m_block(integerOf(node, "block_size", 0))
    {
        if (m_zeroPoints && m_zeroPoints->size() != m_scales.size())
            refuse("it has {} scales, but {} zero points", m_scales.size(), m_zeroPoints->size());
        if (m_scales.size() == 1)
            return;
        const Shape& shape = operandAt(operands, 0).shape();
        const Index given = integerOf(node, "axis", 1);
        const Index axis = given < 0 ? given + std::ssize(shape) : given;
        if (axis < 0 || axis >= std::ssize(shape))
            refuse("its scales are for axis {}, but it is {}", given, shapeText(shape));
        m_slices = shape[size_t(axis)];
        m_inner = elementCount({shape.begin() + axis + 1, shape.end()});
        m_block = std::min(m_block, m_slices);
        const Index needed =
            m_block > 0 ? elementCount(shape) / m_slices * ceilDivide(m_slices, m_block) : m_slices;
        if (m_scales.size() != needed)
            refuse("it has {} scales, but axis {} of {} needs {}", m_scales.size(), axis,
                   shapeText(shape), needed);
    }

    DType realType() const { return m_scales.type(); }
    DType integerType() const { return m_zeroPoints ? m_zeroPoints->type() : DType::U8; }
    double scale(Index element) const { return m_scales.at(placeOf(element)); }
    double zeroPoint(Index element) const
    {
        return m_zeroPoints ? m_zeroPoints->at(placeOf(element)) : 0;
    }

private:
    Index placeOf(Index element) const
    {
        const Index slice = element / m_inner % m_slices;
        if (m_block <= 0 || m_scales.size() == 1)
            return slice;
        const Index outer = element / m_inner / m_slices;
        return (outer * ceilDivide(m_slices, m_block) + slice / m_block) * m_inner
               + element % m_inner;
    }

    Tensor m_scales;
    std::optional<Tensor> m_zeroPoints;
    Index m_block;
    Index m_slices = 1;
    Index m_inner = 1;
};

DType outputTypeOf(const NodeProto& node, DType usual)
{
    const Index code = integerOf(node, "output_dtype", 0);
    return code == 0 ? usual : typeOfOnnx(int(code));
}

Tensor foldIdentity(const NodeProto&, const OnnxOperands& operands)
{
    return operandAt(operands, 0);
}

Tensor castTo(DType type, const Tensor& tensor)
{
    const bool truncates = isFloat(tensor.type()) && !isFloat(type);
    return eachElement(type, tensor, [&](Index, double value) {
        return truncates ? saturated(type, std::trunc(value)) : value;
    });
}

Tensor foldCast(const NodeProto& node, const OnnxOperands& operands)
{
    const auto code = int(integerOf(node, "to", 0));
    if (code == onnx::TensorProto::BOOL)
        return eachElement(DType::U8, operandAt(operands, 0),
                           [](Index, double value) { return value != 0 ? 1.0 : 0.0; });
    return castTo(typeOfOnnx(code), operandAt(operands, 0));
}

Tensor foldCastLike(const NodeProto&, const OnnxOperands& operands)
{
    return castTo(operandAt(operands, 1).type(), operandAt(operands, 0));
}

Tensor foldDequantize(const NodeProto& node, const OnnxOperands& operands)
{
    const Scaling scaling(node, operands);
    return eachElement(outputTypeOf(node, scaling.realType()), operandAt(operands, 0),
                       [&](Index element, double value) {
                           return (value - scaling.zeroPoint(element)) * scaling.scale(element);
                       });
}

Tensor foldQuantize(const NodeProto& node, const OnnxOperands& operands)
{
    const Scaling scaling(node, operands);
    const DType type = outputTypeOf(node, scaling.integerType());
    // We hold uint16 as int32, to which nothing is quantised.
    const DType range = type == DType::I32 ? DType::I16 : type;
    const double shift = type == DType::I32 ? -traits(range).lowest : 0;
    return eachElement(type, operandAt(operands, 0), [&](Index element, double value) {
        const double steps = roundedTo(scaling.realType(), value / scaling.scale(element));
        return saturated(range, std::nearbyint(steps) + scaling.zeroPoint(element) - shift) + shift;
    });
}

Tensor foldTranspose(const NodeProto& node, const OnnxOperands& operands)
{
    const Tensor& tensor = operandAt(operands, 0);
    Shape axes(tensor.shape().size());
    std::iota(axes.rbegin(), axes.rend(), 0);
    const onnx::AttributeProto* const given = attributeOf(node, "perm");
    const Shape order = given ? Shape(given->ints().begin(), given->ints().end()) : axes;
    if (!std::ranges::is_permutation(order, axes))
        refuse("its perm is {}, but it has {} axes", listText(order), axes.size());
    Shape shape;
    Shape strides;
    for (const Index axis : order) {
        shape.push_back(tensor.shape()[size_t(axis)]);
        strides.push_back(elementCount({tensor.shape().begin() + axis + 1, tensor.shape().end()}));
    }
    return tensor.viewed(Layout(shape, strides, 0)).rowMajor();
}

constexpr auto Foldings = std::to_array<Named<Folding>>({{"Identity", foldIdentity},
                                                         {"Cast", foldCast},
                                                         {"CastLike", foldCastLike},
                                                         {"DequantizeLinear", foldDequantize},
                                                         {"QuantizeLinear", foldQuantize},
                                                         {"Transpose", foldTranspose}});

} // namespace

Folding foldingOf(const NodeProto& node)
{
    constexpr int MostOperands = 3;
    const auto* const found = std::ranges::find(Foldings, node.op_type(), &Named<Folding>::name);
    return found == Foldings.end() || node.input_size() > MostOperands ? nullptr : found->value;
}

} // namespace convscope

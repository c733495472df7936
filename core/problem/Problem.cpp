#include "problem/Problem.h"

#include <algorithm>

namespace convscope {
namespace {

void append(Shape& shape, const Extents& extents, size_t rank)
{
    shape.insert(shape.end(), extents.end() - std::ptrdiff_t(rank), extents.end());
}

} // namespace

Index Problem::outputSize(const Axis& axis) const
{
    const Index pads = axis.padBefore + axis.padAfter;
    if (op == Op::ConvTranspose)
        return (axis.input - 1) * axis.stride + axis.extent() - pads;
    return (axis.input + pads - axis.extent()) / axis.stride + 1;
}

void Problem::setOutputSize(Axis& axis, Index size) const
{
    if (op == Op::ConvTranspose)
        axis.padAfter = (axis.input - 1) * axis.stride + axis.extent() - axis.padBefore - size;
    else
        axis.padAfter = (size - 1) * axis.stride + axis.extent() - axis.padBefore - axis.input;
}

Extents Problem::inputExtents() const
{
    return {axes[0].input, axes[1].input, axes[2].input};
}

Extents Problem::kernelExtents() const
{
    return {axes[0].kernel, axes[1].kernel, axes[2].kernel};
}

Extents Problem::outputExtents() const
{
    return {outputSize(axes[0]), outputSize(axes[1]), outputSize(axes[2])};
}

Shape Problem::inputShape() const
{
    Shape shape{batch, channels};
    append(shape, inputExtents(), rank);
    return shape;
}

Shape Problem::weightsShape() const
{
    if (op != Op::Local) {
        Shape shape =
            op == Op::Conv ? Shape{filters, groupChannels()} : Shape{channels, groupFilters()};
        append(shape, kernelExtents(), rank);
        return shape;
    }
    Shape shape = groups > 1 ? Shape{groups} : Shape{};
    append(shape, outputExtents(), rank);
    shape.push_back(groupChannels());
    append(shape, kernelExtents(), rank);
    shape.push_back(groupFilters());
    return shape;
}

Shape Problem::outputShape() const
{
    Shape shape{batch, filters};
    append(shape, outputExtents(), rank);
    return shape;
}

double Problem::multiplyAdds() const
{
    const Index positions = volume(op == Op::ConvTranspose ? inputExtents() : outputExtents());
    return double(batch * filters) * double(positions) * double(termCount());
}

Shape alongAxes(const Problem& problem, Index Axis::*member)
{
    Shape values;
    for (const Axis& axis : problem.usedAxes())
        values.push_back(axis.*member);
    return values;
}

Shape padsOf(const Problem& problem)
{
    Shape pads = alongAxes(problem, &Axis::padBefore);
    std::ranges::copy(alongAxes(problem, &Axis::padAfter), std::back_inserter(pads));
    return pads;
}

std::string axisLetters(std::string_view leading, size_t rank)
{
    return std::string(leading).append(std::string_view("DHW").substr(SpatialAxes - rank));
}

} // namespace convscope

#include "problem/Backward.h"

#include "tensor/InputError.h"

#include <utility>

namespace convscope {
namespace {

/// For each Gradient, in the order of Role.
constexpr std::array<std::array<std::string_view, 4>, 3> TensorNames{
    {{"x", "w", "b", "y"}, {"dy", "w", "b", "dx"}, {"x", "dy", "b", "dw"}}};

/// Each of the two relabellings is its own inverse.
Problem relabelled(const Problem& from, Gradient gradient)
{
    Problem to = from;
    if (gradient == Gradient::Data) {
        to.op = from.op == Op::Conv ? Op::ConvTranspose : Op::Conv;
        std::swap(to.channels, to.filters);
    } else {
        to.batch = from.groupChannels();
        to.channels = elementCount({from.groups, from.batch});
    }
    const auto exchanged = gradient == Gradient::Data ? &Axis::input : &Axis::kernel;
    for (size_t a = 0; a < SpatialAxes; ++a) {
        Axis& axis = to.axes[a];
        axis.*exchanged = from.outputSize(from.axes[a]);
        if (gradient == Gradient::Weights)
            std::swap(axis.stride, axis.dilation);
        to.setOutputSize(axis, from.axes[a].*exchanged);
    }
    return to;
}

Shape relabelledShape(const Problem& problem, Role role)
{
    return role == Role::Input     ? problem.inputShape()
           : role == Role::Weights ? problem.weightsShape()
           : role == Role::Bias    ? Shape{problem.filters}
                                   : problem.outputShape();
}

/// Into how many groups the exchange of images and channels splits a tensor's second axis.
Index groupsIn(const Problem& problem, Role role)
{
    return role == Role::Input ? problem.groups : 1;
}

bool isExchanged(const Problem& problem, Role role)
{
    return problem.gradient == Gradient::Weights && role != Role::Bias;
}

} // namespace

Problem backwardOf(const Problem& forward, Gradient gradient)
{
    if (gradient == Gradient::None)
        return forward;
    if (gradient == Gradient::Weights && forward.mode != Mode::Correlation)
        refuse("mode is convolution, but conv_backward_weights is defined for correlation only");
    if (forward.activation != Activation::None)
        refuse("activation is {}, but a backward pass has none: dy must be the gradient of the "
               "convolution's own output",
               nameIn(ActivationNames, forward.activation));
    validate({forward.op, forward.rank, forward.batch, forward.channels, forward.filters,
              forward.groups, forward.axes});
    Problem backward = relabelled(forward, gradient);
    backward.gradient = gradient;
    return backward;
}

Problem forwardOf(const Problem& problem)
{
    if (problem.gradient == Gradient::None)
        return problem;
    Problem forward = relabelled(problem, problem.gradient);
    forward.gradient = Gradient::None;
    for (Axis& axis : forward.axes)
        tidyPad(forward, axis);
    return forward;
}

void tidyPad(const Problem& problem, Axis& axis)
{
    for (const Index pad : {Index{0}, axis.padBefore}) {
        Axis tidy = axis;
        tidy.padAfter = pad;
        const bool fits =
            problem.op == Op::ConvTranspose || axis.extent() <= axis.input + axis.padBefore + pad;
        if (fits && problem.outputSize(tidy) == problem.outputSize(axis))
            axis = tidy;
    }
}

void inferResultSizes(Problem& forward, Gradient gradient, const Shape& dySizes)
{
    const bool data = gradient == Gradient::Data;
    Shape least;
    Shape most;
    for (size_t a = 0; a < forward.rank; ++a) {
        Axis& axis = forward.usedAxes()[a];
        // The padded input is longer than the window by this much, or by less than a stride more.
        const Index travel =
            elementCount({dySizes[a] - 1, axis.stride}) - axis.padBefore - axis.padAfter;
        const Index room = axis.input - travel;
        least.push_back(data ? std::max<Index>(travel + axis.extent(), 1)
                             : ceilDivide(std::max<Index>(room - axis.stride, 0), axis.dilation)
                                   + 1);
        most.push_back(data ? travel + axis.extent() + axis.stride - 1
                            : ceilDivide(room, axis.dilation));
        if (most[a] < least[a])
            refuse("no {} gives a dy of {} with these strides, pads and dilations",
                   data ? "input" : "kernel", shapeText(dySizes));
        (data ? axis.input : axis.kernel) = least[a];
    }
    if (least != most)
        refuse(
            "the strides hide the size of {}: anything from {} to {} gives a dy of {}; say which "
            "with --output-shape, or give --actual",
            data ? "dx" : "dw", shapeText(least), shapeText(most), shapeText(dySizes));
}

Tensor withImagesAsChannels(const Tensor& tensor, Index groups)
{
    Shape shape = tensor.shape();
    const Index images = shape[0];
    const Index members = shape[1] / groups;
    const Index plane = tensor.size() / (shape[0] * shape[1]);
    const Tensor split = tensor.rowMajor().viewed(Layout({images, groups, members, plane}));
    shape[0] = members;
    shape[1] = groups * images;
    return split.stored({{2}, {1}, {0}, {3}}).viewed(Layout(shape));
}

std::string_view operationName(const Problem& problem)
{
    return problem.gradient == Gradient::Data      ? "conv_backward_data"
           : problem.gradient == Gradient::Weights ? "conv_backward_weights"
                                                   : nameIn(OpNames, problem.op);
}

std::string_view tensorName(const Problem& problem, Role role)
{
    return TensorNames[size_t(problem.gradient)][size_t(role)];
}

std::string outputLetters(const Problem& problem)
{
    return axisLetters(problem.gradient == Gradient::Weights ? "IO" : "NC", problem.rank);
}

Shape usersShape(const Problem& problem, Role role)
{
    Shape shape = relabelledShape(problem, role);
    if (isExchanged(problem, role)) {
        const Index groups = groupsIn(problem, role);
        shape[0] = std::exchange(shape[1], shape[0] * groups) / groups;
    }
    return shape;
}

Shape usersCoordinates(const Problem& problem, Role role, Index element)
{
    const Shape shape = relabelledShape(problem, role);
    Shape at = coordinatesOf(element, shape);
    if (isExchanged(problem, role)) {
        const Index images = shape[1] / groupsIn(problem, role);
        at[0] = std::exchange(at[1], at[1] / images * shape[0] + at[0]) % images;
    }
    return at;
}

std::string elementText(const Problem& problem, Role role, Index element)
{
    return std::string(tensorName(problem, role))
           + listText(usersCoordinates(problem, role, element));
}

Index outputAt(const Problem& problem, const Shape& coordinates)
{
    const Shape shape = usersShape(problem, Role::Output);
    if (coordinates.size() != shape.size() || !contains(shape, coordinates))
        return -1;
    Shape at = coordinates;
    if (isExchanged(problem, Role::Output))
        std::swap(at[0], at[1]);
    return elementAt(at, problem.outputShape());
}

Tensor usersOperand(const Case& data, Role role)
{
    return isExchanged(data.problem, role)
               ? withImagesAsChannels(data.operand(role), groupsIn(data.problem, role))
               : data.operand(role);
}

AxisOrder operandOrderOf(const Case& data, Role role)
{
    const bool exchanged = isExchanged(data.problem, role);
    if (exchanged && !data.operandOrder.empty())
        return data.operandOrder;
    const auto held = data.inMemory.find(role);
    return exchanged || held == data.inMemory.end() ? plainOrder(data.operand(role).shape().size())
                                                    : held->second.layout().order();
}

AxisOrder usersOutputOrder(const Problem& problem)
{
    AxisOrder order = plainOrder(problem.rank + 2);
    if (isExchanged(problem, Role::Output))
        std::swap(order[0], order[1]);
    return order;
}

void noteUsersMemory(Case& data)
{
    if (data.problem.gradient != Gradient::Weights)
        return;
    AxisOrder order = operandOrderOf(data, Role::Input);
    for (StoredAxis& axis : order)
        axis.logicalAxis ^= axis.logicalAxis < 2 ? 1 : 0;
    for (const Role role : {Role::Input, Role::Weights}) {
        const Tensor& tensor = data.operand(role);
        data.inMemory.erase(role);
        if (groupsIn(data.problem, role) == 1)
            data.inMemory[role] = tensor.converted(tensor.type(), Layout(tensor.shape(), order));
    }
}

} // namespace convscope

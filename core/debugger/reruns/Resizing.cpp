#include "debugger/reruns/Resizing.h"

#include "problem/Backward.h"
#include "problem/Fill.h"

namespace convscope {
namespace {

Dimensions dimensionsOf(const Problem& problem)
{
    return {problem.batch,          problem.groups,         problem.groupChannels(),
            problem.groupFilters(), problem.inputExtents(), problem.kernelExtents(),
            problem.outputExtents()};
}

/// An operand's axes, with the group as one of its own. The order of its elements is the same.
Shape splitAxes(const Dimensions& of, Op op, Role role)
{
    const auto& [batch, groups, channels, filters, in, taps, out] = of;
    if (role == Role::Input)
        return {batch, groups, channels, in[0], in[1], in[2]};
    if (role == Role::Bias)
        return {groups, filters};
    if (op == Op::Local)
        return {groups, out[0], out[1], out[2], channels, taps[0], taps[1], taps[2], filters};
    return op == Op::Conv ? Shape{groups, filters, channels, taps[0], taps[1], taps[2]}
                          : Shape{groups, channels, filters, taps[0], taps[1], taps[2]};
}

/// Finds the element of the old operand that each element of the new one takes.
class Crop {
public:
    Crop(const Problem& from, const Problem& to, const Dimensions& start, Role role)
        : m_from(splitAxes(dimensionsOf(from), from.op, role))
        , m_to(splitAxes(dimensionsOf(to), from.op, role))
        , m_start(splitAxes(start, from.op, role))
    {
    }

    Index source(Index element) const
    {
        Index result = 0;
        Index stride = 1;
        for (size_t axis = m_to.size(); axis-- > 0;) {
            result += (element % m_to[axis] + m_start[axis]) % m_from[axis] * stride;
            stride *= m_from[axis];
            element /= m_to[axis];
        }
        return result;
    }

    Tensor of(const Tensor& tensor, const Shape& shape) const
    {
        return Tensor::generated(tensor.type(), shape, [&](Index first, std::span<double> values) {
            for (size_t i = 0; i < values.size(); ++i)
                values[i] = tensor.at(source(first + Index(i)));
        });
    }

    /// A list of one holds for every filter, and stays so.
    template <class Value>
    std::vector<Value> of(const std::vector<Value>& list) const
    {
        std::vector<Value> result;
        for (Index i = 0; list.size() > 1 && i < elementCount(m_to); ++i)
            result.push_back(list[size_t(source(i))]);
        return list.size() > 1 ? result : list;
    }

private:
    Shape m_from;
    Shape m_to;
    Shape m_start;
};

} // namespace

Dimensions farStart(Dimensions start, const Problem& larger, const Problem& smaller)
{
    const Dimensions from = dimensionsOf(larger);
    const Dimensions to = dimensionsOf(smaller);
    for (const auto member :
         {&Dimensions::batch, &Dimensions::groups, &Dimensions::channels, &Dimensions::filters})
        start.*member += std::max<Index>(from.*member - to.*member, 0);
    for (const auto member : {&Dimensions::inputs, &Dimensions::taps, &Dimensions::outputs}) {
        for (size_t a = 0; a < SpatialAxes; ++a)
            (start.*member)[a] += std::max<Index>((from.*member)[a] - (to.*member)[a], 0);
    }
    return start;
}

Case resized(const Case& base, Problem problem, const Dimensions& start)
{
    // The lists for each filter still have the old length, so the rest is checked without them.
    Problem uniform = problem;
    uniform.weightsZeroPoints.resize(1);
    if (uniform.requantization)
        uniform.requantization->weightsScales.resize(1);
    validate(uniform);
    const Crop filters(base.problem, problem, start, Role::Bias);
    problem.weightsZeroPoints = filters.of(problem.weightsZeroPoints);
    if (auto& scales = problem.requantization)
        scales->weightsScales = filters.of(scales->weightsScales);

    Case result{.problem = problem,
                .outputOrder = base.outputOrder,
                .operandOrder = base.operandOrder,
                .sourceFiles = base.sourceFiles};
    const auto operand = [&](Role role, const Shape& shape) {
        if (!base.generated.contains(role))
            return Crop(base.problem, problem, start, role).of(base.operand(role), shape);
        return generateOperand(problem, role, result.generated[role] = base.generated.at(role));
    };
    result.input = operand(Role::Input, problem.inputShape());
    result.weights = operand(Role::Weights, problem.weightsShape());
    if (problem.hasBias)
        result.bias = operand(Role::Bias, {problem.filters});
    result.inMemory = denseMemory(result, base);
    noteUsersMemory(result);
    return result;
}

bool isGenerated(const Case& data)
{
    return data.generated.size() == data.operandRoles().size();
}

std::map<Role, Tensor> denseMemory(const Case& data, const Case& model)
{
    std::map<Role, Tensor> memory;
    for (const auto& [role, held] : model.inMemory) {
        const AxisOrder order = held.layout().order();
        if (role == Role::Output || order == plainOrder(held.shape().size()))
            continue;
        const Tensor& tensor = data.operand(role);
        memory[role] = tensor.converted(tensor.type(), Layout(tensor.shape(), order));
    }
    return memory;
}

void fitInput(const Problem& problem, Axis& axis, Index size)
{
    const Index reach = axis.extent() - axis.padBefore - axis.padAfter;
    axis.input = problem.op == Op::ConvTranspose ? (size - reach) / axis.stride + 1
                                                 : (size - 1) * axis.stride + reach;
}

} // namespace convscope

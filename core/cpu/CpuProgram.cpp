#include "cpu/CpuProgram.h"

#include "problem/Epilogue.h"
#include "resources/Resources.h"
#include "tensor/Stopwatch.h"

#include <fmt/core.h>

#include <numeric>

namespace convscope {
namespace {

OutputRange outputRange(const Problem& problem)
{
    const Requantization& scales = *problem.requantization;
    const DTypeTraits& type = traits(problem.types.output);
    OutputRange range{scales.rounding, scales.outputZeroPoint, Index(type.lowest),
                      Index(type.highest)};
    if (problem.activation != Activation::None)
        range.lowest = range.zeroPoint;
    if (problem.activation == Activation::Relu6)
        range.highest = Index(
            std::min(type.highest, std::round(6 / scales.outputScale + double(range.zeroPoint))));
    return range;
}

} // namespace

CpuProgram::CpuProgram(const Case& data, const Plan& plan, const Variant& variant)
    : m_problem(data.problem)
    , m_info{.unitNoun = std::string(plan.unitNoun),
             .laneNoun = "lane",
             .stages = {{"", plan.grid, plan.lanes}},
             .variant = variant.settled()}
{
    for (const std::string_view file : plan.files)
        m_info.sources.push_back(
            {std::string(file), std::string(resource(fmt::format("core/cpu/kernels/{}", file)))});

    const auto placed = [&](const Tensor& tensor, const std::optional<Layout>& layout) {
        return tensor.converted(plan.operandType.value_or(tensor.type()),
                                layout.value_or(tensor.layout()));
    };
    m_operands.input = hold("input", Role::Input, placed(data.input, plan.input), plan.inputMargin);
    m_operands.weights = hold("weights", Role::Weights, placed(data.weights, plan.weights));
    if (data.bias)
        m_operands.bias = hold("bias", Role::Bias, placed(*data.bias, plan.bias));
    if (m_problem.isInteger())
        holdIntegerConstants(data);

    const Layout layout = plan.output.value_or(Layout(m_problem.outputShape()));
    m_output = {"output",      Role::Output, expandedType(m_problem.types.output), layout, {},
                layout.span(), true};
}

Pointer CpuProgram::hold(std::string_view name, Role role, const Tensor& tensor, Index margin)
{
    m_held.push_back(
        {{std::string(name), role, tensor.type(), tensor.layout(), {}, tensor.layout().span()},
         Block(tensor, margin)});
    return {m_held.back().block.data(), tensor.type()};
}

void CpuProgram::holdIntegerConstants(const Case& data)
{
    const auto perFilter = [&](std::string_view name, auto valueOf) {
        std::vector<double> values(size_t(m_problem.filters + MostLanes));
        for (Index filter = 0; filter < m_problem.filters; ++filter)
            values[size_t(filter)] = double(valueOf(filter));
        return hold(name, Role::Constants,
                    Tensor::fromValues(DType::I32, {std::ssize(values)}, values));
    };
    m_operands.weightsZeroPoints =
        perFilter("weights' zero points", [&](Index k) { return m_problem.weightsZeroPoint(k); });
    if (m_problem.op == Op::Conv) {
        std::vector<double> weights(size_t(data.weights.size() / m_problem.filters));
        m_operands.weightSums = perFilter("sums of weights", [&](Index k) {
            data.weights.read(k * std::ssize(weights), weights);
            return std::reduce(weights.begin(), weights.end())
                   - double(std::ssize(weights) * m_problem.weightsZeroPoint(k));
        });
    }
    if (!m_problem.requantization)
        return;
    const auto ratio = [&](Index k) {
        return fixedPoint(rescaleRatio(*m_problem.requantization, k));
    };
    m_operands.multipliers = perFilter("multipliers", [&](Index k) { return ratio(k).multiplier; });
    m_operands.exponents = perFilter("negated shifts", [&](Index k) { return ratio(k).exponent; });
    m_operands.range = outputRange(m_problem);
}

size_t CpuProgram::outputBytes() const
{
    return size_t(m_output.size * traits(m_output.type).bytes);
}

Execution CpuProgram::run() const
{
    const Block output(outputBytes());
    std::fill_n(output.data(), output.size(), Sentinel);
    Operands operands = m_operands;
    operands.output = {output.data(), m_output.type};
    const Stopwatch stopwatch;
    runAll(operands);
    return {output.viewedAs(m_output.type, m_output.layout), stopwatch.seconds(),
            fmt::format("the CPU ({})", m_info.variant.at("isa"))};
}

std::unique_ptr<Unit> CpuProgram::startUnit(Index /*stage*/, Index unit, Tracing /*tracing*/) const
{
    // The unit stores to an output of its own, of which it touches only a few pages.
    const Block output = Block::sparse(outputBytes());
    Operands operands = m_operands;
    operands.output = {output.data(), m_output.type};
    auto recorder = std::make_unique<Recorder>(
        m_info, [=, this](Recorder& self) { trace(self, operands, unit); });
    for (const auto& [buffer, block] : m_held)
        recorder->addBuffer(buffer, block);
    recorder->addBuffer(m_output, output);
    return recorder;
}

} // namespace convscope

#include "cpu/CpuProgram.h"

#include "cpu/InstructionSet.h"
#include "resources/Resources.h"
#include "tensor/Stopwatch.h"

#include <fmt/core.h>

namespace convscope {

CpuProgram::CpuProgram(const Case& data, const Setup& setup)
    : m_problem(data.problem)
    , m_info{.unitNoun = std::string(setup.unitNoun),
             .laneNoun = "lane",
             .lanes = setup.lanes,
             .sourceName = std::string(setup.kernelFile),
             .source = std::string(resource(fmt::format("core/cpu/kernels/{}", setup.kernelFile))),
             .stages = {setup.units},
             .variant = {{"isa", std::string(instructionSetName(setup.highwayTarget))}}}
    , m_input(data.input.converted(setup.type, Layout(data.input.shape(), setup.activationOrder)))
    , m_weights(data.weights.rowMajor(setup.type))
    , m_bias(data.bias ? data.bias->rowMajor(setup.type) : Tensor())
    , m_outputLayout(m_problem.outputShape(), setup.activationOrder)
{
}

Execution CpuProgram::run() const
{
    const Tensor output = sentinelTensor(m_input.type(), m_outputLayout);
    const Stopwatch stopwatch;
    runAll(output);
    return {output, stopwatch.seconds(), fmt::format("the CPU ({})", m_info.variant.at("isa"))};
}

std::unique_ptr<Unit> CpuProgram::startUnit(Index /*stage*/, Index unit) const
{
    // The unit stores to an output of its own, of which it touches only a few pages.
    const Tensor output(m_input.type(), m_outputLayout);
    auto recorder = std::make_unique<Recorder>(
        m_info.lanes, [this, unit, output](Recorder& self) { trace(self, unit, output); });
    recorder->addTensor("input", Role::Input, m_input);
    recorder->addTensor("weights", Role::Weights, m_weights);
    if (m_problem.hasBias)
        recorder->addTensor("bias", Role::Bias, m_bias);
    recorder->addTensor("output", Role::Output, output);
    return recorder;
}

} // namespace convscope

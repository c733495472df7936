// The Inspector's checks that need the finished output.
#include "analysis/checks/Inspector.h"

#include "problem/Backward.h"

#include <fmt/core.h>

#include <cmath>

namespace convscope {
namespace {

/// How many more units are checked because they left the sentinel in an output.
constexpr size_t MostSuspects = 8;

int outputBuffer(const std::vector<Buffer>& buffers)
{
    return int(std::ranges::find(buffers, Role::Output, &Buffer::role) - buffers.begin());
}

bool mayBeUnwritten(const Judgement& judgement, Index output)
{
    return judgement.isWrong(output)
           && (isFloat(judgement.actual.type()) ? std::isnan(judgement.actual.at(output))
                                                : holdsSentinel(judgement.actual, output));
}

} // namespace

void Inspector::checkOutput(const Judgement& judgement, bool onDevice)
{
    if (judgement.mismatches > 0)
        inspect(m_program.info().lastStage(),
                {m_program.writerOf(judgement.firstWrong), m_program.writerOf(judgement.worst)});
    findUnwritten(judgement);
    if (onDevice && !hasHalted())
        compareWithDevice(judgement);
}

void Inspector::findUnwritten(const Judgement& judgement)
{
    const Index stage = m_program.info().lastStage();
    const StageState& state = m_stages.back();
    const bool complete = std::ssize(state.traffic) == m_program.info().stages.back().units();
    const int buffer = outputBuffer(state.buffers);

    // In a sample, the sentinel points to a unit, and that unit's steps decide.
    Finding finding{.kind = FindingKind::UnwrittenOutput, .count = 0, .buffer = "output"};
    size_t suspects = 0;
    const Index outputs = complete || judgement.mismatches > 0 ? judgement.actual.size() : 0;
    for (Index output = 0; output < outputs && !hasHalted(); ++output) {
        if (!complete && !mayBeUnwritten(judgement, output))
            continue;
        if (const Index writer = complete ? -1 : m_program.writerOf(output);
            writer >= 0 && !state.traffic.contains(writer)) {
            if (++suspects > MostSuspects)
                continue;
            inspect(stage, {writer});
        }
        const Index address = state.buffers[size_t(buffer)].layout.address(output);
        const bool startsRight =
            (state.buffers[size_t(buffer)].zeroed || state.swaps) && !judgement.isWrong(output);
        if (!startsRight && !state.owners.storedAt(buffer, address) && finding.count++ == 0) {
            finding.output = output;
            finding.address = address;
        }
    }
    if (finding.count == 0 || hasHalted())
        return;

    finding.line = state.outputStore;
    finding.text = fmt::format("No {} stores to {}.", m_program.info().laneNoun,
                               elementText(m_data.problem, Role::Output, *finding.output));
    if (const Index writer = m_program.writerOf(*finding.output); writer >= 0) {
        finding.text += fmt::format(" It belongs to {}.", m_program.unitName(stage, writer));
        finding.position = {stage, writer, INT64_MAX};
    }
    add(std::move(finding));
}

void Inspector::compareWithDevice(const Judgement& judgement)
{
    const StageState& state = m_stages.back();
    const int buffer = outputBuffer(state.buffers);
    const bool complete = std::ssize(state.traffic) == m_program.info().stages.back().units();
    Finding finding{.kind = FindingKind::DeviceDisagrees, .count = 0, .buffer = "output"};
    Owners::Stored first{};
    for (const Index address : state.owners.addressesOf(buffer)) {
        const std::optional<Owners::Stored> stored = state.owners.storedAt(buffer, address);
        const Index output = state.buffers[size_t(buffer)].layout.elementAtAddress(address);
        if (!stored || stored->contested || (stored->atomic && !complete) || output < 0
            || !differsBeyondRounding(m_data, judgement, output, stored->value))
            continue;
        if (finding.count++ == 0) {
            finding.output = output;
            finding.address = address;
            first = *stored;
        }
    }
    if (finding.count == 0)
        return;

    const Index stage = m_program.info().lastStage();
    const UnitTrace trace(m_program, stage, first.unit);
    if (const OutputWrite* const write = trace.outline().writeOf(*finding.output)) {
        finding.line = trace.outline().steps[size_t(write->step)].line;
        finding.position = {stage, first.unit, write->step};
        finding.lanes = {write->lane};
    }
    finding.text = fmt::format(
        "The device has {} in {}, where the interpreter stores {}. That comes of a race, of "
        "memory that was out of bounds or unwritten, or of a fault in the driver.",
        valueText(judgement.actual.at(*finding.output)),
        elementText(m_data.problem, Role::Output, *finding.output), valueText(first.value));
    add(std::move(finding));
}

} // namespace convscope

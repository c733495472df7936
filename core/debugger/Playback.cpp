#include "debugger/Playback.h"

#include "debugger/StepValues.h"

#include <fmt/core.h>

#include <numeric>

namespace convscope {
namespace {

bool isBusy(const Step& step, const std::vector<Buffer>& buffers)
{
    return movesData(step, buffers) || step.kind > StepKind::Scope
           || step.kind == StepKind::Barrier;
}

/// `count` of `total` items, evenly spaced, and ending with the last.
Index spreadItem(Index i, Index count, Index total)
{
    return (i + 1) * total / count - 1;
}

void addUnits(Storyboard& board, const ProgramInfo& info, const Pace& pace)
{
    Index total = 0;
    for (const Stage& stage : info.stages)
        total += stage.units();
    board.wanted = ceilDivide(total, pace.steps);
    const Index count = std::min(board.wanted, Storyboard::MostFrames);
    for (Index i = 0; i < count; ++i) {
        Position at{0, spreadItem(i, count, total), INT64_MAX};
        for (; at.unit >= info.stages[size_t(at.stage)].units(); ++at.stage)
            at.unit -= info.stages[size_t(at.stage)].units();
        board.positions.push_back(at);
    }
}

std::span<const Index> withinPhase(const Frame& frame, std::span<const Index> steps)
{
    const UnitOutline& outline = frame.unit->outline;
    const Phase* const phase = outline.phaseAt(frame.selection.position.step);
    const Index end = phase == &outline.phases.back() ? frame.stepCount() : phase[1].firstStep;
    return {std::ranges::lower_bound(steps, phase->firstStep),
            std::ranges::lower_bound(steps, end)};
}

} // namespace

std::string Pace::text(std::string_view noun) const
{
    if (stride != Steps)
        return fmt::format("a {} at a time", name);
    if (milliseconds > 1000)
        return fmt::format("a {} in {} seconds", noun, milliseconds / 1000);
    return fmt::format("{} {}{} a second", name, noun, milliseconds == 1000 ? "" : "s");
}

void playOn(Session& session, const Pace& pace, bool skipsIdle)
{
    if (pace.stride == Pace::Phase) {
        session.toBarrier(1);
    } else if (pace.stride == Pace::Unit) {
        session.toUnit(1);
        const Position at = session.selection().position;
        session.goTo({at.stage, at.unit, INT64_MAX});
    } else {
        const Index most = skipsIdle && pace.showsEveryStep() ? MostIdleSteps : 0;
        for (Index skipped = 0; session.stepBy(pace.steps) && skipped < most; ++skipped) {
            if (const Frame frame = session.frame();
                isBusy(frame.step, frame.unit->outline.buffers))
                break;
        }
    }
}

std::vector<Index> busySteps(const Frame& frame)
{
    std::vector<Index> steps;
    if (frame.stepCount() == 0)
        return steps;
    const Position& at = frame.selection.position;
    Lineage lineage;
    Index index = 0;
    const auto note = [&](const Step& step) {
        if (isBusy(step, frame.unit->outline.buffers))
            steps.push_back(index);
        return ++index < frame.stepCount();
    };
    frame.run->program->startUnit(at.stage, at.unit, Tracing::Lineage)
        ->run(lineage, note, INT64_MAX);
    return steps;
}

double Storyboard::seconds() const
{
    return double(positions.size()) * std::reduce(milliseconds.begin(), milliseconds.end()) / 1000;
}

std::string Storyboard::text() const
{
    if (positions.empty())
        return "No data moves there, so there is nothing to show.";
    std::string text = fmt::format("{} frame{}, lasting {:.1f} seconds.", countText(frames()),
                                   frames() == 1 ? "" : "s", seconds());
    if (wanted > std::ssize(positions))
        text +=
            fmt::format(" An animation has at most {} frames, so this has {} of the {} moves, {}. "
                        "A higher speed fits more.",
                        countText(MostFrames), countText(std::ssize(positions)), countText(wanted),
                        extent == Extent::Run ? "evenly spaced" : "from the first");
    return text;
}

Storyboard storyboardOf(const Frame& frame, std::span<const Index> busy, Extent extent,
                        const Pace& pace)
{
    constexpr int FrameMilliseconds = 40;
    Storyboard board{extent};
    const int moving = extent == Extent::Run ? 0 : pace.travelMilliseconds() / FrameMilliseconds;
    board.milliseconds.assign(size_t(moving), FrameMilliseconds);
    board.milliseconds.push_back(pace.milliseconds - moving * FrameMilliseconds);
    if (extent == Extent::Run) {
        addUnits(board, frame.run->program->info(), pace);
        return board;
    }
    if (extent == Extent::Phase && !busy.empty())
        busy = withinPhase(frame, busy);
    board.isContinuous = pace.showsEveryStep();
    board.wanted = ceilDivide(std::ssize(busy), pace.steps);
    const Position& at = frame.selection.position;
    for (Index i = 0; i < std::min(board.wanted, Storyboard::MostFrames / (moving + 1)); ++i)
        board.positions.push_back(
            {at.stage, at.unit, busy[size_t(spreadItem(i, board.wanted, std::ssize(busy)))]});
    return board;
}

} // namespace convscope

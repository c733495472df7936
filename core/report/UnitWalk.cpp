#include "report/UnitWalk.h"

#include "debugger/Describe.h"
#include "debugger/Report.h"
#include "io/Trace.h"
#include "report/Text.h"

#include <fmt/core.h>

namespace convscope {

UnitWalk::UnitWalk(const ReportRequest& request)
    : m_request(request)
    , m_trace(*request.run->program, request.selection.position.stage,
              request.selection.position.unit)
    , m_origins(m_trace, request.run->data.problem)
    , m_wording(std::make_shared<const Wording>(request.run->data.problem,
                                                request.run->program->info(), outline().buffers))
{
}

std::string UnitWalk::unitName() const
{
    const Position& position = m_request.selection.position;
    return shareableLine(m_trace.program().unitName(position.stage, position.unit));
}

Index UnitWalk::selectedStep() const
{
    return std::max<Index>(
        0, std::min(m_request.selection.position.step, std::ssize(outline().steps) - 1));
}

StepRange UnitWalk::knownSteps() const
{
    const StepRange all{0, std::ssize(outline().steps)};
    const std::shared_ptr<const SavedRun>& saved = m_request.run->saved;
    if (!saved || !saved->showsRecording)
        return all;
    const Position& here = m_request.selection.position;
    for (const RecordedUnit& unit : saved->trace->recording->units) {
        for (const auto& [first, last] : unit.windows) {
            if (unit.stage == here.stage && unit.unit == here.unit && first <= selectedStep()
                && selectedStep() <= last)
                return {std::max<Index>(first, 0), std::min(last, all.end - 1) + 1};
        }
    }
    return {selectedStep(), std::min(selectedStep() + 1, all.end)};
}

StepRange UnitWalk::around(Index most) const
{
    const StepRange known = knownSteps();
    const Index count = std::min(most, known.end - known.first);
    const Index first = std::clamp(selectedStep() - count / 2, known.first, known.end - count);
    return {first, first + count};
}

std::string UnitWalk::extentText(const StepRange& range) const
{
    const Index count = std::ssize(outline().steps);
    const bool whole = range.end - range.first == count && !outline().truncated;
    const std::string steps =
        whole ? fmt::format("All {} steps", countText(count))
              : fmt::format("Steps {} to {} of the {}{}", countText(range.first),
                            countText(range.end - 1), countText(count),
                            outline().truncated ? " or more" : "");
    return fmt::format("{} of {}. No other {} is included.", steps, unitName(),
                       m_trace.program().info().unitNoun);
}

std::vector<std::pair<std::string, StepRange>> UnitWalk::phasesIn(const StepRange& range) const
{
    const std::vector<Phase>& phases = outline().phases;
    std::vector<std::pair<std::string, StepRange>> within;
    for (size_t i = 0; i < phases.size(); ++i) {
        const Index end = i + 1 < phases.size() ? phases[i + 1].firstStep : range.end;
        const StepRange cut{std::max(phases[i].firstStep, range.first), std::min(end, range.end)};
        if (cut.first < cut.end)
            within.emplace_back(phases[i].name, cut);
    }
    return within;
}

std::vector<Landmark> UnitWalk::landmarksIn(const StepRange& range) const
{
    const Run& run = *m_request.run;
    const Position& here = m_request.selection.position;
    std::vector<Landmark> landmarks;
    const auto add = [&](const Position& position, std::string_view text) {
        constexpr size_t Longest = 80;
        if (position.stage == here.stage && position.unit == here.unit
            && range.contains(position.step))
            landmarks.push_back({position.step, shareableLine(text, Longest)});
    };
    if (run.departure)
        add(run.departure->position, "First wrong step");
    for (const Finding& finding : run.inspection.findings) {
        if (finding.position)
            add(*finding.position, findingTitle(run, finding));
    }
    for (const Bookmark& bookmark : m_request.notebook.bookmarks)
        add(bookmark.selection.position, "Bookmark: " + bookmark.text);
    return landmarks;
}

void UnitWalk::walk(const StepRange& range, const Visitor& visit) const
{
    constexpr Index BetweenReports = 1024;
    const Selection& selection = m_request.selection;
    const std::unique_ptr<Unit> unit = m_trace.program().startUnit(
        selection.position.stage, selection.position.unit, Tracing::Lineage);
    Index index = -1;
    bool carriesOn = true;
    const auto observe = [&](const Step& step) {
        if (++index % BetweenReports == 0 && m_request.progress)
            carriesOn = m_request.progress("recording steps", double(index) / double(range.end));
        if (range.contains(index)) {
            Frame frame{.run = m_request.run, .selection = selection, .wording = m_wording};
            frame.selection.position.step = index;
            int& lane = frame.selection.lane;
            if (!outline().steps[size_t(index)].has(lane))
                lane = step.firstLane + lane % step.laneCount;
            // With no nodes to look back over, no time goes on the focus, which nothing here shows.
            describeStep(frame, m_origins,
                         {.step = step, .variables = unit->variables(lane), .nextTag = 1});
            visit(frame, *unit);
        }
        return carriesOn && index + 1 < range.end;
    };
    // A unit always makes the same lineage, so these steps' tags hold in the trace's too.
    Lineage lineage;
    if (range.first < range.end)
        unit->run(lineage, observe, range.first);
    m_request.advance("recording steps", 0.99);
}

} // namespace convscope

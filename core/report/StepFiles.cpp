// One unit's steps for other tools: the Trace Event Format that Perfetto reads, and CSV.
#include "debugger/Report.h"
#include "report/Summary.h"
#include "report/Text.h"
#include "report/UnitWalk.h"
#include "report/Writers.h"
#include "json/Json.h"

#include <fmt/ranges.h>

#include <set>

namespace convscope {
namespace {

constexpr Index MostFiledSteps = 50'000;
constexpr std::string_view AxisWarning = "The axis is steps, not time: 1 µs is one step.";

/// By StepKind.
constexpr std::array<std::string_view, 10> StepKindNames{"load",
                                                         "store",
                                                         "compute",
                                                         "barrier",
                                                         "scope",
                                                         "subgroup-barrier",
                                                         "unset-variable",
                                                         "outside-variable",
                                                         "divergent-barrier",
                                                         "endless-loop"};

std::string_view kindOf(const Step& step)
{
    return StepKindNames[size_t(step.kind)];
}

/// The buffer of a load or a store, and otherwise the operation or the scope.
std::string subjectOf(const Step& step, const UnitWalk& walk)
{
    return shareableLine(step.isAccess() ? walk.outline().buffers[size_t(step.buffer)].name
                                         : step.name);
}

class TraceEvents {
public:
    /// Phases, barriers and landmarks are on this one, and each subgroup has one after it.
    static constexpr int UnitTrack = 1;

    void name(std::string_view what, int track, const std::string& text)
    {
        add(-1, what, "M", track, {{"args", Json::object({{"name", text}})}});
    }

    /// Of two that start together, the one that is added first holds the other.
    void slice(const std::string& title, std::string_view category, int track,
               const StepRange& range, const std::vector<Json::Member>& arguments = {})
    {
        add(range.first, title, "X", track,
            {{"cat", category},
             {"dur", range.end - range.first},
             {"args", Json::object(arguments)}});
    }

    void instant(const Landmark& landmark)
    {
        add(landmark.step, landmark.text, "i", UnitTrack, {{"cat", "landmark"}, {"s", "p"}});
    }

    std::string text() const
    {
        std::string joined;
        for (const auto& [step, event] : m_events)
            joined.append(joined.empty() ? "" : ",\n").append(event);
        return joined;
    }

private:
    void add(Index step, std::string_view title, std::string_view phase, int track,
             std::vector<Json::Member> members)
    {
        members.insert(members.begin(), {{"name", title},
                                         {"ph", phase},
                                         {"ts", std::max<Index>(step, 0)},
                                         {"pid", 1},
                                         {"tid", track}});
        m_events.emplace(step, Json::object(members).dump());
    }

    std::multimap<Index, std::string> m_events;
};

/// One past the last of the steps that the same lanes take on one visit to a line.
Index endOfVisit(const UnitOutline& outline, Index step, Index end)
{
    const StepOutline& first = outline.steps[size_t(step)];
    while (++step < end) {
        const StepOutline& next = outline.steps[size_t(step)];
        if (next.beginsLine || next.line != first.line || next.firstLane != first.firstLane)
            break;
    }
    return step;
}

/// A spreadsheet takes a cell that starts with one of these for a formula, even in quotes, and
/// some split cells at semicolons too.
std::string csvText(std::string_view text)
{
    std::string cell = "\"";
    bool mayStartCell = true;
    for (const char letter : text) {
        if (mayStartCell && std::string_view("=+-@").find(letter) != text.npos)
            cell += '\'';
        cell.append(letter == '"' ? 2 : 1, letter);
        mayStartCell = letter == ';' || (mayStartCell && (letter == ' ' || letter == '"'));
    }
    return cell + '"';
}

} // namespace

std::string stepsAsTraceEvents(const ReportRequest& request)
{
    const Run& run = *request.run;
    const UnitWalk walk(request);
    const StepRange range = walk.around(MostFiledSteps);
    constexpr int UnitTrack = TraceEvents::UnitTrack;

    TraceEvents events;
    events.name("process_name", UnitTrack,
                fmt::format("{}. {}", shareableLine(run.path), AxisWarning));
    events.name("thread_name", UnitTrack, "phases");
    events.slice(walk.unitName(), "unit", UnitTrack, range, {{"holds", walk.extentText(range)}});
    for (const auto& [name, steps] : walk.phasesIn(range))
        events.slice(name.empty() ? "main" : shareableLine(name), "phase", UnitTrack, steps);
    for (const Landmark& landmark : walk.landmarksIn(range))
        events.instant(landmark);

    std::set<int> tracks{UnitTrack};
    Index visitEnd = 0;
    walk.walk(range, [&](const Frame& frame, const Unit& /*unit*/) {
        const Step& step = frame.step;
        const Index index = frame.selection.position.step;
        const int track =
            step.kind == StepKind::Barrier ? UnitTrack : UnitTrack + 1 + step.firstLane;
        const std::string line =
            shareableLine(fmt::format("{}:{}", frame.source().name, step.line.number));
        if (tracks.insert(track).second)
            events.name("thread_name", track,
                        fmt::format("{}s from {}", run.program->info().laneNoun, step.firstLane));
        if (index >= visitEnd && track != UnitTrack) {
            visitEnd = endOfVisit(walk.outline(), index, range.end);
            events.slice(line, "line", track, {index, visitEnd});
        }
        const std::string subject = subjectOf(step, walk);
        events.slice(fmt::format("{}{}{}", kindOf(step), subject.empty() ? "" : " ", subject),
                     kindOf(step), track, {index, index + 1},
                     {{"step", index},
                      {"line", line},
                      {"active_lanes", std::popcount(step.mask)},
                      {"what", shareableLine(frame.narration)}});
    });
    const Json about = Json::object({{"axis", AxisWarning},
                                     {"holds", walk.extentText(range)},
                                     {"problem", problemSummary(run.data.problem)},
                                     {"path", shareableLine(pathSummary(run))},
                                     {"verdict", verdictHeadline(run)}});
    return fmt::format("{{\"otherData\": {},\n\"traceEvents\": [\n{}\n]}}\n", about.dump(),
                       events.text());
}

std::string stepsAsCsv(const ReportRequest& request)
{
    const UnitWalk walk(request);
    const std::string unit = csvText(walk.unitName());
    // The mark tells a spreadsheet that it is UTF-8.
    std::string text = "\ufeffstep (not time),steps in unit,unit,phase,kind,subject,file,line,"
                       "first lane,lanes,active lanes,lowest address,highest address,what\r\n";
    walk.walk(walk.around(MostFiledSteps), [&](const Frame& frame, const Unit& /*unit*/) {
        const Step& step = frame.step;
        std::string addresses = ",";
        if (step.isAccess() && !step.accesses.empty()) {
            const auto [lowest, highest] = std::ranges::minmax(step.accesses, {}, &Access::address);
            addresses = fmt::format("{},{}", lowest.address, highest.address);
        }
        text += fmt::format(
            "{},{},{},{},{},{},{},{},{},{},{},{},{}\r\n", frame.selection.position.step,
            walk.outline().steps.size(), unit, csvText(shareableLine(step.phase)), kindOf(step),
            csvText(subjectOf(step, walk)), csvText(shareableLine(frame.source().name)),
            step.line.number, step.firstLane, step.laneCount,
            step.kind == StepKind::Barrier ? step.laneCount : std::popcount(step.mask), addresses,
            csvText(shareableLine(frame.narration)));
    });
    return text;
}

} // namespace convscope

// The part of Session that keeps breakpoints and watchpoints, and goes to them.
#include "debugger/Edits.h"
#include "debugger/Session.h"

namespace convscope {

void Session::notify(std::string notice)
{
    m_notice = std::move(notice);
    m_noticedAt = m_selection.position;
}

int Session::lineWithSteps(const std::string& file, int from)
{
    if (!m_trace)
        goTo(m_selection.position);
    const std::vector<SourceFile>& sources = m_run->program->info().sources;
    int found = 0;
    const auto consider = [&](const SourceLine& line) {
        if (line.number >= from && (found == 0 || line.number < found)
            && sources[size_t(line.file)].name == file)
            found = line.number;
    };
    std::ranges::for_each(m_trace->outline().steps, consider, &StepOutline::line);
    if (found == from)
        return found;
    if (!m_sampledLines)
        m_sampledLines = sampleLines(*m_run->program);
    std::ranges::for_each(*m_sampledLines, consider);
    return found;
}

void Session::keepStops(const Stops& stops)
{
    m_stops = {.watchpoints = stops.watchpoints};
    for (Breakpoint breakpoint : stops.breakpoints) {
        if (const SourceFile* const source = sourceNamed(*m_run, breakpoint.source->name)) {
            breakpoint.asked = followLine(breakpoint.source->text, source->text, breakpoint.asked);
            breakpoint.found = lineWithSteps(source->name, breakpoint.asked);
            breakpoint.source = std::make_shared<const SourceFile>(*source);
        }
        m_stops.breakpoints.push_back(std::move(breakpoint));
    }
}

void Session::toggleBreakpoint(const std::string& file, int line)
{
    const auto remove = [&](int at) {
        return std::erase_if(m_stops.breakpoints, [&](const Breakpoint& other) {
            return other.source->name == file && (other.asked == at || other.line() == at);
        });
    };
    notify({});
    const SourceFile* const source = sourceNamed(*m_run, file);
    if (remove(line) > 0 || !source)
        return;
    const int found = lineWithSteps(file, line);
    remove(found);
    m_stops.breakpoints.push_back({std::make_shared<const SourceFile>(*source), line, found});
    if (found == 0)
        notify(fmt::format("No step was seen at or after line {}, so it may never stop.", line));
    else if (found != line)
        notify(fmt::format("Line {} makes no step, so the breakpoint is at line {}.", line, found));
}

void Session::toggleWatchpoint(const Watchpoint& watchpoint)
{
    const bool added = std::erase(m_stops.watchpoints, watchpoint) == 0;
    if (added)
        m_stops.watchpoints.push_back(watchpoint);
    notify(fmt::format("{} {}.", added ? "Watching" : "No longer watching", watchpoint.name()));
}

bool Session::toStop(int direction)
{
    return search(m_stops, direction,
                  m_stops.isEmpty() ? "There is no breakpoint. Click beside a line to set one."
                  : direction > 0   ? "Nothing stops it between here and the end of the run."
                                    : "Nothing stops it between here and the start of the run.",
                  Reach::WholeRun);
}

bool Session::toLastWrite(const Watchpoint& place)
{
    return search({.watchpoints = {place}}, -1,
                  fmt::format("Nothing writes {} before this step.", place.name()),
                  place.output.empty() ? Reach::OneUnit : Reach::WholeRun);
}

bool Session::search(const Stops& stops, int direction, const std::string& failure, Reach reach)
{
    if (!m_trace)
        goTo(m_selection.position);
    if (!m_trace)
        return false;
    Position from = m_selection.position;
    if (direction > 0 && from.step == stepCount() - 1)
        from.step = INT64_MAX; // past what a truncated unit leaves out
    const auto [hit, cancelled] = findHit(*m_run, stops, from, direction, reach, m_progress);
    if (!hit) {
        notify(cancelled ? "The search was cancelled." : failure);
        return false;
    }

    goTo(hit->position);
    if (const int place = m_selection.lane - hit->firstLane;
        place < 0 || (place < 64 && (hit->mask >> place & 1) == 0) || hit->written)
        selectLane(hit->firstLane + (hit->mask == 0 ? 0 : std::countr_zero(hit->mask)));
    if (const Index element = hit->written ? hit->written->elementOf(m_run->data.problem) : -1;
        element >= 0)
        m_selection.element = element;

    const Wording wording(m_run->data.problem, m_run->program->info(), {});
    if (m_selection.position != hit->position)
        notify("The next stop is beyond the part of this unit that can be shown.");
    else if (hit->written)
        notify(capitalised(fmt::format("{} writes {} to {}.",
                                       wording.event({0, m_selection.lane, hit->line}),
                                       valueText(hit->value), hit->written->name())));
    else
        notify(fmt::format("Breakpoint at {}.", wording.line(hit->line)));
    return true;
}

} // namespace convscope

#include "debugger/StopSearch.h"

#include "analysis/checks/Sample.h"

#include <utility>

namespace convscope {
namespace {

constexpr Index StepsBetweenReports = 1 << 14;

/// Watches one unit's steps for stops.
class StopMatcher {
public:
    StopMatcher(const Run& run, const Stops& stops, const Unit& unit)
        : m_sources(run.program->info().sources)
        , m_stops(stops)
        , m_unit(unit)
    {
        for (const Watchpoint& watchpoint : stops.watchpoints)
            m_watched.push_back({&watchpoint, watchpoint.elementOf(run.data.problem)});
    }

    /// Call it for each step, in order. The hit has no position.
    std::optional<Hit> match(const Step& step)
    {
        std::optional<Hit> hit;
        if (m_lineStarts.begins(step) && hasBreakpoint(step.line))
            hit = Hit{{}, step.line, step.firstLane, step.mask};
        for (Watched& watched : m_watched) {
            if (const std::optional<Access> write =
                    watched.place->registers > 0 ? assignment(watched) : store(watched, step))
                hit = Hit{{}, step.line, write->lane, 1, watched.place, write->value};
        }
        return hit;
    }

private:
    struct Watched {
        const Watchpoint* place;
        Index element;
        /// For a register.
        Cell held;
    };

    bool hasBreakpoint(const SourceLine& line) const
    {
        return std::ranges::any_of(m_stops.breakpoints, [&](const Breakpoint& breakpoint) {
            return line.number >= breakpoint.asked && line.number <= breakpoint.line()
                   && m_sources[size_t(line.file)].name == breakpoint.source->name;
        });
    }

    std::optional<Access> store(const Watched& watched, const Step& step) const
    {
        if (step.kind != StepKind::Store)
            return std::nullopt;
        const Buffer& buffer = m_unit.buffers()[size_t(step.buffer)];
        const bool isOutput = watched.element >= 0 && buffer.role == Role::Output;
        if (!isOutput && !watched.place->isIn(buffer))
            return std::nullopt;
        // A kernel may store a wide value over several cells of its scratch.
        const Index width = buffer.role == Role::Scratch
                                ? std::max(1, step.bits / (8 * int(traits(buffer.type).bytes)))
                                : 1;
        std::optional<Access> last;
        for (const Access& access : step.accesses) {
            const Index offset = watched.place->address - access.address;
            if (isOutput ? buffer.layout.elementAtAddress(access.address) == watched.element
                         : offset >= 0 && offset < width)
                last = access;
        }
        return last;
    }

    /// No step stores to a register, so its write shows only as a change.
    std::optional<Access> assignment(Watched& watched) const
    {
        const std::vector<Buffer>& buffers = m_unit.buffers();
        const auto buffer = std::ranges::find_if(
            buffers, [&](const Buffer& other) { return watched.place->isIn(other); });
        if (buffer == buffers.end())
            return std::nullopt;
        const Index address = watched.place->address;
        const Cell now = m_unit.cells(int(buffer - buffers.begin()))[size_t(address)];
        const Cell before = std::exchange(watched.held, now);
        if (now.tag == before.tag && (now.tag != PlainTag || now.value == before.value))
            return std::nullopt;
        const Fold& fold = buffer->folds.front();
        return Access{.lane = int(fold.rows > 1 ? address / fold.columns : address),
                      .value = now.value};
    }

    const std::vector<SourceFile>& m_sources;
    const Stops& m_stops;
    const Unit& m_unit;
    LineStarts m_lineStarts;
    std::vector<Watched> m_watched;
};

/// A faulty shader may store one output from several groups, so only a sound one's are skipped.
bool mayHit(const Run& run, const Stops& stops, const Position& at)
{
    const ProgramInfo& info = run.program->info();
    const bool oneWriter = !info.lanesAreThreads || run.isGood()
                           || (run.inspection.isComplete() && !run.inspection.hasErrors());
    const auto isHere = [&](const Breakpoint& breakpoint) {
        return sourceNamed(run, breakpoint.source->name) != nullptr;
    };
    const auto mayBeWritten = [&](const Watchpoint& place) {
        const Index element = place.elementOf(run.data.problem);
        return element < 0 ? place.output.empty()
                           : !oneWriter || at.stage < info.lastStage()
                                 || run.program->writerOf(element) == at.unit;
    };
    return std::ranges::any_of(stops.breakpoints, isHere)
           || std::ranges::any_of(stops.watchpoints, mayBeWritten);
}

SearchResult searchUnit(const Run& run, const Stops& stops, Position at, const Position& from,
                        int direction, const std::function<bool()>& goesOn)
{
    const std::unique_ptr<Unit> unit = run.program->startUnit(at.stage, at.unit, Tracing::Accesses);
    StopMatcher matcher(run, stops, *unit);
    Lineage lineage;
    SearchResult result;
    const auto observe = [&](const Step& step) {
        if (direction < 0 && at >= from)
            return false;
        if (at.step % StepsBetweenReports == 0 && !goesOn()) {
            result = {.cancelled = true};
            return false;
        }
        if (std::optional<Hit> hit = matcher.match(step); hit && (direction < 0 || at > from)) {
            hit->position = at;
            result.hit = hit;
        }
        ++at.step;
        return !(result.hit && direction > 0) && !lineage.isFull();
    };
    unit->run(lineage, observe, INT64_MAX);
    return result;
}

} // namespace

SearchResult findHit(const Run& run, const Stops& stops, const Position& from, int direction,
                     Reach reach, const Progress& progress)
{
    const ProgramInfo& info = run.program->info();
    for (Index stage = from.stage; stage >= 0 && stage <= info.lastStage(); stage += direction) {
        const Index count = info.stages[size_t(stage)].units();
        const Index first = stage == from.stage ? from.unit : direction > 0 ? 0 : count - 1;
        for (Index unit = first; unit >= 0 && unit < count; unit += direction) {
            if (!mayHit(run, stops, {stage, unit}))
                continue;
            const auto goesOn = [&] {
                return !progress
                       || progress(fmt::format("Searching {} {} of {}", info.unitNoun,
                                               countText(unit), countText(count)),
                                   double(std::abs(unit - first))
                                       / double(direction > 0 ? count - first : first + 1));
            };
            const SearchResult result =
                searchUnit(run, stops, {stage, unit}, from, direction, goesOn);
            if (result.hit || result.cancelled || reach == Reach::OneUnit)
                return result;
        }
    }
    return {};
}

std::set<SourceLine> sampleLines(const Program& program)
{
    constexpr Index SampledUnits = 12;
    constexpr std::uint32_t MostSteps = 1 << 20;
    std::set<SourceLine> lines;
    for (Index stage = 0; stage <= program.info().lastStage(); ++stage) {
        const UnitSample sample = sampleOf(program.info().stages[size_t(stage)].grid, SampledUnits);
        std::set<Index> units(sample.corners.begin(), sample.corners.end());
        units.insert(sample.spread.begin(), sample.spread.end());
        for (const Index unit : units) {
            Lineage lineage;
            const auto observe = [&](const Step& step) {
                lines.insert(step.line);
                return lineage.cursor().step < MostSteps;
            };
            program.startUnit(stage, unit, Tracing::Accesses)->run(lineage, observe, INT64_MAX);
        }
    }
    return lines;
}

} // namespace convscope

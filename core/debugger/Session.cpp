#include "debugger/Session.h"

#include "debugger/Describe.h"
#include "debugger/Edits.h"
#include "tensor/Parallel.h"

namespace convscope {
namespace {

constexpr Index LastStep = INT64_MAX;

} // namespace

Session::Session(std::shared_ptr<const Run> run)
    : m_run(std::move(run))
{
}

Session::Session(OpenedTrace trace)
    : Session(std::make_shared<const Run>(std::move(trace.run)))
{
    const Selection& saved = trace.selection;
    if (!trace.positionHolds || !m_run->program) {
        selectOutput(saved.element);
        return;
    }
    goTo(saved.position);
    m_selection.element = saved.element;
    selectLane(saved.lane);
}

bool Session::enterUnit(Index stage, Index unit)
{
    const Program& program = *m_run->program;
    const std::vector<Stage>& stages = program.info().stages;
    // One past either end of a stage is in its neighbour.
    if (unit < 0 && stage > 0)
        unit = stages[size_t(--stage)].units() - 1;
    else if (unit >= stages[size_t(stage)].units() && stage < lastStage())
        std::tie(stage, unit) = std::pair(stage + 1, Index{0});
    if (unit < 0 || unit >= stages[size_t(stage)].units())
        return false;
    if (m_trace && stage == m_selection.position.stage && unit == m_selection.position.unit)
        return true;

    m_trace = std::make_unique<UnitTrace>(program, stage, unit, std::move(m_trace));
    m_origins = std::make_unique<Origins>(*m_trace, m_run->data.problem);
    m_selection.lane = std::min(m_selection.lane, stages[size_t(stage)].lanes - 1);
    m_selection.position = {stage, unit, 0};
    m_summary.reset();
    m_wording.reset();
    m_terms.reset();
    m_mask.reset();
    m_memories.clear();
    return true;
}

void Session::settleAt(Index step)
{
    m_selection.position.step = std::max<Index>(0, std::min(step, stepCount() - 1));
    if (stepCount() == 0)
        return;
    // The selected lane keeps its place in whichever subgroup is running.
    const StepOutline& outline = m_trace->outline().steps[size_t(m_selection.position.step)];
    int& lane = m_selection.lane;
    if (!outline.has(lane))
        lane = outline.firstLane + lane % outline.laneCount;
}

void Session::followIntoUnit()
{
    const UnitOutline& outline = m_trace->outline();
    if (outline.writes.empty() || outline.writeOf(m_selection.element))
        return;
    const Problem& problem = m_run->data.problem;
    const Index filter = problem.filterOf(m_selection.element);
    const auto interest = [&](const OutputWrite& write) {
        return std::pair(problem.filterOf(write.element) == filter,
                         m_run->judgement.isWrong(write.element));
    };
    m_selection.element = std::ranges::max(outline.writes, {}, interest).element;
}

void Session::goTo(Position position)
{
    if (!m_run->program)
        return;
    const Index stage = std::clamp<Index>(position.stage, 0, lastStage());
    enterUnit(stage, std::clamp<Index>(position.unit, 0,
                                       m_run->program->info().stages[size_t(stage)].units() - 1));
    followIntoUnit();
    settleAt(position.step);
}

bool Session::toUnit(int direction)
{
    if (!m_run->program
        || !enterUnit(m_selection.position.stage, m_selection.position.unit + direction))
        return false;
    followIntoUnit();
    settleAt(0);
    return true;
}

bool Session::stepBy(Index steps)
{
    if (!m_trace)
        goTo(m_selection.position);
    const Index from = m_selection.position.step;
    if (steps > 0 ? from < stepCount() - 1 : from > 0) {
        settleAt(from + steps);
        return true;
    }
    if (!toUnit(steps > 0 ? 1 : -1))
        return false;
    settleAt(steps > 0 ? 0 : LastStep);
    return true;
}

bool Session::toBarrier(int direction)
{
    if (!m_trace)
        goTo(m_selection.position);
    if (!m_trace)
        return false;
    std::vector<Index> stops = m_trace->outline().barriers;
    if (stops.empty())
        std::ranges::transform(m_trace->outline().phases, std::back_inserter(stops),
                               &Phase::firstStep);
    const Index from = m_selection.position.step;
    if (direction > 0) {
        const auto next = std::ranges::upper_bound(stops, from);
        return stepBy(next == stops.end() ? stepCount() + 1 : *next - from);
    }
    const auto next = std::ranges::lower_bound(stops, from);
    return stepBy(next == stops.begin() ? -from - 1 : *std::prev(next) - from);
}

bool Session::toLine(int direction)
{
    if (!m_trace)
        goTo(m_selection.position);
    const auto goOnFrom = [this, direction, lane = m_selection.lane](Index step) {
        for (; step >= 0 && step < stepCount(); step += direction) {
            const StepOutline& outline = m_trace->outline().steps[size_t(step)];
            if (outline.beginsLine && outline.has(lane)) {
                selectEvent({step, lane});
                return true;
            }
        }
        return false;
    };
    if (goOnFrom(m_selection.position.step + direction))
        return true;
    if (!toUnit(direction))
        return false;
    goOnFrom(direction > 0 ? 0 : stepCount() - 1);
    return true;
}

void Session::selectOutput(Index element)
{
    const Index unit = m_run->program ? m_run->program->writerOf(element) : -1;
    if (unit >= 0)
        enterUnit(lastStage(), unit);
    m_selection.element = element;
    if (const OutputWrite* const write = m_trace ? m_trace->outline().writeOf(element) : nullptr)
        selectEvent({write->step, write->lane});
}

void Session::selectEvent(const Event& event)
{
    if (!event || !m_trace)
        return;
    settleAt(event.step);
    selectLane(event.lane);
}

void Session::selectLane(int lane)
{
    if (m_run->program)
        m_selection.lane = std::clamp(
            lane, 0, m_run->program->info().stages[size_t(m_selection.position.stage)].lanes - 1);
}

void Session::selectFinding(const Finding& finding)
{
    if (finding.output)
        selectOutput(*finding.output);
    if (finding.position)
        goTo(*finding.position);
    m_selection.element = finding.output.value_or(m_selection.element);
    if (!finding.lanes.empty())
        selectLane(finding.lanes.front());
}

void Session::selectFirstWrong()
{
    // Where a check has found the fault itself, the wrong outputs are only its effect.
    const std::vector<Finding>& findings = m_run->inspection.findings;
    if (m_run->inspection.hasErrors() && findings.front().kind < FindingKind::DeviceDisagrees)
        return selectFinding(findings.front());
    if (m_run->judgement.firstWrong < 0)
        return;
    selectOutput(m_run->judgement.firstWrong);
    if (const std::optional<Departure>& departure = m_run->departure)
        selectEvent({departure->position.step, departure->lane});
}

void Session::selectOpening()
{
    const Shape shape = m_run->data.problem.outputShape();
    Shape middle(shape.size());
    for (size_t axis = 2; axis < shape.size(); ++axis)
        middle[axis] = shape[axis] / 2;
    selectOutput(elementAt(middle, shape));
    const std::vector<TermRow>& rows = terms().rows;
    selectEvent(rows[size_t(volume(m_run->data.problem.kernelExtents()) / 2)].multiplied);
}

void Session::carryOver(const Frame& earlier)
{
    if (earlier.problem().outputShape() != m_run->data.problem.outputShape())
        return selectOpening();
    selectOutput(earlier.selection.element);
    if (earlier.stepCount() > 0 && m_run->program)
        resumeAt(earlier);
}

/// The same kernel, or an edited one, goes to the same visit to the same line, so that the user can
/// compare the two at one position.
void Session::resumeAt(const Frame& earlier)
{
    const ProgramInfo& info = m_run->program->info();
    const auto& [stage, unit, step] = earlier.selection.position;
    const SourceFile* const source =
        info.lastStage() < stage ? nullptr : sourceNamed(*m_run, earlier.source().name);
    if (!source || info.stages[size_t(stage)].grid != earlier.stage().grid)
        return;
    enterUnit(stage, unit);
    const int lane = earlier.selection.lane;
    if (earlier.stepCount() == stepCount() && earlier.run->program->info().sources == info.sources)
        return selectEvent({step, lane});

    const std::span<const StepOutline> before = earlier.unit->outline.steps;
    const StepOutline& shown = before[size_t(step)];
    const int taker = shown.has(lane) ? lane : shown.firstLane;
    Index visits = std::ranges::count_if(before.first(size_t(step)), [&](const StepOutline& other) {
        return other.line == shown.line && other.has(taker);
    });
    const int line = followLine(earlier.source().text, source->text, shown.line.number);
    Event found;
    for (Index i = 0; i < stepCount() && visits >= 0; ++i) {
        const StepOutline& other = m_trace->outline().steps[size_t(i)];
        if (other.line.number == line && other.has(taker)
            && info.sources[size_t(other.line.file)].name == source->name) {
            found = {i, lane};
            --visits;
        }
    }
    selectEvent(found);
}

const TermReport& Session::terms()
{
    const Index element = m_selection.element;
    if (!m_terms || m_terms->output != element) {
        const Problem& problem = m_run->data.problem;
        const OutputWrite* const write = m_trace ? m_trace->outline().writeOf(element) : nullptr;
        const Explanation* const cause = m_run->diagnosis.confirmed();
        m_terms = std::make_shared<const TermReport>(
            write                      ? compareTerms(*m_origins, *write)
            : cause && !m_run->program ? termsThrough(*cause, m_run->data, element)
                                       : requiredTermsReport(problem, element));
    }
    return *m_terms;
}

/// The summary and the mask each read much of the lineage, so the two are made side by side.
void Session::describeUnit()
{
    const Origins& origins = *m_origins;
    const Index filter = m_run->data.problem.filterOf(m_selection.element);
    if (m_mask && m_mask->filter == filter)
        return;
    PaddingMask mask;
    const auto summarise = [&] {
        const Position& position = m_selection.position;
        const Usage usage = usageOf(origins);
        m_discarded = discardedResults(origins, usage);
        m_summary = std::make_shared<const UnitSummary>(
            summariseUnit(origins, usage, m_run->program->unitName(position.stage, position.unit)));
    };
    parallelRanges(m_summary ? 1 : 2, 1, [&](Index begin, Index end) {
        if (begin == 0)
            mask = paddingMaskOf(origins, filter);
        if (end == 2)
            summarise();
    });
    addDiscarded(mask, origins, m_discarded);
    m_mask = std::make_shared<const PaddingMask>(std::move(mask));
}

Frame Session::frame()
{
    const Problem& problem = m_run->data.problem;
    if (!m_trace)
        goTo(m_selection.position);
    if (!m_wrongUnits)
        m_wrongUnits = std::make_shared<const std::vector<Index>>(findWrongUnits(*m_run));
    if (!m_wording) {
        m_wording = m_trace ? std::make_shared<const Wording>(problem, m_run->program->info(),
                                                              m_trace->outline().buffers)
                            : std::make_shared<const Wording>(problem, ProgramInfo(),
                                                              std::vector<Buffer>());
    }
    const std::vector<TermRow>& rows = terms().rows;
    Frame frame{.run = m_run,
                .selection = m_selection,
                .wording = m_wording,
                .terms = m_terms,
                .wrongUnits = m_wrongUnits,
                .stops = m_stops};
    if (m_noticedAt != m_selection.position)
        m_notice.clear();
    frame.notice = m_notice;
    const auto real = std::ranges::find_if(
        rows, [](const TermRow& row) { return !row.isAddend && row.required >= 0; });
    frame.inputFocus = real == rows.end() ? 0 : real->required.value_or(0);
    frame.weightFocus = rows.front().factor.element;
    if (!m_trace)
        return focused(std::move(frame));

    describeUnit();
    frame.unit = m_summary;
    frame.mask = m_mask;
    if (stepCount() > 0) {
        frame.memories = m_memories;
        describeStep(frame, *m_origins,
                     m_trace->seek(m_selection.position.step, m_selection.lane, m_tabulatesLanes));
        m_memories = frame.memories;
    }
    return focused(std::move(frame));
}

Frame Session::focused(Frame frame)
{
    if (hasFocus())
        std::tie(frame.inputFocus, frame.weightFocus) = std::pair(m_focus.input, m_focus.weight);
    else
        m_focusedAt.reset();
    return frame;
}

} // namespace convscope

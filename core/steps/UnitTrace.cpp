#include "steps/UnitTrace.h"

#include <cassert>

namespace convscope {
namespace {

/// A power of two.
constexpr Index FirstCheckpointInterval = 1024;
constexpr size_t MostCheckpoints = 64;

} // namespace

bool LineStarts::begins(const Step& step)
{
    const Action action{step.kind, step.buffer, step.name};
    if (step.line == m_line && step.firstLane == m_firstLane)
        return action == m_first;
    m_line = step.line;
    m_firstLane = step.firstLane;
    m_first = m_firstActions.try_emplace(step.line, action).first->second;
    return true;
}

const OutputWrite* UnitOutline::writeOf(Index element) const
{
    const auto found = std::ranges::lower_bound(writes, element, {}, &OutputWrite::element);
    return found != writes.end() && found->element == element ? &*found : nullptr;
}

const Phase* UnitOutline::phaseAt(Index step) const
{
    const auto after = std::ranges::upper_bound(phases, step, {}, &Phase::firstStep);
    return after == phases.begin() ? nullptr : &*std::prev(after);
}

UnitTrace::UnitTrace(const Program& program, Index stage, Index unit,
                     std::unique_ptr<UnitTrace> spent)
    : m_program(program)
    , m_stage(stage)
    , m_unit(unit)
    , m_lineage(spent ? std::move(spent->m_lineage).release() : Lineage::Storage())
    , m_checkpointInterval(FirstCheckpointInterval)
{
    // A stage's units are about as long as each other, so this one need not thin its checkpoints.
    if (spent && spent->m_stage == stage) {
        const size_t steps = spent->m_outline.steps.size();
        m_checkpointInterval =
            std::max(m_checkpointInterval, Index(std::bit_ceil(steps / MostCheckpoints + 1)));
        m_outline.steps.reserve(steps);
    }
    spent.reset();
    const std::unique_ptr<Unit> running = program.startUnit(stage, unit, Tracing::Lineage);
    const auto outline = [&](const Step& step) {
        outlineStep(step, *running);
        if ((std::ssize(m_outline.steps) & (m_checkpointInterval - 1)) == 0)
            keepCheckpoint(*running);
        m_outline.truncated = m_lineage.isFull();
        return !m_outline.truncated;
    };
    running->run(m_lineage, outline, INT64_MAX);
    m_outline.buffers = running->buffers();

    std::vector<OutputWrite>& writes = m_outline.writes;
    std::ranges::reverse(writes);
    std::ranges::stable_sort(writes, {}, &OutputWrite::element);
    writes.erase(std::ranges::unique(writes, {}, &OutputWrite::element).begin(), writes.end());
}

void UnitTrace::outlineStep(const Step& step, const Unit& unit)
{
    const Index index = std::ssize(m_outline.steps);
    m_outline.steps.push_back({step.line, std::uint16_t(step.firstLane),
                               std::uint16_t(step.laneCount), m_lineStarts.begins(step)});
    if (step.kind == StepKind::Barrier)
        m_outline.barriers.push_back(index);

    // Subgroups that enter a scope in turn are in one phase; entering it again starts another.
    std::vector<Phase>& phases = m_outline.phases;
    const bool reentered =
        step.kind == StepKind::Scope && step.name == step.phase && step.firstLane == m_phaseLane;
    // Work outside any scope belongs to the phase before it, but not across a barrier.
    const bool unscoped = step.phase.empty() && step.kind != StepKind::Barrier
                          && !m_outline.barriers.empty() && m_outline.barriers.back() == index - 1;
    if (phases.empty() || unscoped
        || (!step.phase.empty() && (reentered || phases.back().name != step.phase))) {
        phases.push_back({std::string(step.phase), index});
        m_phaseLane = step.firstLane;
    }

    if (step.kind != StepKind::Store)
        return;
    const Buffer& buffer = unit.buffers()[size_t(step.buffer)];
    for (size_t i = 0; buffer.isGlobal() && i < step.accesses.size(); ++i) {
        const Access& access = step.accesses[i];
        if (buffer.role == Role::Temporary)
            m_outline.handedOn.push_back({step.buffer, access.address, access.tag});
        else if (const Index element = buffer.layout.elementAtAddress(access.address); element >= 0)
            m_outline.writes.push_back({element, index, access.lane, {access.value, access.tag}});
    }
}

void UnitTrace::keepCheckpoint(const Unit& unit)
{
    if (std::unique_ptr<Unit> copy = unit.checkpoint())
        m_checkpoints.push_back({m_lineage.cursor(), std::move(copy)});
    if (m_checkpoints.size() == MostCheckpoints) {
        m_checkpointInterval *= 2;
        for (size_t i = 0; i < MostCheckpoints / 2; ++i)
            m_checkpoints[i] = std::move(m_checkpoints[2 * i + 1]);
        m_checkpoints.resize(MostCheckpoints / 2);
    }
}

UnitState UnitTrace::seek(Index step, int lane, bool everyLane)
{
    assert(step >= 0 && step < std::ssize(m_outline.steps));
    const Lineage::Cursor end = m_lineage.cursor();
    const auto after = std::ranges::upper_bound(
        m_checkpoints, step, {}, [](const Checkpoint& kept) { return Index(kept.cursor.step); });
    const bool resumes = after != m_checkpoints.begin();
    const std::unique_ptr<Unit> unit = resumes
                                           ? std::prev(after)->unit->checkpoint()
                                           : m_program.startUnit(m_stage, m_unit, Tracing::Lineage);
    m_lineage.rewind(resumes ? std::prev(after)->cursor : Lineage::Cursor());

    UnitState state;
    const auto capture = [&](const Step& taken) {
        if (m_lineage.cursor().step <= step)
            return true;
        state.step = taken;
        state.variables = unit->variables(lane);
        for (int i = 0; everyLane && i < m_program.info().stages[size_t(m_stage)].lanes; ++i)
            state.everyLane.push_back(unit->variables(i));
        state.nextTag = m_lineage.cursor().next;
        for (size_t i = 0; i < unit->buffers().size(); ++i)
            state.cells.push_back(unit->buffers()[i].isGlobal() ? std::vector<Cell>()
                                                                : unit->cells(int(i)));
        return false;
    };
    unit->run(m_lineage, capture, step);
    state.cells.resize(m_outline.buffers.size());
    m_lineage.rewind(end);
    return state;
}

} // namespace convscope

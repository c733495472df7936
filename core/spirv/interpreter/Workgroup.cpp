#include "spirv/interpreter/Workgroup.h"

#include <utility>

namespace convscope::spirv {
namespace {

using Triple = std::array<Index, 3>;

Triple unflattened(Index index, const Triple& size)
{
    return {index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
}

/// One invocation's place.
struct Place {
    Triple groups;
    Triple group;
    Triple size;
    Index index;
    Index subgroupSize;

    Triple local() const { return unflattened(index, size); }
    Triple global() const
    {
        const Triple at = local();
        return {group[0] * size[0] + at[0], group[1] * size[1] + at[1], group[2] * size[2] + at[2]};
    }
    int lane() const { return int(index % subgroupSize); }
    Triple ballot(LaneMask lanes) const
    {
        lanes &= firstLanes(int(subgroupSize));
        return {Index(lanes & Word32.mask()), Index(lanes >> 32)};
    }
};

using spv::BuiltIn;

// clang-format off
constexpr auto BuiltIns = std::to_array<std::pair<BuiltIn, Triple (*)(const Place&)>>({
    {BuiltIn::NumWorkgroups, [](const Place& p) { return p.groups; }},
    {BuiltIn::WorkgroupSize, [](const Place& p) { return p.size; }},
    {BuiltIn::WorkgroupId, [](const Place& p) { return p.group; }},
    {BuiltIn::LocalInvocationId, [](const Place& p) { return p.local(); }},
    {BuiltIn::LocalInvocationIndex, [](const Place& p) { return Triple{p.index}; }},
    {BuiltIn::GlobalInvocationId, [](const Place& p) { return p.global(); }},
    {BuiltIn::SubgroupSize, [](const Place& p) { return Triple{p.subgroupSize}; }},
    {BuiltIn::NumSubgroups, [](const Place& p) { return Triple{ceilDivide(volume(p.size), p.subgroupSize)}; }},
    {BuiltIn::SubgroupId, [](const Place& p) { return Triple{p.index / p.subgroupSize}; }},
    {BuiltIn::SubgroupLocalInvocationId, [](const Place& p) { return Triple{p.lane()}; }},
    {BuiltIn::SubgroupEqMask, [](const Place& p) { return p.ballot(LaneMask{1} << p.lane()); }},
    {BuiltIn::SubgroupGeMask, [](const Place& p) { return p.ballot(~firstLanes(p.lane())); }},
    {BuiltIn::SubgroupGtMask, [](const Place& p) { return p.ballot(~firstLanes(p.lane() + 1)); }},
    {BuiltIn::SubgroupLeMask, [](const Place& p) { return p.ballot(firstLanes(p.lane() + 1)); }},
    {BuiltIn::SubgroupLtMask, [](const Place& p) { return p.ballot(firstLanes(p.lane())); }},
});
// clang-format on

auto builtInRow(BuiltIn builtIn)
{
    return std::ranges::find(BuiltIns, builtIn, &decltype(BuiltIns)::value_type::first);
}

} // namespace

bool isKnown(BuiltIn builtIn)
{
    return builtInRow(builtIn) != BuiltIns.end();
}

Workgroup::Workgroup(const Bindings& bindings, Index index, std::optional<Tracing> tracing)
    : m_bindings(&bindings)
{
    for (int lane = 0; lane < code().invocations(); lane += code().setting.subgroupSize)
        setBuiltIns(m_subgroups.emplace_back(code(), lane, tracing), index);
    for (const SharedVariable& variable : code().shared) {
        const auto size = size_t(variable.size);
        const Cell first{0, variable.zeroed ? ZeroTag : UnwrittenTag};
        m_shared.push_back({std::vector<Bits>(size), std::vector<Cell>(tracing ? size : 0, first)});
    }
}

void Workgroup::setBuiltIns(Subgroup& subgroup, Index index) const
{
    Place place{m_bindings->groupCount, unflattened(index, m_bindings->groupCount),
                code().localSize, 0, subgroup.size()};
    for (const auto& [rows, builtIn] : code().builtIns) {
        const auto valueAt = builtInRow(builtIn)->second;
        for (int lane = 0; lane < subgroup.laneCount(); ++lane) {
            place.index = subgroup.firstLane() + lane;
            const Triple value = valueAt(place);
            for (size_t i = 0; i < rows.size(); ++i)
                subgroup.set(rows[i], lane, {i < value.size() ? Bits(value[i]) : 0});
        }
    }
}

bool Workgroup::runUntraced()
{
    execute(nullptr);
    return !m_halted;
}

void Workgroup::run(Lineage& lineage, const StepObserver& observe, Index detailFrom)
{
    m_detailFrom = detailFrom;
    m_lineage = &lineage;
    execute(&observe);
}

void Workgroup::execute(const StepObserver* observe)
{
    const std::vector<Operation>& operations = code().operations;
    while (!m_halted && !m_subgroups[m_turn].isFinished()) {
        Subgroup& subgroup = m_subgroups[m_turn];
        subgroup.group = this;
        const Operation& operation = operations[subgroup.fetch()];
        operation.run(subgroup, operation);
        if (std::exchange(m_stepped, false)) {
            m_lineage->endStep();
            if (!(*observe)(m_step))
                return;
        }
    }
}

void Workgroup::endTurn(const Operation* barrier)
{
    Subgroup& subgroup = m_subgroups[m_turn];
    if (m_turn == 0)
        m_barrier = barrier;
    const int running = subgroup.firstLane() + std::countr_zero(subgroup.active());
    if (barrier && !subgroup.isWhole())
        return halt(StepKind::DivergentBarrier, *barrier,
                    {running, subgroup.firstLane() + std::countr_one(subgroup.active())});
    if (barrier != m_barrier && m_barrier)
        return halt(StepKind::DivergentBarrier, *m_barrier, {0, subgroup.firstLane()});
    if (barrier != m_barrier)
        return halt(StepKind::DivergentBarrier, *barrier, {running, 0});
    m_turn = (m_turn + 1) % m_subgroups.size();
    // A barrier is one step for the whole group, taken when the last subgroup arrives.
    if (m_turn == 0 && barrier && subgroup.isTracing()) {
        Step& step = beginStep(StepKind::Barrier, subgroup, *barrier);
        step.firstLane = 0;
        step.laneCount = code().invocations();
        step.mask = firstLanes(step.laneCount);
    }
}

void Workgroup::noteIteration(const Operation& branch, Index count, int lane)
{
    // The loops inside an endless one turn too, and those around it have stopped turning. So it is
    // the one that ends last in the code, of those that turn in the second half of the budget.
    if (count > m_bindings->mostIterations / 2 && (!m_outermostLoop || &branch > m_outermostLoop))
        m_outermostLoop = &branch;
    if (count > m_bindings->mostIterations)
        halt(StepKind::EndlessLoop, *m_outermostLoop, {lane});
}

void Workgroup::halt(StepKind why, const Operation& operation, std::initializer_list<int> lanes)
{
    m_halted = true;
    const Subgroup& stuck = m_subgroups[size_t(*lanes.begin() / code().setting.subgroupSize)];
    if (!stuck.isTracing())
        return;
    Step& step = beginStep(why, stuck, operation);
    for (const int lane : lanes)
        step.accesses.push_back({.lane = lane});
}

Step& Workgroup::beginStep(StepKind kind, const Subgroup& subgroup, const Operation& operation)
{
    const Frame& frame = code().frames[operation.frame];
    m_step.kind = kind;
    m_step.name = kind == StepKind::Scope ? frame.name : operation.name;
    m_step.phase = code().frames[frame.outermostCall].name;
    m_step.line = operation.line;
    m_step.atomic = operation.atomic;
    m_stepOperation = &operation;
    m_step.buffer = -1;
    m_step.firstLane = subgroup.firstLane();
    m_step.laneCount = subgroup.laneCount();
    m_step.mask = subgroup.active();
    m_step.accesses.clear();
    m_step.bits = m_step.multiplies = 0;
    m_stepFrame = kind == StepKind::Scope ? frame.parent : operation.frame;
    m_stepped = true;
    return m_step;
}

std::vector<Cell> Workgroup::cells(int buffer) const
{
    return m_shared.at(size_t(buffer) - m_bindings->globals.size()).cells;
}

std::vector<Variable> Workgroup::variables(int lane) const
{
    // A subgroup that is waiting for its turn shows the call that it is waiting in.
    const Subgroup& subgroup = m_subgroups[size_t(lane / code().setting.subgroupSize)];
    const bool stepping = lane >= m_step.firstLane && lane < m_step.firstLane + m_step.laneCount;
    size_t frame = m_stepFrame;
    if (!stepping)
        frame = subgroup.next() == 0 ? 0 : code().operations[subgroup.next() - 1].frame;
    const size_t done = stepping && m_stepOperation
                            ? size_t(m_stepOperation - code().operations.data()) + 1
                            : subgroup.next();
    lane %= subgroup.size();

    std::vector<Variable> result;
    for (;; frame = code().frames[frame].parent) {
        for (const NamedRows& named : code().frames[frame].variables) {
            if (done < named.first || done > named.last)
                continue;
            Variable variable{code().frames[frame].name, std::string(named.name), {}, true};
            bool written = false;
            for (size_t i = 0; i < named.rows.size(); ++i) {
                const Scalar type = named.components[i].type;
                written = written || subgroup.isWritten(named.rows[i], lane);
                variable.values.push_back(valueOf(subgroup.bits(named.rows[i])[lane], type));
                variable.isInteger = variable.isInteger && type.kind != Scalar::Float;
            }
            // HLSL's entry point has the parameters of the function that it calls, under its name.
            if (written && std::ranges::count(result, variable) == 0)
                result.push_back(std::move(variable));
        }
        if (frame == 0)
            return result;
    }
}

} // namespace convscope::spirv

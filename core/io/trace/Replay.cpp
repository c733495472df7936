// A recording as a program. The analyses trust a program's tags, buffers and lanes, and a recording
// may be a stranger's, so each is checked as it is read.
#include "io/trace/Recording.h"

#include "io/trace/StepCode.h"
#include "steps/UnitTrace.h"

#include <unordered_map>

namespace convscope {
namespace {

constexpr Index FarthestAddress = Index{1} << 44;

Step unrecordedStep(int lanes)
{
    return {.kind = StepKind::Compute,
            .name = UnrecordedStep,
            .line = {1, 0},
            .laneCount = lanes,
            .mask = firstLanes(lanes)};
}

class ReplayedUnit final : public Unit {
public:
    /// With no `steps`, it has one, which says that it was not recorded.
    ReplayedUnit(const ProgramInfo& info, const RecordedUnit& unit, std::string_view steps)
        : m_info(info)
        , m_unit(unit)
        , m_lanes(info.stages[size_t(unit.stage)].lanes)
        , m_isRecorded(!steps.empty())
        , m_in(steps)
        , m_cells(unit.buffers.size())
        , m_variables(size_t(m_lanes))
    {
    }

    void run(Lineage& lineage, const StepObserver& observe, Index /*detailFrom*/) override
    {
        if (!m_isRecorded) {
            lineage.endStep();
            observe(unrecordedStep(m_lanes));
        }
        while (!m_in.atEnd()) {
            const Step step = readStep(lineage);
            lineage.endStep();
            if (!observe(step))
                return;
        }
    }

    const std::vector<Buffer>& buffers() const override { return m_unit.buffers; }
    std::vector<Cell> cells(int buffer) const override
    {
        return m_hasState ? m_cells[size_t(buffer)] : std::vector<Cell>();
    }
    std::vector<Variable> variables(int lane) const override
    {
        return m_hasState ? m_variables[size_t(lane)] : std::vector<Variable>();
    }

private:
    const std::string& readName()
    {
        return m_unit.names[size_t(m_in.below(std::ssize(m_unit.names)))];
    }

    Tag readTag(Tag earlier, const Lineage& lineage)
    {
        const Tag tag = m_in.after(earlier);
        StepReader::require(tag < lineage.cursor().next);
        return tag;
    }

    Step readStep(Lineage& lineage)
    {
        constexpr Index MostLines = 1 << 20;
        const auto detail = StepDetail(m_in.below(Index(StepDetail::State) + 1));
        Step step = unrecordedStep(m_lanes);
        step.phase = readName();
        step.line.file = m_in.below(std::ssize(m_info.sources));
        step.line.number = m_in.below(MostLines);
        for (int left = m_in.below(INT32_MAX); left > 0; --left)
            readNode(lineage);
        if (detail >= StepDetail::Accesses)
            readAccesses(step, lineage);
        m_hasState = detail == StepDetail::State;
        if (m_hasState) {
            readCells(lineage);
            readVariables();
        }
        return step;
    }

    void readNode(Lineage& lineage)
    {
        const auto kind = NodeKind(m_in.below(std::ssize(m_history.nodes)));
        const int lane = m_in.below(m_lanes);
        const int buffer = m_in.below(std::ssize(m_unit.buffers));
        Node& node = m_history.nodes[size_t(kind)];
        node.kind = kind;
        node.first = m_in.after(node.first);
        node.second = m_in.after(node.second);
        const Tag next = lineage.cursor().next;
        const bool addresses = kind == NodeKind::Element || kind == NodeKind::Pointer;
        StepReader::require(
            kind != NodeKind::Packed && (!node.hasFirst() || node.first < next)
            && (!node.hasSecond() || node.second < next)
            && (kind != NodeKind::Element || m_unit.buffers[size_t(buffer)].isTensor())
            && (!addresses || isNear(node.address())));
        lineage.add(kind, node.first, node.second, lane, buffer);
    }

    static bool isNear(Index address)
    {
        return address > -FarthestAddress && address < FarthestAddress;
    }

    void readAccesses(Step& step, const Lineage& lineage)
    {
        constexpr Index MostAccesses = 1 << 12;
        step.kind = StepKind(m_in.below(Index(StepKind::Scope) + 1));
        step.name = readName();
        step.buffer = m_in.below(std::ssize(m_unit.buffers) + 1) - 1;
        step.mask &= std::uint64_t(m_in.number());
        step.bits = m_in.below(MostAccesses);
        step.multiplies = m_in.below(MostAccesses);
        step.sharedBy = m_in.below(INT32_MAX);
        StepReader::require(step.kind != StepKind::Barrier
                            && step.isAccess() == (step.buffer >= 0));
        step.accesses.resize(size_t(m_in.below(MostAccesses)));
        for (Access& access : step.accesses) {
            access.lane = m_in.below(m_lanes);
            access.tag = readTag(m_history.access.tag, lineage);
            access.address = m_in.after(m_history.access.address);
            StepReader::require(isNear(access.address));
            m_history.access = access;
        }
        for (Access& access : step.accesses)
            access.value = m_in.value();
    }

    void readCells(const Lineage& lineage)
    {
        const auto count = size_t(m_in.below(std::ssize(m_unit.buffers) + 1));
        for (size_t buffer = 0; buffer < count; ++buffer) {
            if (m_unit.buffers[buffer].isGlobal())
                continue;
            std::vector<Cell>& cells = m_cells[buffer];
            cells.resize(size_t(m_unit.buffers[buffer].size));
            std::vector<size_t> changed(size_t(m_in.below(std::ssize(cells) + 1)));
            for (size_t last = 0; size_t & i : changed) {
                last = i = last + size_t(m_in.below(Index(cells.size() - last)));
                cells[i].tag = m_history.cell = readTag(m_history.cell, lineage);
            }
            for (const size_t i : changed)
                cells[i].value = m_in.value();
        }
    }

    void readVariables()
    {
        constexpr Index Most = 1 << 8;
        for (std::vector<Variable>& variables : m_variables) {
            variables.resize(size_t(m_in.below(Most)));
            for (Variable& variable : variables) {
                variable.scope = readName();
                variable.name = readName();
                variable.isInteger = m_in.number() != 0;
                variable.values.resize(size_t(m_in.below(Most)));
                for (double& value : variable.values)
                    value = m_in.value();
            }
        }
    }

    const ProgramInfo& m_info;
    const RecordedUnit& m_unit;
    int m_lanes;
    bool m_isRecorded;
    StepReader m_in;
    StepHistory m_history;
    /// The two members after it belong to the present step.
    bool m_hasState = false;
    std::vector<std::vector<Cell>> m_cells;
    std::vector<std::vector<Variable>> m_variables;
};

class ReplayedProgram final : public Program {
public:
    explicit ReplayedProgram(std::shared_ptr<const Recording> recording)
        : m_recording(std::move(recording))
    {
        for (const RecordedUnit& unit : m_recording->units) {
            const UnitTrace trace(*this, unit.stage, unit.unit);
            for (const OutputWrite& write : trace.outline().writes)
                m_writers[write.element] = unit.unit;
        }
    }

    const ProgramInfo& info() const override { return m_recording->info; }
    Execution run() const override { refuse("recorded steps cannot be run"); }

    std::unique_ptr<Unit> startUnit(Index stage, Index unit, Tracing /*tracing*/) const override
    {
        const RecordedUnit* const recorded = find(stage, unit);
        return recorded ? std::make_unique<ReplayedUnit>(info(), *recorded, recorded->steps)
                        : std::make_unique<ReplayedUnit>(info(), m_recording->units.front(), "");
    }

    std::string unitName(Index stage, Index unit) const override
    {
        const RecordedUnit* const recorded = find(stage, unit);
        return recorded ? recorded->name
                        : fmt::format("{} {}, not recorded", info().unitNoun, unit);
    }

    Index writerOf(Index output) const override
    {
        const auto found = m_writers.find(output);
        return found == m_writers.end() ? -1 : found->second;
    }

private:
    const RecordedUnit* find(Index stage, Index unit) const
    {
        const std::vector<RecordedUnit>& units = m_recording->units;
        const auto found = std::ranges::find_if(units, [&](const RecordedUnit& recorded) {
            return recorded.stage == stage && recorded.unit == unit;
        });
        return found == units.end() ? nullptr : &*found;
    }

    std::shared_ptr<const Recording> m_recording;
    std::unordered_map<Index, Index> m_writers;
};

} // namespace

std::unique_ptr<Program> replayOf(std::shared_ptr<const Recording> recording)
{
    assert(!recording->units.empty());
    return std::make_unique<ReplayedProgram>(std::move(recording));
}

} // namespace convscope

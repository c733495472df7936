// Taking down a program's steps.
#include "io/trace/Recording.h"

#include "io/trace/StepCode.h"

#include <utility>

namespace convscope {
namespace {

/// For all the units, as they lie in the archive.
constexpr size_t MostPackedBytes = 1'500'000;

struct WindowSize {
    /// On each side of a place.
    Index steps;
    size_t mostBytes;
};

/// Tried in turn. The first keeps a small problem's trace small.
constexpr auto WindowSizes =
    std::to_array<WindowSize>({{512, 120'000}, {64, MostPackedBytes}, {0, MostPackedBytes}});

class UnitRecorder {
public:
    UnitRecorder(const Program& program, RecordedUnit unit)
        : m_recorded(std::move(unit))
        , m_lanes(program.info().stages[size_t(m_recorded.stage)].lanes)
        , m_unit(program.startUnit(m_recorded.stage, m_recorded.unit, Tracing::Lineage))
    {
    }

    /// Nothing if the unit is too long.
    std::optional<RecordedUnit> record()
    {
        const auto observe = [this](const Step& step) {
            write(step);
            return m_out.bytes.size() <= MostStepBytes;
        };
        m_unit->run(m_lineage, observe, 0);
        if (m_out.bytes.size() > MostStepBytes)
            return std::nullopt;
        m_recorded.buffers = m_unit->buffers();
        m_recorded.steps = std::move(m_out.bytes);
        return std::move(m_recorded);
    }

private:
    StepDetail detailOf(const Step& step) const
    {
        const auto holds = [this](const StepWindow& window) {
            return m_index >= window.first && m_index <= window.last;
        };
        if (std::ranges::any_of(m_recorded.windows, holds))
            return StepDetail::State;
        const bool storesOutput =
            step.kind == StepKind::Store && m_unit->buffers()[size_t(step.buffer)].isGlobal();
        return storesOutput || step.kind == StepKind::Scope ? StepDetail::Accesses
                                                            : StepDetail::Outline;
    }

    void write(const Step& step)
    {
        const StepDetail detail = detailOf(step);
        m_out.number(Index(detail));
        writeName(step.phase);
        m_out.number(step.line.file);
        m_out.number(step.line.number);
        writeNodes();
        if (detail >= StepDetail::Accesses)
            writeAccesses(step);
        if (detail == StepDetail::State) {
            writeCells();
            writeVariables();
        }
        ++m_index;
    }

    void writeName(std::string_view name)
    {
        std::vector<std::string>& names = m_recorded.names;
        const Index number = std::ranges::find(names, name) - names.begin();
        if (number == std::ssize(names))
            names.emplace_back(name);
        m_out.number(number);
    }

    void writeNodes()
    {
        m_out.number(m_lineage.cursor().next - m_nextTag);
        for (; m_nextTag < m_lineage.cursor().next; ++m_nextTag) {
            const Node& node = m_lineage[m_nextTag];
            Node& last = m_history.nodes[size_t(node.kind)];
            m_out.number(Index(node.kind));
            m_out.number(node.lane);
            m_out.number(node.buffer);
            m_out.number(std::int32_t(node.first - last.first));
            m_out.number(std::int32_t(node.second - last.second));
            last = node;
        }
    }

    void writeAccesses(const Step& step)
    {
        m_out.number(Index(step.kind));
        writeName(step.name);
        for (const Index number : Shape{step.buffer + 1, Index(step.mask), step.bits,
                                        step.multiplies, step.sharedBy, std::ssize(step.accesses)})
            m_out.number(number);
        for (const Access& access : step.accesses) {
            m_out.number(access.lane);
            m_out.number(std::int32_t(access.tag - m_history.access.tag));
            m_out.number(access.address - m_history.access.address);
            m_history.access = access;
        }
        for (const Access& access : step.accesses)
            m_out.value(access.value);
    }

    /// Those that have changed since the last step that had them.
    void writeCells()
    {
        const std::vector<Buffer>& buffers = m_unit->buffers();
        m_cells.resize(buffers.size());
        m_out.number(std::ssize(buffers));
        for (size_t buffer = 0; buffer < buffers.size(); ++buffer) {
            if (buffers[buffer].isGlobal())
                continue;
            const std::vector<Cell> earlier =
                std::exchange(m_cells[buffer], m_unit->cells(int(buffer)));
            const std::vector<Cell>& cells = m_cells[buffer];
            std::vector<size_t> changed;
            for (size_t i = 0; i < cells.size(); ++i) {
                const Cell was = earlier.empty() ? Cell() : earlier[i];
                if (cells[i].tag != was.tag
                    || std::bit_cast<Index>(cells[i].value) != std::bit_cast<Index>(was.value))
                    changed.push_back(i);
            }
            m_out.number(std::ssize(changed));
            for (size_t last = 0; const size_t i : changed) {
                m_out.number(Index(i - std::exchange(last, i)));
                m_out.number(
                    std::int32_t(cells[i].tag - std::exchange(m_history.cell, cells[i].tag)));
            }
            for (const size_t i : changed)
                m_out.value(cells[i].value);
        }
    }

    void writeVariables()
    {
        for (int lane = 0; lane < m_lanes; ++lane) {
            const std::vector<Variable> variables = m_unit->variables(lane);
            m_out.number(std::ssize(variables));
            for (const Variable& variable : variables) {
                writeName(variable.scope);
                writeName(variable.name);
                m_out.number(variable.isInteger ? 1 : 0);
                m_out.number(std::ssize(variable.values));
                for (const double value : variable.values)
                    m_out.value(value);
            }
        }
    }

    RecordedUnit m_recorded;
    int m_lanes;
    std::unique_ptr<Unit> m_unit;
    Lineage m_lineage;
    Tag m_nextTag = Lineage::Cursor().next;
    Index m_index = 0;
    StepWriter m_out;
    StepHistory m_history;
    std::vector<std::vector<Cell>> m_cells;
};

} // namespace

bool hasUnit(const ProgramInfo& info, const Position& place)
{
    return place.stage >= 0 && place.stage <= info.lastStage() && place.unit >= 0
           && place.unit < info.stages[size_t(place.stage)].units();
}

bool cutAlike(const ProgramInfo& one, const ProgramInfo& other)
{
    const auto isSame = [](const Stage& a, const Stage& b) {
        return a.grid == b.grid && a.lanes == b.lanes;
    };
    return one.lanesAreThreads == other.lanesAreThreads
           && std::ranges::equal(one.stages, other.stages, isSame);
}

Recording recordAround(const Program& program, const std::vector<Position>& places)
{
    struct Wanted {
        Position unit;
        std::vector<Index> steps;
    };
    std::vector<Wanted> wanted;
    for (const Position& place : places) {
        const Position start{place.stage, place.unit, 0};
        if (const auto known = std::ranges::find(wanted, start, &Wanted::unit);
            known != wanted.end())
            known->steps.push_back(place.step);
        else if (hasUnit(program.info(), place) && wanted.size() < MostRecordedUnits)
            wanted.push_back({start, {place.step}});
    }

    Recording recording{program.info()};
    size_t packedRoom = MostPackedBytes;
    size_t room = MostStepBytes;
    for (const auto& [at, steps] : wanted) {
        for (const auto& [reach, mostBytes] : WindowSizes) {
            RecordedUnit blank{at.stage, at.unit, program.unitName(at.stage, at.unit)};
            for (const Index step : steps) {
                const Index middle = std::clamp<Index>(step, 0, INT32_MAX);
                blank.windows.push_back({std::max<Index>(middle - reach, 0), middle + reach});
            }
            std::optional<RecordedUnit> unit = UnitRecorder(program, std::move(blank)).record();
            if (!unit || unit->steps.size() > room)
                break;
            if (const size_t packed = zipped({{"steps", {unit->steps}, true}}).size;
                packed <= std::min(mostBytes, packedRoom)) {
                packedRoom -= packed;
                room -= unit->steps.size();
                recording.units.push_back(std::move(*unit));
                break;
            }
        }
    }
    return recording;
}

bool takesRecordedSteps(const Program& program, const Recording& recording)
{
    const ProgramInfo& info = program.info();
    const auto isTaken = [&](const RecordedUnit& saved) {
        const std::optional<RecordedUnit> here =
            UnitRecorder(program, {saved.stage, saved.unit, {}, saved.windows}).record();
        return here && here->steps == saved.steps && here->names == saved.names;
    };
    return info.sources == recording.info.sources && info.variant == recording.info.variant
           && cutAlike(info, recording.info) && std::ranges::all_of(recording.units, isTaken);
}

} // namespace convscope

#include "debugger/Edits.h"
#include "io/Privacy.h"
#include "report/Text.h"
#include "report/html/PageData.h"

#include <fmt/core.h>

#include <set>

namespace convscope {
namespace {

constexpr Index MostPageSteps = 5000;
constexpr size_t MostCellChanges = 60'000;
constexpr Index MostCellsOfBuffer = 16'384;
constexpr size_t MostVariables = 32;
constexpr size_t MostSourceLines = 3000;
constexpr size_t LongestSourceLine = 300;

struct CellChange {
    int buffer = 0;
    Index address = 0;
    double value = 0;
    Origin::Kind kind = Origin::Unwritten;
    Role role = Role::Scratch;
    Index contents = 0;

    bool isNumber() const { return kind != Origin::Unwritten && kind != Origin::Pointer; }
};

struct PageStep {
    SourceLine line;
    Index narration = 0;
    int lane = 0;
    Shape variables;
    int buffer = -1;
    std::set<Index> addresses;
    /// The first step's are all that the memory holds by then.
    std::vector<CellChange> changes;
};

Paint pointerPaint()
{
    return {{categoryColor(1)}, {categoryColor(1)}};
}

std::vector<LegendKey> memoryKeys(const std::vector<PageStep>& steps)
{
    std::vector<LegendKey> keys{rampKey("−", Ramp::Diverging, "+"), specialKey(Special::Padding),
                                specialKey(Special::Unwritten)};
    const auto storesPointers = [](const PageStep& step) {
        return std::ranges::count(step.changes, Origin::Pointer, &CellChange::kind) > 0;
    };
    if (std::ranges::any_of(steps, storesPointers))
        keys.insert(keys.end(),
                    {{"", {pointerPaint()}, "points to a tensor"}, specialKey(Special::Discarded)});
    return keys;
}

class PageRecorder {
public:
    PageRecorder(const UnitWalk& walk, const StepRange& range)
        : m_walk(walk)
        , m_cells(walk.outline().buffers.size())
        , m_scales(m_cells.size(), ValueScale(true))
    {
        walk.walk(range, [this](const Frame& frame, const Unit& unit) {
            if (fits())
                record(frame, unit);
        });
    }

    bool fits() const { return m_changes <= MostCellChanges; }
    const std::vector<PageStep>& steps() const { return m_steps; }
    const std::vector<std::string>& texts() const { return m_texts.values(); }

    Json stepsJson(Palette& palette)
    {
        std::vector<Json> rows;
        for (const PageStep& step : m_steps) {
            Shape changes;
            for (const CellChange& change : step.changes) {
                changes.insert(changes.end(),
                               {change.buffer, change.address, palette.numberOf(paintOf(change)),
                                m_texts.numberOf(change.isNumber() ? valueText(change.value) : ""),
                                change.contents});
            }
            rows.push_back(Json::array(
                {step.line.file, step.line.number, step.narration, step.lane, step.variables,
                 step.buffer, Shape(step.addresses.begin(), step.addresses.end()), changes}));
        }
        return Json::array(rows);
    }

private:
    Paint paintOf(const CellChange& change) const
    {
        if (change.kind == Origin::Unwritten)
            return Paint::of(Special::Unwritten);
        if (change.kind == Origin::Padding)
            return Paint::of(Special::Padding);
        if (change.kind == Origin::Pointer) {
            // One to scratch memory stands in for padding, or for an output that nobody wants.
            return change.role <= Role::Output
                       ? pointerPaint()
                       : Paint::of(change.role == Role::Discard ? Special::Discarded
                                                                : Special::Padding);
        }
        return Paint::of([&](Ground ground) {
            return m_scales[size_t(change.buffer)].cell(change.value, ground);
        });
    }

    Index textNumber(std::string_view text) { return m_texts.numberOf(shareableLine(text)); }

    void record(const Frame& frame, const Unit& unit)
    {
        const Step& step = frame.step;
        PageStep recorded{step.line, textNumber(frame.narration), frame.selection.lane};
        for (const Variable& variable : frame.variables) {
            if (!variable.values.empty() && recorded.variables.size() < MostVariables)
                recorded.variables.push_back(
                    textNumber(variable.name + '=' + variableText(variable)));
        }
        if (step.isAccess() && !unit.buffers()[size_t(step.buffer)].isGlobal()) {
            recorded.buffer = step.buffer;
            for (const Access& access : step.accesses)
                recorded.addresses.insert(access.address);
        }
        const bool storesNothing = step.kind == StepKind::Load || step.kind == StepKind::Compute;
        for (size_t i = 0; i < unit.buffers().size(); ++i) {
            const Buffer& buffer = unit.buffers()[i];
            if (!buffer.isGlobal()
                && (!storesNothing || m_steps.empty() || buffer.role == Role::Registers))
                noteChanges(int(i), unit.cells(int(i)), recorded.changes);
        }
        m_changes += recorded.changes.size();
        m_steps.push_back(std::move(recorded));
    }

    void noteChanges(int buffer, std::vector<Cell> cells, std::vector<CellChange>& changes)
    {
        std::vector<Cell>& before = m_cells[size_t(buffer)];
        cells.resize(std::min(cells.size(), size_t(MostCellsOfBuffer)));
        before.resize(cells.size());
        for (size_t address = 0; address < cells.size(); ++address) {
            const auto& [value, tag] = cells[address];
            // Bits are compared, since a NaN never equals itself.
            if (tag == before[address].tag
                && std::bit_cast<Index>(value) == std::bit_cast<Index>(before[address].value))
                continue;
            const Origin origin = m_walk.origins().of(tag);
            changes.push_back({buffer, Index(address), value, origin.kind, origin.role,
                               textNumber(m_walk.wording().contents(origin))});
            if (changes.back().isNumber())
                m_scales[size_t(buffer)].include(value);
        }
        before = std::move(cells);
    }

    const UnitWalk& m_walk;
    std::vector<std::vector<Cell>> m_cells;
    std::vector<ValueScale> m_scales;
    Numbering<std::string> m_texts;
    std::vector<PageStep> m_steps;
    size_t m_changes = 0;
};

/// Only files that have a recorded step and, of a very long one, only the lines that have.
Json sourcesJson(const ProgramInfo& info, const std::vector<PageStep>& steps, std::string& leftOut)
{
    std::vector<std::set<size_t>> visited(info.sources.size());
    for (const PageStep& step : steps)
        visited[size_t(step.line.file)].insert(size_t(step.line.number));
    std::vector<Json> files;
    for (const SourceFile& file : info.sources) {
        const std::set<size_t>& numbers = visited[files.size()];
        const std::string name = shareableLine(file.name);
        const std::string text = numbers.empty() ? "" : sourceWithoutPaths(file.text);
        const std::vector<std::string_view> lines = sourceLines(text);
        const bool isCut = lines.size() > MostSourceLines;
        std::vector<Json> kept;
        for (size_t number = 1; number <= lines.size(); ++number) {
            std::string line(lines[number - 1].substr(0, lines[number - 1].find('\r')));
            if (!isCut || numbers.contains(number))
                kept.push_back(Json::array(
                    {number, plainLine(withEachReplaced(line, "\t", "    "), LongestSourceLine)}));
        }
        if (isCut)
            leftOut += fmt::format(" Of {}, only the lines that those steps take are here.", name);
        files.push_back(Json::object({{"name", name}, {"lines", Json::array(kept)}}));
    }
    return Json::array(files);
}

Json buffersJson(const UnitOutline& outline, std::string& leftOut)
{
    std::vector<Json> buffers;
    for (const Buffer& buffer : outline.buffers) {
        const std::string name = shareableLine(buffer.name);
        std::vector<Json> folds;
        for (const Fold& fold : buffer.folds) {
            const Index room = MostCellsOfBuffer - fold.offset;
            std::vector<std::string> phases;
            for (const std::string& phase : fold.phases)
                phases.push_back(shareableLine(phase));
            if (room >= fold.columns)
                folds.push_back(Json::object({{"name", shareableLine(fold.name)},
                                              {"offset", fold.offset},
                                              {"rows", std::min(fold.rows, room / fold.columns)},
                                              {"columns", fold.columns},
                                              {"phases", phases}}));
        }
        if (!buffer.isGlobal() && buffer.size > MostCellsOfBuffer)
            leftOut += fmt::format(" Of {}, only the first {} cells are here.", name,
                                   countText(MostCellsOfBuffer));
        buffers.push_back(Json::object({{"name", name}, {"folds", Json::array(folds)}}));
    }
    return Json::array(buffers);
}

Json phasesJson(const UnitWalk& walk, const StepRange& range)
{
    Numbering<std::string> names;
    std::vector<Json> phases;
    for (const auto& [name, steps] : walk.phasesIn(range)) {
        const Color color = categoryColor(names.numberOf(name));
        phases.push_back(Json::object({{"name", shareableLine(name)},
                                       {"first", steps.first},
                                       {"end", steps.end},
                                       {"color", cssColor(color)},
                                       {"ink", cssColor(inkOn(color))}}));
    }
    return Json::array(phases);
}

} // namespace

RecordedSteps recordSteps(const ReportRequest& request, Palette& palette)
{
    const ProgramInfo& info = request.run->program->info();
    const UnitWalk walk(request);
    StepRange range;
    std::optional<PageRecorder> recorder;
    for (Index most = MostPageSteps; !recorder || (!recorder->fits() && most > 0); most /= 3) {
        range = walk.around(most);
        recorder.emplace(walk, range);
    }
    if (recorder->steps().empty())
        return {};
    range.end = range.first + std::ssize(recorder->steps());

    std::vector<Json> landmarks;
    for (const auto& [step, text] : walk.landmarksIn(range))
        landmarks.push_back(Json::object({{"step", step}, {"text", text}}));
    std::string extent = walk.extentText(range);
    const Json sources = sourcesJson(info, recorder->steps(), extent);
    const Json buffers = buffersJson(walk.outline(), extent);
    const Json rows = recorder->stepsJson(palette);
    return {Json::object({
                {"extent", extent},
                {"first", range.first},
                {"selected", walk.selectedStep()},
                {"laneNoun", info.laneNoun},
                {"memoryTitle", info.lanesAreThreads ? "LDS" : "Scratch and registers"},
                {"unwritten", palette.numberOf(Paint::of(Special::Unwritten))},
                {"unwrittenText", walk.wording().contents({})},
                {"keys", palette.keysJson(memoryKeys(recorder->steps()))},
                {"phases", phasesJson(walk, range)},
                {"landmarks", Json::array(landmarks)},
                {"sources", sources},
                {"buffers", buffers},
                {"rows", rows},
                {"texts", recorder->texts()},
            }),
            range};
}

} // namespace convscope

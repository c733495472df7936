// A recording in a trace's manifest and entries.
#include "io/Notebook.h"
#include "io/trace/Layouts.h"
#include "io/trace/Recording.h"
#include "io/trace/StepCode.h"
#include "tensor/Memory.h"

namespace convscope {
namespace {

/// Those that a CPU kernel's buffers have.
constexpr auto RecordedRoles = std::to_array<Named<Role>>({{"input", Role::Input},
                                                           {"weights", Role::Weights},
                                                           {"bias", Role::Bias},
                                                           {"output", Role::Output},
                                                           {"constants", Role::Constants},
                                                           {"scratch", Role::Scratch},
                                                           {"discard", Role::Discard},
                                                           {"registers", Role::Registers}});
/// In all of a unit's own buffers.
constexpr Index MostRecordedCells = 1 << 24;

std::string stepsEntry(const RecordedUnit& unit)
{
    return fmt::format("steps/{}.bin", unit.unit);
}

Json bufferJson(const Buffer& buffer)
{
    std::vector<Json> folds;
    for (const Fold& fold : buffer.folds)
        folds.push_back(Json::object({{"name", fold.name}, {"columns", fold.columns}}));
    return Json::object({{"name", buffer.name},
                         {"role", nameIn(RecordedRoles, buffer.role)},
                         {"dtype", traits(buffer.type).name},
                         {"size", buffer.size},
                         {"written", buffer.written},
                         {"layout", buffer.isTensor() ? layoutJson(buffer.layout) : Json()},
                         {"folds", Json::array(folds)}});
}

Index numberWithin(const Json& json, Index least, Index most)
{
    const Index number = json.integer();
    StepReader::require(number >= least && number <= most);
    return number;
}

Buffer readBuffer(const Json& json, const Case& data)
{
    Buffer buffer{.name = json["name"].text(),
                  .role = rowNamed(RecordedRoles, "role", json["role"].text()).value,
                  .type = parseDType(json["dtype"].text()),
                  .size = numberWithin(json["size"], 0, Index{1} << 40),
                  .written = json["written"].boolean()};
    StepReader::require(buffer.role != Role::Bias || data.bias);
    if (buffer.isTensor()) {
        buffer.layout = readLayout(json["layout"], buffer.role == Role::Output
                                                       ? data.problem.outputShape()
                                                       : data.operand(buffer.role).shape());
        // A kernel may leave gaps, but not ones that dwarf the tensor.
        const Index dense = Layout(buffer.layout.shape(), buffer.layout.order()).span();
        StepReader::require(buffer.layout.span() / 64 <= dense);
        requireMemory(16 * double(buffer.layout.span()), "a recorded buffer");
    }
    for (const Json& fold : json["folds"].items()) {
        const Index columns = numberWithin(fold["columns"], 1, MostRecordedCells);
        buffer.folds.push_back(
            {fold["name"].text(), 0, ceilDivide(buffer.size, columns), columns, {}});
    }
    StepReader::require(buffer.folds.size() == (buffer.isGlobal() ? 0 : 1));
    return buffer;
}

RecordedUnit readUnit(const Json& json, const ZipReader& archive, const Case& data,
                      const Stage& stage)
{
    RecordedUnit unit{.unit = numberWithin(json["unit"], 0, stage.units() - 1),
                      .name = json["name"].text(),
                      .names = json["names"].texts()};
    for (const Json& window : json["windows"].items())
        unit.windows.push_back({window["first"].integer(), window["last"].integer()});
    Index cells = 0;
    for (const Json& item : json["buffers"].items()) {
        const Buffer& buffer = unit.buffers.emplace_back(readBuffer(item, data));
        cells += buffer.isGlobal() ? 0 : buffer.size;
        StepReader::require(cells <= MostRecordedCells && unit.buffers.size() < LocalVariables);
    }
    unit.steps = archive.read(stepsEntry(unit)).text();
    StepReader::require(unit.steps.size() <= MostStepBytes
                        && unit.windows.size() <= MostBookmarks + 3);
    return unit;
}

} // namespace

Json recordingJson(const Recording& recording, std::vector<ZipEntry>& entries)
{
    const ProgramInfo& info = recording.info;
    assert(info.stages.size() == 1 && "a CPU kernel has one stage");
    std::vector<std::string> sources;
    for (const auto& [name, text] : info.sources) {
        sources.push_back(name);
        entries.push_back({"source/" + name, {text}, true});
    }
    std::vector<Json> units;
    for (const RecordedUnit& unit : recording.units) {
        std::vector<Json> windows;
        for (const auto& [first, last] : unit.windows)
            windows.push_back(Json::object({{"first", first}, {"last", last}}));
        std::vector<Json> buffers;
        std::ranges::transform(unit.buffers, std::back_inserter(buffers), bufferJson);
        units.push_back(Json::object({{"unit", unit.unit},
                                      {"name", unit.name},
                                      {"windows", Json::array(windows)},
                                      {"buffers", Json::array(buffers)},
                                      {"names", unit.names}}));
        entries.push_back({stepsEntry(unit), {unit.steps}, true});
    }
    return Json::object({{"unit_noun", info.unitNoun},
                         {"grid", info.stages[0].grid},
                         {"lanes", info.stages[0].lanes},
                         {"sources", sources},
                         {"units", Json::array(units)}});
}

Recording readRecording(const Json& json, const ZipReader& archive, const Case& data)
{
    const Stage stage{"", json["grid"].integers(), int(numberWithin(json["lanes"], 1, 64))};
    const auto isPositive = [](Index size) { return size > 0; };
    const std::vector<std::string> sources = json["sources"].texts();
    const std::vector<Json> units = json["units"].items();
    // No kernel has more units than outputs, but for a few that pad a tile.
    StepReader::require(!stage.grid.empty() && std::ranges::all_of(stage.grid, isPositive)
                        && stage.units() / 64 <= elementCount(data.problem.outputShape())
                        && !sources.empty() && sources.size() <= MostRecordedUnits
                        && units.size() <= MostRecordedUnits);
    Recording recording{
        {.unitNoun = json["unit_noun"].text(), .laneNoun = "lane", .stages = {stage}}};
    // The archive's size is a limit only if no entry is read twice.
    for (const std::string& name : sources) {
        StepReader::require(std::ranges::count(sources, name) == 1);
        recording.info.sources.push_back(
            {name, std::string(archive.read("source/" + name).text())});
    }
    for (const Json& unit : units) {
        StepReader::require(
            std::ranges::count(recording.units, unit["unit"].integer(), &RecordedUnit::unit) == 0);
        recording.units.push_back(readUnit(unit, archive, data, stage));
    }
    return recording;
}

} // namespace convscope

#include "debugger/DeviceLds.h"

#include "analysis/Wording.h"
#include "debugger/LdsRounding.h"
#include "spirv/ShaderProgram.h"

namespace convscope {
namespace {

const ShaderProgram& shaderToDump(const Run& run)
{
    const auto* const shader = dynamic_cast<const ShaderProgram*>(run.program.get());
    if (!shader)
        refuse("{} is not a shader that can be stepped, so it has no LDS on a device", run.path);
    if (run.heldBack)
        refuse("{} was held back from the device for an error, so its LDS there cannot be read",
               run.path);
    return *shader;
}

size_t deviceToDump(const PathRequest& request, Devices& devices)
{
    if (request.interpret)
        refuse("the device's LDS needs a Vulkan device, and the interpreter was chosen");
    if (devices.list().empty())
        refuse("there is no Vulkan device to read LDS from");
    const Index device = request.device.value_or(0);
    if (device < 0 || device >= std::ssize(devices.list()))
        refuse("there is no Vulkan device {}", device);
    return size_t(device);
}

/// The index of the last one at or before `step`.
Index barrierBefore(Index step, const UnitOutline& outline, const std::string& unitName)
{
    const std::vector<Index>& barriers = outline.barriers;
    if (barriers.empty())
        refuse("{} takes no barrier, and the device's LDS is read only at one", unitName);
    if (step < barriers.front())
        refuse("the device's LDS is read at a barrier, and {} has taken none by step {}; its "
               "first is step {}",
               unitName, step, barriers.front());
    return std::ranges::upper_bound(barriers, step) - barriers.begin() - 1;
}

void compareCells(DeviceLds& lds, UnitTrace& trace, const Case& data,
                  std::span<const SharedCell> dumped)
{
    const UnitState state = trace.seek(lds.position.step, 0);
    const Origins origins(trace, data.problem);
    LdsRounding rounding(origins, data);
    for (DeviceLds::Memory& memory : lds.memories) {
        const std::vector<Cell>& cells = state.cells[size_t(memory.buffer)];
        const bool zeroed = trace.outline().buffers[size_t(memory.buffer)].zeroed;
        const double typical = typicalSize(cells);
        assert(cells.size() <= dumped.size());
        for (size_t i = 0; i < cells.size(); ++i) {
            const bool written = zeroed || cells[i].tag != UnwrittenTag;
            const bool differs = written && !rounding.explains(cells[i], dumped[i], typical);
            memory.cells.push_back({dumped[i].value, cells[i].value, written, differs});
            lds.written += written ? 1 : 0;
            lds.differing += differs ? 1 : 0;
        }
        dumped = dumped.subspan(cells.size());
    }
    assert(dumped.empty());
}

/// "lds[8], is 1.5 on the device and 0 in the interpreter".
std::string firstDifference(const DeviceLds& lds)
{
    for (const DeviceLds::Memory& memory : lds.memories) {
        const auto cell = std::ranges::find(memory.cells, true, &DeviceLds::Cell::differs);
        if (cell == memory.cells.end())
            continue;
        const auto text = [&](double value) {
            return valueText(cell->device) == valueText(cell->interpreter)
                       ? fmt::format("{}", value)
                       : valueText(value);
        };
        return fmt::format("{}[{}], is {} on the device and {} in the interpreter", memory.name,
                           cell - memory.cells.begin(), text(cell->device),
                           text(cell->interpreter));
    }
    return {};
}

} // namespace

const DeviceLds::Memory* DeviceLds::memoryOf(int buffer) const
{
    const auto found = std::ranges::find(memories, buffer, &Memory::buffer);
    return found == memories.end() ? nullptr : &*found;
}

DeviceLds readDeviceLds(const Run& run, const Position& position, const PathRequest& request,
                        Devices& devices)
{
    const ShaderProgram& shader = shaderToDump(run);
    const size_t device = deviceToDump(request, devices);
    UnitTrace trace(shader, position.stage, position.unit);
    const UnitOutline& outline = trace.outline();
    DeviceLds lds{.deviceName = devices.list()[device].name,
                  .unitName = shader.unitName(position.stage, position.unit),
                  .barrierCount = std::ssize(outline.barriers)};
    for (size_t i = 0; i < outline.buffers.size(); ++i) {
        if (outline.buffers[i].role == Role::Shared)
            lds.memories.push_back({int(i), outline.buffers[i].name});
    }
    if (lds.memories.empty())
        refuse("{} has no shared memory", lds.unitName);
    lds.barrier = barrierBefore(position.step, outline, lds.unitName);
    lds.position = {position.stage, position.unit, outline.barriers[size_t(lds.barrier)]};
    lds.line = outline.steps[size_t(lds.position.step)].line;

    const Shape zyx =
        coordinatesOf(position.unit, shader.info().stages[size_t(position.stage)].grid);
    const BarrierPlace place{size_t(position.stage), {zyx[2], zyx[1], zyx[0]}, lds.barrier};
    const std::vector<SharedCell> dumped = concerning("the device's LDS cannot be read", [&] {
        return dumpSharedMemory(shader.dispatch(), place, devices, device, request.timeLimit);
    });
    compareCells(lds, trace, run.data, dumped);
    return lds;
}

std::string deviceLdsText(const DeviceLds& lds)
{
    const std::string place = fmt::format(
        "At barrier {} of {} in {} (step {}{})", lds.barrier + 1, lds.barrierCount, lds.unitName,
        lds.position.step, lds.line.number > 0 ? fmt::format(", line {}", lds.line.number) : "");
    if (lds.written == 0)
        return place + " no cell of LDS has been written, so there is nothing to compare.";
    const std::string cells =
        fmt::format("{} written cell{}", countText(lds.written), lds.written == 1 ? "" : "s");
    if (lds.differing == 0)
        return fmt::format("{}, LDS on {} agrees with the interpreter's in the {}.", place,
                           lds.deviceName, cells);
    return fmt::format(
        "{}, LDS on {} differs from the interpreter's in {} of the {}. The first, {}. "
        "Look for a race, or a read of memory that is unwritten or out of bounds; "
        "if there is none, suspect the driver.",
        place, lds.deviceName, countText(lds.differing), cells, firstDifference(lds));
}

Json deviceLdsJson(const DeviceLds& lds)
{
    std::vector<Json> memories;
    for (const DeviceLds::Memory& memory : lds.memories) {
        std::vector<Json> device;
        std::vector<Json> interpreter;
        std::vector<Index> differing;
        for (const DeviceLds::Cell& cell : memory.cells) {
            if (cell.differs)
                differing.push_back(std::ssize(device));
            device.emplace_back(cell.device);
            interpreter.push_back(cell.written ? Json(cell.interpreter) : Json());
        }
        memories.push_back(Json::object({{"name", memory.name},
                                         {"device", Json::array(device)},
                                         {"interpreter", Json::array(interpreter)},
                                         {"differing", differing}}));
    }
    return Json::object({{"device", lds.deviceName},
                         {"unit", lds.unitName},
                         {"barrier", lds.barrier + 1},
                         {"barriers", lds.barrierCount},
                         {"step", lds.position.step},
                         {"line", lds.line.number},
                         {"written", lds.written},
                         {"differing", lds.differing},
                         {"memories", Json::array(memories)},
                         {"text", deviceLdsText(lds)}});
}

} // namespace convscope

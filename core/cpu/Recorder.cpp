#include "cpu/Recorder.h"

#include "tensor/Memory.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <utility>

namespace convscope {
namespace {

/// Unwinds the kernel once the observer has seen enough.
struct Stopped {};

bool takesPart(std::uint64_t mask, int lane)
{
    return (mask >> lane & 1) != 0;
}

} // namespace

Recorder::Recorder(int lanes, Kernel kernel)
    : m_lanes(lanes)
    , m_kernel(std::move(kernel))
{
}

void Recorder::addTensor(std::string_view name, Role role, const Tensor& tensor)
{
    m_buffers.push_back({std::string(name), role, tensor.type(), tensor.layout(), {}});
    m_memory.push_back({{std::make_shared<Tensor>(tensor), tensor.data<std::byte>()},
                        tensor.bytes().size(),
                        size_t(traits(tensor.type()).bytes),
                        {}});
}

void Recorder::run(Lineage& lineage, const StepObserver& observe, Index /*detailFrom*/)
{
    m_lineage = &lineage;
    m_observe = &observe;
    try {
        m_kernel(*this);
        flush();
    } catch (const Stopped&) {
        m_pending = false;
    }
}

std::vector<Cell> Recorder::cells(int buffer) const
{
    return m_memory[size_t(buffer)].cells;
}

std::vector<Variable> Recorder::variables(int lane) const
{
    std::vector<Variable> result;
    for (const Scope& scope : m_scopes) {
        for (const Watch& watch : scope.watches) {
            result.push_back(
                {std::string(scope.name), std::string(watch.name), {double(watch.value)}, true});
        }
    }
    for (size_t i = 0; i < m_buffers.size(); ++i) {
        const std::vector<Cell>& cells = m_memory[i].cells;
        const bool single = m_buffers[i].role == Role::Registers && std::ssize(cells) == m_lanes;
        if (single && cells[size_t(lane)].tag != UnwrittenTag)
            result.push_back({"registers", m_buffers[i].name, {cells[size_t(lane)].value}, false});
    }
    return result;
}

void* Recorder::addScratch(const ScratchShape& shape, DType type, size_t elementBytes)
{
    const std::string name(shape.name);
    const Fold fold{name, 0, ceilDivide(shape.size, shape.columns), shape.columns, {}};
    const size_t bytes = size_t(shape.size) * elementBytes;
    const std::shared_ptr<std::byte> memory = allocateBytes(bytes);
    m_buffers.push_back({name, shape.role, type, {}, {fold}});
    m_memory.push_back({memory, bytes, elementBytes, std::vector<Cell>(size_t(shape.size))});
    return memory.get();
}

int Recorder::registers(std::string_view name, int count)
{
    for (size_t i = 0; i < m_buffers.size(); ++i) {
        if (m_buffers[i].role == Role::Registers && m_buffers[i].name == name)
            return int(i);
    }
    // Several registers are drawn as columns, so that a tile of them lies along a wide view.
    const Fold fold =
        count == 1 ? Fold{std::string(name), 0, 1, m_lanes, {}}
                   : Fold{fmt::format("{}: {} registers", name, count), 0, m_lanes, count, {}};
    m_buffers.push_back({std::string(name), Role::Registers, DType::F32, {}, {fold}});
    m_memory.push_back({nullptr, 0, 1, std::vector<Cell>(size_t(count) * size_t(m_lanes))});
    return int(m_buffers.size()) - 1;
}

void Recorder::assign(int buffer, int index, const LaneCells& value)
{
    std::vector<Cell>& cells = m_memory[size_t(buffer)].cells;
    const size_t count = cells.size() / size_t(m_lanes);
    for (size_t lane = 0; lane < size_t(m_lanes); ++lane)
        cells[lane * count + size_t(index)] = value.cells[lane];
}

void Recorder::enterScope(std::string_view name, std::initializer_list<Watch> watches,
                          const Site& site)
{
    flush();
    m_scopes.push_back({name, watches});
    ++m_depth;
    if (!name.empty())
        begin(StepKind::Scope, name, firstLanes(m_lanes), site);
}

void Recorder::load(const void* base, const Spread& spread, LaneCells& value, const Site& site)
{
    begin(StepKind::Load, {}, spread.mask, site);
    const Place place = locate(base);
    m_step.buffer = place.buffer;
    for (int lane = 0; lane < value.count; ++lane) {
        Cell& cell = value.cells[size_t(lane)];
        cell.tag = PlainTag;
        if (!takesPart(spread.mask, lane))
            continue;
        const Index address = place.address + spread.offsets[size_t(lane)];
        cell.tag =
            m_buffers[size_t(place.buffer)].isTensor()
                ? m_lineage->leaf(NodeKind::Element, std::uint64_t(address), lane, place.buffer)
                : m_memory[size_t(place.buffer)].cells.at(size_t(address)).tag;
        m_step.accesses.push_back({lane, cell.tag, address, cell.value});
    }
}

void Recorder::compute(std::string_view name, std::uint64_t mask, LaneCells& value,
                       const Site& site, const std::function<Tag(Lineage&, int)>& tagOf)
{
    begin(StepKind::Compute, name, mask, site);
    for (int lane = 0; lane < value.count; ++lane) {
        Cell& cell = value.cells[size_t(lane)];
        cell.tag = tagOf(*m_lineage, lane);
        if (takesPart(mask, lane))
            m_step.accesses.push_back({lane, cell.tag, 0, cell.value});
    }
}

void Recorder::store(const void* base, const Spread& spread, const LaneCells& value,
                     const Site& site)
{
    begin(StepKind::Store, {}, spread.mask, site);
    const Place place = locate(base);
    m_step.buffer = place.buffer;
    for (int lane = 0; lane < value.count; ++lane) {
        if (!takesPart(spread.mask, lane))
            continue;
        const Index address = place.address + spread.offsets[size_t(lane)];
        Cell cell = value.cells[size_t(lane)];
        if (!m_buffers[size_t(place.buffer)].isTensor()) {
            cell.tag = m_lineage->copy(cell, place.buffer, address, lane);
            m_memory[size_t(place.buffer)].cells.at(size_t(address)) = cell;
        }
        m_step.accesses.push_back({lane, cell.tag, address, cell.value});
    }
}

void Recorder::storePointer(const void* slot, const void* target, const Site& site)
{
    flush();
    const Place place = locate(target);
    const Tag tag =
        m_lineage->leaf(NodeKind::Pointer, std::uint64_t(place.address), 0, place.buffer);
    store(slot, {.mask = 1}, {1, {Cell{double(place.address), tag}}}, site);
}

Recorder::Place Recorder::locate(const void* pointer) const
{
    for (size_t i = 0; i < m_memory.size(); ++i) {
        const std::uintptr_t distance = reinterpret_cast<std::uintptr_t>(pointer)
                                        - reinterpret_cast<std::uintptr_t>(m_memory[i].start.get());
        if (distance < m_memory[i].bytes)
            return {int(i), Index(distance / m_memory[i].elementBytes)};
    }
    assert(false && "a kernel used a pointer outside its buffers");
    return {};
}

void Recorder::flush()
{
    if (std::exchange(m_pending, false)) {
        m_lineage->endStep();
        if (!(*m_observe)(m_step))
            throw Stopped();
    }
    m_scopes.resize(m_depth);
}

void Recorder::begin(StepKind kind, std::string_view name, std::uint64_t mask, const Site& site)
{
    flush();
    const auto outermost =
        std::ranges::find_if(m_scopes, [](const Scope& scope) { return !scope.name.empty(); });
    m_step.kind = kind;
    m_step.name = name;
    m_step.phase = outermost == m_scopes.end() ? std::string_view() : outermost->name;
    m_step.line = int(site.line());
    m_step.buffer = -1;
    m_step.laneCount = m_lanes;
    m_step.mask = mask;
    m_step.accesses.clear();
    m_pending = true;
}

} // namespace convscope

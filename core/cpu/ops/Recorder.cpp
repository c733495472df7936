#include "cpu/ops/Recorder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <utility>

namespace convscope {
namespace {

/// Unwinds the kernel once the observer has seen enough.
struct Stopped {};

} // namespace

Recorder::Recorder(const ProgramInfo& info, Kernel kernel)
    : m_info(info)
    , m_lanes(info.stages[0].lanes)
    , m_kernel(std::move(kernel))
{
}

void Recorder::addBuffer(Buffer buffer, const Block& block)
{
    m_memory.push_back({block, bitsOf(buffer.type), {}});
    m_buffers.push_back(std::move(buffer));
}

void Recorder::run(Lineage& lineage, const StepObserver& observe, Index detailFrom)
{
    m_detailFrom = detailFrom;
    m_lineage = &lineage;
    m_observe = &observe;
    try {
        m_kernel(*this);
        endStep();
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
    size_t next = 0;
    for (const Scope& scope : m_scopes) {
        for (; next < scope.watchesEnd; ++next) {
            const auto& [name, value] = m_watches[next];
            result.push_back({std::string(scope.name), std::string(name), {double(value)}, true});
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

std::byte* Recorder::addScratch(const ScratchShape& shape, DType type, size_t elementBytes)
{
    const std::string name(shape.name);
    const Fold fold{name, 0, ceilDivide(shape.size, shape.columns), shape.columns, {}};
    m_buffers.push_back({name, shape.role, type, {}, {fold}, shape.size, true});
    m_memory.push_back({Block(size_t(shape.size) * elementBytes), 8 * int(elementBytes),
                        std::vector<Cell>(size_t(shape.size))});
    return m_memory.back().block.data();
}

std::byte* Recorder::addTable(const ScratchShape& shape, size_t entryBytes)
{
    std::byte* const table = addScratch(shape, DType::F64, entryBytes);
    m_memory.back().holdsPointers = true;
    return table;
}

int Recorder::registers(std::string_view name, int count)
{
    for (size_t i = 0; i < m_buffers.size(); ++i) {
        if (m_buffers[i].role == Role::Registers && m_buffers[i].name == name
            && m_buffers[i].size >= count * m_lanes)
            return int(i);
    }
    // Several registers are drawn as columns, so that a tile of them lies along a wide view.
    const Fold fold =
        count == 1 ? Fold{std::string(name), 0, 1, m_lanes, {}}
                   : Fold{fmt::format("{}: {} registers", name, count), 0, m_lanes, count, {}};
    m_buffers.push_back(
        {std::string(name), Role::Registers, DType::F32, {}, {fold}, count * m_lanes});
    m_memory.push_back({{}, 8, std::vector<Cell>(size_t(count) * size_t(m_lanes))});
    return int(m_buffers.size()) - 1;
}

void Recorder::assign(int buffer, int index, const Vector& value)
{
    Memory& memory = m_memory[size_t(buffer)];
    const VectorCells& lanes = value.lanes();
    const size_t count = memory.cells.size() / size_t(m_lanes);
    for (size_t lane = 0; lane < size_t(m_lanes); ++lane)
        memory.cells[lane * count + size_t(index)] =
            lane < size_t(lanes.count) ? lanes.parts[0][lane] : Cell();
    memory.saved.reset();
}

void Recorder::addScope(std::string_view name, std::initializer_list<Watch> watches,
                        const Site& site)
{
    m_scopes.resize(m_depth - 1);
    Scope scope = m_scopes.empty() ? Scope() : m_scopes.back();
    m_watches.resize(scope.watchesEnd);
    m_watches.insert(m_watches.end(), watches);
    scope.name = name;
    scope.watchesEnd = m_watches.size();
    if (scope.phase.empty()) {
        const auto shared = std::ranges::find(m_shared, name, &Named<Index>::name);
        scope.phase = name;
        scope.sharedBy = shared == m_shared.end() ? 1 : int(shared->value);
    }
    m_scopes.push_back(scope);
    if (!name.empty())
        begin(StepKind::Scope, name, firstLanes(m_lanes), site);
}

void Recorder::load(Pointer from, const Spread& spread, VectorCells& value, const Site& site)
{
    begin(StepKind::Load, {}, spread.mask, site);
    const Place place = locate(from);
    const Buffer& buffer = m_buffers[size_t(place.buffer)];
    const std::span<const Cell> cells = m_memory[size_t(place.buffer)].cells;
    m_step.buffer = place.buffer;
    m_step.bits = bitsOf(from.type);
    const auto tagAt = [&](Index address, int lane) {
        if (buffer.role == Role::Constants)
            return PlainTag;
        if (buffer.isTensor())
            return m_lineage->leaf(NodeKind::Element, std::uint64_t(address), lane, place.buffer);
        return m_lineage->loaded(size_t(address) < cells.size() ? cells[size_t(address)].tag
                                                                : UnwrittenTag,
                                 place.buffer, address, lane);
    };
    const bool listed = wantsAccesses();
    for (int lane = 0; lane < value.count; ++lane) {
        // The lanes of a broadcast share one load.
        const bool again = lane > 0 && spread.has(lane - 1)
                           && spread.offsets[size_t(lane)] == spread.offsets[size_t(lane - 1)];
        for (int i = 0; spread.has(lane) && i < value.partCount; ++i) {
            const Index address = place.address + (spread.offsets[size_t(lane)] + i) * place.width;
            LaneCells& part = value.parts[size_t(i)];
            Cell& cell = part[size_t(lane)];
            cell.tag = again ? part[size_t(lane - 1)].tag : tagAt(address, lane);
            if (listed)
                m_step.accesses.push_back({lane, cell.tag, address, cell.value});
        }
    }
}

void Recorder::compute(std::string_view name, int multiplies, VectorCells& value, const Site& site,
                       const TagOf& tagOf)
{
    begin(StepKind::Compute, name, firstLanes(value.count), site);
    m_step.multiplies = multiplies;
    for (int lane = 0; lane < value.count; ++lane)
        value.parts[0][size_t(lane)].tag = tagOf(*m_lineage, lane);
    listResults(value);
}

void Recorder::multiplyAdd(std::string_view name, const VectorCells& a, const VectorCells& b,
                           const VectorCells& sum, std::uint64_t mask, VectorCells& value,
                           const Site& site)
{
    begin(StepKind::Compute, name, mask, site);
    m_step.multiplies = a.partCount * value.count;
    Lineage& lineage = *m_lineage;
    for (size_t lane = 0; lane < size_t(value.count); ++lane) {
        Cell total = sum.parts[0][lane];
        for (size_t i = 0; (mask >> lane & 1) != 0 && i < size_t(a.partCount); ++i)
            total.tag = lineage.multiplyAdd(a.parts[i][lane], b.parts[i][lane], total, int(lane));
        value.parts[0][lane].tag = total.tag;
    }
    listResults(value);
}

void Recorder::listResults(const VectorCells& value)
{
    for (int lane = 0; wantsAccesses() && lane < value.count; ++lane) {
        const Cell& cell = value.parts[0][size_t(lane)];
        if ((m_step.mask >> lane & 1) != 0)
            m_step.accesses.push_back({lane, cell.tag, 0, cell.value});
    }
}

void Recorder::store(Pointer to, const Spread& spread, const VectorCells& value, const Site& site)
{
    begin(StepKind::Store, {}, spread.mask, site);
    const Place place = locate(to);
    const Buffer& buffer = m_buffers[size_t(place.buffer)];
    Memory& memory = m_memory[size_t(place.buffer)];
    m_step.buffer = place.buffer;
    m_step.bits = std::max(bitsOf(to.type), memory.elementBits);
    memory.saved.reset();
    for (int lane = 0; lane < value.count; ++lane) {
        for (int i = 0; spread.has(lane) && i < value.partCount; ++i) {
            const Index address = place.address + (spread.offsets[size_t(lane)] + i) * place.width;
            Cell cell = value.parts[size_t(i)][size_t(lane)];
            if (!buffer.isGlobal() && buffer.holds(address)
                && buffer.holds(address + place.width - 1)) {
                cell.tag = m_lineage->copy(cell, place.buffer, address, lane);
                std::fill_n(memory.cells.begin() + address, place.width, cell);
            }
            m_step.accesses.emplace_back() = {lane, cell.tag, address, cell.value};
        }
    }
}

void Recorder::storePointer(const void* slot, Pointer target, const Site& site)
{
    const Place place = locate(target);
    VectorCells entry{.count = 1};
    entry.parts[0][0] = {
        double(place.address),
        m_lineage->leaf(NodeKind::Pointer, std::uint64_t(place.address), 0, place.buffer)};
    store({slot, DType::U8}, {.mask = 1}, entry, site);
}

Recorder::Place Recorder::locate(Pointer pointer) const
{
    for (size_t i = 0; i < m_memory.size(); ++i) {
        const Block& block = m_memory[i].block;
        const int elementBits = m_memory[i].elementBits;
        if (!block.contains(pointer.base))
            continue;
        const Index bits = 8 * (pointer.base - block.data()) + pointer.index * bitsOf(pointer.type);
        return {int(i), bits / elementBits, std::max(1, bitsOf(pointer.type) / elementBits)};
    }
    assert(false && "a kernel used a pointer outside its buffers");
    return {};
}

int Recorder::fileOf(const Site& site)
{
    for (const auto& [name, file] : m_files) {
        if (name == site.file_name())
            return file;
    }
    const auto found = std::ranges::find_if(m_info.sources, [&](const SourceFile& source) {
        return std::string_view(site.file_name()).ends_with('/' + source.name);
    });
    assert(found != m_info.sources.end() && "a step is outside the kernel's own files");
    return m_files.emplace_back(site.file_name(), int(found - m_info.sources.begin())).second;
}

void Recorder::report()
{
    m_lineage->endStep();
    if (!(*m_observe)(m_step))
        throw Stopped();
}

void Recorder::begin(StepKind kind, std::string_view name, std::uint64_t mask, const Site& site)
{
    m_scopes.resize(m_depth);
    const Scope innermost = m_scopes.empty() ? Scope() : m_scopes.back();
    m_step.kind = kind;
    m_step.name = name;
    m_step.phase = innermost.phase;
    m_step.line = {int(site.line()), fileOf(site)};
    m_step.buffer = -1;
    m_step.laneCount = m_lanes;
    m_step.mask = mask;
    m_step.accesses.clear();
    m_step.bits = m_step.multiplies = 0;
    m_step.sharedBy = innermost.sharedBy;
}

} // namespace convscope

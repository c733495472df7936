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
        for (const Watch& watch : scope.watches)
            result.push_back(
                {std::string(scope.name), std::string(watch.name), {double(watch.value)}, true});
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

Tag Recorder::tagAt(const Place& place, Index address, int lane)
{
    const Buffer& buffer = m_buffers[size_t(place.buffer)];
    if (buffer.role == Role::Constants)
        return PlainTag;
    if (buffer.isTensor())
        return m_lineage->leaf(NodeKind::Element, std::uint64_t(address), lane, place.buffer);
    const Tag held = buffer.holds(address)
                         ? m_memory[size_t(place.buffer)].cells[size_t(address)].tag
                         : UnwrittenTag;
    return m_lineage->loaded(held, place.buffer, address, lane);
}

void Recorder::load(Pointer from, const Spread& spread, std::span<LaneCells> values,
                    const Site& site)
{
    begin(StepKind::Load, {}, spread.mask, site);
    const Place place = locate(from);
    m_step.buffer = place.buffer;
    m_step.bits = bitsOf(from.type);
    for (int lane = 0; lane < values[0].count; ++lane) {
        // The lanes of a broadcast share one load.
        const bool again = lane > 0 && spread.has(lane - 1)
                           && spread.offsets[size_t(lane)] == spread.offsets[size_t(lane - 1)];
        for (size_t i = 0; spread.has(lane) && i < values.size(); ++i) {
            const Index address =
                place.address + (spread.offsets[size_t(lane)] + Index(i)) * place.width;
            Cell& cell = values[i].cells[size_t(lane)];
            cell.tag = again ? values[i].cells[size_t(lane - 1)].tag : tagAt(place, address, lane);
            m_step.accesses.push_back({lane, cell.tag, address, cell.value});
        }
    }
}

void Recorder::compute(std::string_view name, std::uint64_t mask, int multiplies, LaneCells& value,
                       const Site& site, const TagOf& tagOf)
{
    begin(StepKind::Compute, name, mask, site);
    m_step.multiplies = multiplies;
    for (int lane = 0; lane < value.count; ++lane) {
        Cell& cell = value.cells[size_t(lane)];
        cell.tag = tagOf(*m_lineage, lane);
        if ((mask >> lane & 1) != 0)
            m_step.accesses.push_back({lane, cell.tag, 0, cell.value});
    }
}

void Recorder::store(Pointer to, const Spread& spread, std::span<const LaneCells> values,
                     const Site& site)
{
    begin(StepKind::Store, {}, spread.mask, site);
    const Place place = locate(to);
    const Buffer& buffer = m_buffers[size_t(place.buffer)];
    m_step.buffer = place.buffer;
    m_step.bits = std::max(bitsOf(to.type), m_memory[size_t(place.buffer)].elementBits);
    for (int lane = 0; lane < values[0].count; ++lane) {
        for (size_t i = 0; spread.has(lane) && i < values.size(); ++i) {
            const Index address =
                place.address + (spread.offsets[size_t(lane)] + Index(i)) * place.width;
            Cell cell = values[i].cells[size_t(lane)];
            if (!buffer.isGlobal() && buffer.holds(address)
                && buffer.holds(address + place.width - 1)) {
                cell.tag = m_lineage->copy(cell, place.buffer, address, lane);
                std::fill_n(m_memory[size_t(place.buffer)].cells.begin() + address, place.width,
                            cell);
            }
            m_step.accesses.push_back({lane, cell.tag, address, cell.value});
        }
    }
}

void Recorder::storePointer(const void* slot, Pointer target, const Site& site)
{
    flush();
    const Place place = locate(target);
    const Tag tag =
        m_lineage->leaf(NodeKind::Pointer, std::uint64_t(place.address), 0, place.buffer);
    const LaneCells entry{1, {Cell{double(place.address), tag}}};
    store({slot, DType::U8}, {.mask = 1}, {&entry, 1}, site);
}

Recorder::Place Recorder::locate(Pointer pointer) const
{
    for (size_t i = 0; i < m_memory.size(); ++i) {
        const auto& [block, elementBits, cells] = m_memory[i];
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
    m_step.line = {int(site.line()), fileOf(site)};
    m_step.buffer = -1;
    m_step.laneCount = m_lanes;
    m_step.mask = mask;
    m_step.accesses.clear();
    m_step.bits = m_step.multiplies = 0;
    const auto shared = std::ranges::find(m_shared, m_step.phase, &Named<Index>::name);
    m_step.sharedBy = shared == m_shared.end() ? 1 : int(shared->value);
    m_pending = true;
}

} // namespace convscope

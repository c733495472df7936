#include "spirv/interpreter/Cells.h"

#include <cmath>

namespace convscope::spirv {

void requireTypes(const Buffer& buffer, std::span<const Component> accessed)
{
    const int width = 8 * traits(buffer.type).bytes;
    const bool nibbles = buffer.type == DType::I4 || buffer.type == DType::U4;
    for (const auto& [offset, type] : accessed) {
        const bool floats = type.kind == Scalar::Float;
        const bool fits = floats || nibbles ? type.width == width && floats == isFloat(buffer.type)
                                                  && buffer.type != DType::BF16
                                            : type.width >= width;
        if (fits || buffer.size == 0)
            continue;
        refuse("it takes its {} as {}{}, and the case has {}{}", buffer.name, floats ? "f" : "int",
               type.width, traits(buffer.type).name,
               buffer.isTensor()
                   ? "; --dtype, or \"case\" in the launch file, sets the type of a generated case"
                   : "");
    }
}

SharedCells::SharedCells(Subgroup& subgroup, const Operation& operation)
    : m_subgroup(subgroup)
    , m_operation(operation)
    , m_buffer(int(operation.region.first + std::ssize(subgroup.group->bindings().globals)))
    , m_bits(subgroup.group->shared(operation.region.first).bits)
    , m_cells(subgroup.group->shared(operation.region.first).cells)
{
}

Step& SharedCells::beginStep(StepKind kind) const
{
    Step& step = m_subgroup.group->beginStep(kind, m_subgroup, m_operation);
    step.buffer = m_buffer;
    step.bits = 8 * traits(m_subgroup.group->buffers()[size_t(m_buffer)].type).bytes;
    return step;
}

void SharedCells::loadRow(size_t component) const
{
    const Row row = m_operation.result[component];
    const Scalar type = m_operation.components[component].type;
    const Bits* const offsets =
        m_operation.variableOffset == NoRow ? nullptr : m_subgroup.bits(m_operation.variableOffset);
    const auto fixed = Bits(m_operation.components[component].offset - m_operation.window.base);
    m_subgroup.setTags(
        row, lanes(),
        [=, this, bits = m_subgroup.bits(row), held = m_bits, cells = m_cells](int lane) {
            const Bits offset = fixed + (offsets ? offsets[lane] : 0);
            const bool isWritten = offset < cells.size() && cells[offset].tag != UnwrittenTag;
            const Fields::Word word = isWritten ? Fields::Word{held[offset], cells[offset].tag}
                                                : load(Index(offset), type, lane, nullptr);
            bits[lane] = word.bits;
            return word.tag;
        });
}

void SharedCells::store(Index offset, Scalar type, const Fields::Word& word, int lane,
                        Step& step) const
{
    const int invocation = m_subgroup.firstLane() + lane;
    Cell cell{valueOf(word.bits, type), word.tag};
    write(offset, type, word.bits);
    if (Bits(offset) < m_cells.size()) {
        cell.tag = m_subgroup.hasLineage()
                       ? m_subgroup.group->lineage().copy(cell, m_buffer, offset, invocation)
                       : ZeroTag;
        m_cells[size_t(offset)] = cell;
    }
    step.accesses.emplace_back() = {invocation, cell.tag, offset, cell.value};
}

GlobalCells::GlobalCells(Subgroup& subgroup, const Operation& operation)
    : m_subgroup(subgroup)
    , m_operation(operation)
    , m_buffer(subgroup.group->buffers()[size_t(operation.window.buffer)])
    , m_bytes(subgroup.group->bindings().globals[size_t(operation.window.buffer)].bytes())
    , m_width(8 * traits(m_buffer.type).bytes)
    , m_lanes(subgroup.active())
{
    const Window& window = operation.window;
    if (window.begin != INT64_MIN || window.end != INT64_MAX) {
        forLanes(subgroup.active(), [&](int lane) {
            const auto address =
                Index(Bits(offsetOf(subgroup, operation, 0, lane)) + Bits(window.base));
            m_lanes &= ~(LaneMask(address < window.begin || address >= window.end) << lane);
        });
        if (m_lanes != 0)
            requireTypes(m_buffer, operation.components);
    }
    if (m_buffer.role == Role::Temporary && !m_buffer.written && subgroup.group->bindings().await)
        awaitEarlierPass();
}

void GlobalCells::awaitEarlierPass() const
{
    std::vector<Index> addresses;
    for (size_t i = 0; i < m_operation.components.size(); ++i) {
        forLanes(m_lanes, [&](int lane) {
            for (int part = 0; part < m_operation.components[i].type.width / m_width; ++part)
                addresses.push_back(addressOf(offsetOf(m_subgroup, m_operation, i, lane)) + part);
        });
    }
    m_subgroup.group->bindings().await(m_operation.window.buffer, addresses);
}

Step& GlobalCells::beginStep(StepKind kind) const
{
    Step& step = m_subgroup.group->beginStep(kind, m_subgroup, m_operation);
    step.buffer = m_operation.window.buffer;
    step.bits = m_width;
    step.mask = m_lanes;
    return step;
}

double GlobalCells::elementValue(Bits bits) const
{
    if (m_buffer.type == DType::F32)
        return std::bit_cast<float>(std::uint32_t(bits));
    double value = 0;
    readValues(m_buffer.type, reinterpret_cast<const std::byte*>(&bits), {&value, 1});
    return value;
}

Bits GlobalCells::readElements(Index offset, Scalar type) const
{
    Bits bits = 0;
    for (int shift = 0; shift < type.width; shift += m_width)
        bits |= readBits(m_bytes, Index(Bits(offset) + Bits(shift / 8)), m_width) << shift;
    return bits;
}

void GlobalCells::write(Index offset, Scalar type, Bits bits) const
{
    if (Bits(offset) < m_bytes.size())
        std::memcpy(&m_bytes[size_t(offset)], &bits,
                    std::min<size_t>(type.width / 8, m_bytes.size() - size_t(offset)));
}

Fields::Word GlobalCells::loadElement(Index address, int invocation) const
{
    Workgroup& group = *m_subgroup.group;
    const int index = m_operation.window.buffer;
    const auto leaf = [&](NodeKind kind, Tag brief) {
        return m_subgroup.hasLineage()
                   ? group.lineage().leaf(kind, Bits(address), invocation, index)
                   : brief;
    };
    if (!m_buffer.written && m_buffer.role != Role::Output) {
        const Bits bits = readBits(m_bytes, Index(Bits(address) * Bits(m_width / 8)), m_width);
        if (m_buffer.role == Role::Constants)
            return {bits};
        const bool unwritten = m_buffer.role == Role::Temporary && bits == firstLanes(m_width);
        return {bits, unwritten ? leaf(NodeKind::Unwritten, UnwrittenTag)
                                : leaf(NodeKind::Element, ZeroTag)};
    }
    if (const auto found = group.stored().find({index, address}); found != group.stored().end())
        return found->second;
    if (!m_buffer.zeroed)
        return {m_buffer.holds(address) ? firstLanes(m_width) : 0,
                leaf(NodeKind::Unwritten, UnwrittenTag)};
    // Other groups add their own terms to this cell, and a group is traced alone.
    const bool shared =
        m_operation.atomic && group.code().setting.groups > 1 && m_subgroup.hasLineage();
    return {0, shared ? group.lineage().add(NodeKind::Opaque, PlainTag, PlainTag, invocation)
                      : ZeroTag};
}

Fields::Word GlobalCells::load(Index offset, Scalar type, int lane, Step* step) const
{
    const int invocation = m_subgroup.firstLane() + lane;
    std::array<Tag, 8> tags{};
    size_t parts = 0;
    Bits bits = 0;
    for (int shift = 0; shift < type.width; shift += m_width) {
        const Index address = addressOf(offset) + Index(parts);
        const Fields::Word element = loadElement(address, invocation);
        bits |= element.bits << shift;
        tags[parts++] = element.tag;
        if (step)
            step->accesses.emplace_back() = {invocation, element.tag, address,
                                             elementValue(element.bits)};
    }
    if (parts == 1 || !m_subgroup.hasLineage())
        return {bits, tags[0]};
    return {bits,
            m_subgroup.group->fields(type.width, invocation).joined(std::span(tags).first(parts))};
}

/// To store one half or byte, a shader swaps the whole word, with its neighbours as they were.
bool GlobalCells::isPutBack(Index address, const Fields::Word& element) const
{
    Workgroup& group = *m_subgroup.group;
    const auto stored = group.stored().find({m_operation.window.buffer, address});
    const bool isFirst = stored == group.stored().end();
    const double old = elementValue(!isFirst          ? stored->second.bits
                                    : m_buffer.zeroed ? 0
                                                      : firstLanes(m_width));
    const double now = elementValue(element.bits);
    if (old != now && !(std::isnan(old) && std::isnan(now)))
        return false;
    if (!isFirst || !m_subgroup.hasLineage())
        return true;
    const NodeKind kind = group.lineage()[group.fields(m_width, 0).coreOf(element.tag)].kind;
    return kind < NodeKind::Product || kind == NodeKind::Opaque;
}

void GlobalCells::store(Index offset, Scalar type, const Fields::Word& word, int lane,
                        Step& step) const
{
    const int invocation = m_subgroup.firstLane() + lane;
    const bool isKept = m_subgroup.group->code().read.contains(step.buffer);
    for (int shift = 0; shift < type.width; shift += m_width) {
        const Index address = addressOf(offset) + shift / m_width;
        Fields::Word element{word.bits >> shift & firstLanes(m_width), word.tag};
        const double value = elementValue(element.bits);
        if (type.width > m_width && m_subgroup.hasLineage())
            element.tag = m_subgroup.group->fields(type.width, invocation)
                              .moved(word.tag, firstLanes(m_width) << shift, -shift, value);
        if (m_operation.atomic && type.width > m_width && isPutBack(address, element))
            continue;
        if (isKept && m_buffer.holds(address))
            m_subgroup.group->stored()[{step.buffer, address}] = element;
        step.accesses.emplace_back() = {invocation, element.tag, address, value};
    }
}

} // namespace convscope::spirv

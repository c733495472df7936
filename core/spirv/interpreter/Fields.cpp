#include "spirv/interpreter/Fields.h"

namespace convscope::spirv {
namespace {

/// What a copy or a mask is a copy of; PlainTag for any other node.
Tag insideOf(const Node& node)
{
    if (node.kind == NodeKind::Masked)
        return node.second == ZeroTag ? node.first : node.second;
    return node.kind == NodeKind::Copy ? node.first : PlainTag;
}

} // namespace

Fields::Fields(Lineage& lineage, const std::vector<Buffer>& buffers, int width, int lane)
    : m_lineage(lineage)
    , m_buffers(buffers)
    , m_width(width)
    , m_lane(lane)
{
}

Tag Fields::coreOf(Tag tag) const
{
    while (const Tag inside = insideOf(m_lineage[tag]))
        tag = inside;
    return tag;
}

Tag Fields::rewrapped(Tag tag, Tag core)
{
    // The outermost few are all that a route shows.
    std::array<Tag, 8> wrappers{};
    size_t count = 0;
    for (; insideOf(m_lineage[tag]) != PlainTag; tag = insideOf(m_lineage[tag])) {
        const Node& node = m_lineage[tag];
        if (node.kind == NodeKind::Copy ? count + 1 < wrappers.size()
                                        : node.second == ZeroTag && count < wrappers.size())
            wrappers[count++] = tag;
    }
    while (count > 0)
        core = m_lineage.like(wrappers[--count], core);
    return core;
}

Fields::List Fields::fieldsOf(Tag core) const
{
    List list;
    if (m_lineage[core].kind != NodeKind::Packed)
        list.fields[list.count++] = {0, m_width, core};
    for (Tag tag = core; m_lineage[tag].kind == NodeKind::Packed; tag = m_lineage[tag].second) {
        const Node& node = m_lineage[tag];
        list.fields[list.count++] = {node.fieldOffset(), node.fieldWidth(), node.first};
    }
    return list;
}

Tag Fields::tagOf(std::span<const Field> fields)
{
    if (fields.size() == 1 && fields[0].offset == 0)
        return fields[0].tag;
    Tag rest = PlainTag;
    for (size_t i = fields.size(); i-- > 0;)
        rest = m_lineage.add(NodeKind::Packed, fields[i].tag, rest, m_lane,
                             Node::field(fields[i].offset, fields[i].width));
    return rest;
}

Tag Fields::joined(std::span<const Tag> parts)
{
    List list;
    const int width = m_width / int(parts.size());
    for (size_t i = 0; i < parts.size(); ++i) {
        if (parts[i] != PlainTag)
            list.fields[list.count++] = {int(i) * width, width, parts[i]};
    }
    return tagOf(list.all());
}

Tag Fields::moved(Tag tag, Bits mask, int shift, double result)
{
    const Tag core = coreOf(tag);
    const NodeKind kind = m_lineage[core].kind;
    if (tag == PlainTag || kind == NodeKind::Zero || (kind == NodeKind::Unwritten && shift <= 0))
        return tag;
    if (kind == NodeKind::Constant)
        return rewrapped(tag, m_lineage.recorded({result, PlainTag}, m_lane));

    List kept;
    List own = fieldsOf(core);
    bool whole = shift % 8 == 0;
    for (const Field& field : own.all()) {
        const Bits taken = (field.mask() & mask) >> field.offset;
        if (taken == 0)
            continue;
        // A value stays itself in its low bytes, as it does when it is converted to a narrower
        // type.
        const int width = std::countr_one(taken);
        whole = whole && taken == firstLanes(width) && width % 8 == 0;
        kept.fields[kept.count++] = {field.offset + shift, width, field.tag};
    }
    if (kept.count == 0)
        return PlainTag;
    if (!whole && kept.count > 1)
        return m_lineage.add(NodeKind::Opaque, tag, PlainTag, m_lane);
    if (!whole)
        return m_lineage.add(NodeKind::Function, rewrapped(tag, kept.fields[0].tag), PlainTag,
                             m_lane);
    const Tag moved = tagOf(kept.all());
    return moved == core ? tag : rewrapped(tag, moved);
}

Tag Fields::merged(const Word& first, const Word& second)
{
    List list;
    for (const auto& [own, other] : {std::pair(first, second), {second, first}}) {
        const Tag core = coreOf(own.tag);
        if (m_lineage[core].kind == NodeKind::Zero || m_lineage[core].kind == NodeKind::Constant)
            continue;
        List fields = fieldsOf(core);
        for (Field field : fields.all()) {
            // An integer that was loaded has its own width, whatever it has been widened to.
            const Node& source = m_lineage[coreOf(field.tag)];
            if (source.kind == NodeKind::Element && !isFloat(m_buffers[source.buffer].type))
                field.width =
                    std::min(field.width, 8 * traits(m_buffers[source.buffer].type).bytes);
            field.tag = field.tag == core ? own.tag : rewrapped(own.tag, field.tag);
            field.others = other.bits;
            list.fields[list.count++] = field;
        }
    }
    std::ranges::sort(list.all(), {}, &Field::offset);
    for (size_t i = 0; i < list.count; ++i) {
        Field& field = list.fields[i];
        if (i + 1 < list.count)
            field.width = std::min(field.width, list.fields[i + 1].offset - field.offset);
        if (field.width == 0 || (field.others & field.mask()) != 0)
            return m_lineage.add(NodeKind::Opaque, first.tag, second.tag, m_lane);
    }
    return tagOf(list.all());
}

} // namespace convscope::spirv

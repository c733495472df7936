#include "analysis/Origin.h"

namespace convscope {

Origins::Origins(const UnitTrace& trace, const Problem& problem)
    : m_trace(trace)
    , m_problem(problem)
{
}

Event Origins::eventOf(Tag tag) const
{
    if (tag <= UnwrittenTag)
        return {};
    const Node& node = lineage()[tag];
    return {node.step, node.lane, outline().steps[node.step].line};
}

void Origins::setElement(Origin& origin, const Node& leaf) const
{
    const Buffer& buffer = outline().buffers[leaf.buffer];
    origin.role = buffer.role;
    origin.buffer = leaf.buffer;
    origin.element =
        buffer.isTensor() ? buffer.layout.elementAtAddress(leaf.address()) : leaf.address();
}

Origin Origins::of(Tag tag) const
{
    Origin origin;
    bool masked = false;
    const auto isConstant = [&](Tag operand) {
        return lineage()[operand].kind == NodeKind::Constant;
    };
    const auto finish = [&](Origin::Kind kind) {
        origin.kind = masked ? Origin::Padding : kind;
        return origin;
    };
    for (;;) {
        const Node& node = lineage()[tag];
        switch (node.kind) {
        case NodeKind::Zero:
            return finish(Origin::Padding);
        case NodeKind::Unwritten:
            return finish(Origin::Unwritten);
        case NodeKind::Constant:
            origin.value += node.constant();
            return finish(origin.value == 0 ? Origin::Padding : Origin::Constant);
        case NodeKind::Pointer:
        case NodeKind::Element:
            setElement(origin, node);
            origin.entered = eventOf(tag);
            return finish(node.kind == NodeKind::Pointer ? Origin::Pointer : Origin::Element);
        case NodeKind::Copy:
            origin.entered = eventOf(tag);
            if (!origin.staged) {
                origin.staged = origin.entered;
                origin.stagedBuffer = node.buffer;
                origin.stagedAddress = node.address();
            }
            tag = node.first;
            continue;
        case NodeKind::Masked:
            origin.entered = eventOf(tag);
            masked = masked || node.second == ZeroTag;
            tag = node.second == ZeroTag ? node.first : node.second;
            continue;
        case NodeKind::Sum: // subtracting a zero point
            if (!m_problem.isInteger() || !isConstant(node.second))
                break;
            origin.value += lineage()[node.second].constant();
            tag = node.first;
            continue;
        case NodeKind::Product: { // masking by a factor of 0 or 1
            const bool swapped = node.first == ZeroTag || isConstant(node.first);
            const Tag factor = swapped ? node.first : node.second;
            if (factor != ZeroTag && !(isConstant(factor) && lineage()[factor].constant() == 1))
                break;
            masked = masked || factor == ZeroTag;
            tag = swapped ? node.second : node.first;
            continue;
        }
        case NodeKind::Function:
        case NodeKind::Opaque:
            break;
        }
        return finish(Origin::Computed);
    }
}

std::vector<Origin> Origins::operandsOf(Tag tag) const
{
    if (const Origin origin = of(tag); origin.kind != Origin::Computed)
        return {origin};
    const Node* node = &lineage()[tag];
    if (node->kind == NodeKind::Sum)
        node = &lineage()[std::max(node->first, node->second)];
    if (node->kind != NodeKind::Product)
        return {};
    return {of(node->first), of(node->second)};
}

} // namespace convscope

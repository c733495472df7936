#include "analysis/Origin.h"

namespace convscope {

Origins::Origins(const UnitTrace& trace, const Problem& problem)
    : m_trace(trace)
    , m_problem(problem)
{
    for (const Buffer& buffer : outline().buffers)
        m_plainSizes.push_back(
            buffer.isTensor() && buffer.layout.isRowMajor() ? buffer.layout.span() : 0);
}

Origins::Handed Origins::handedOn(int buffer, Index address) const
{
    const std::scoped_lock lock(m_mutex);
    const auto cellAt = [this](int in, size_t at) -> std::optional<Handed>& {
        return m_handedOn[in][at / HandedRun().size()][at % HandedRun().size()];
    };
    std::optional<Handed>& cell = cellAt(buffer, size_t(address));
    if (cell)
        return *cell;

    if (const std::optional<Position> writer = m_trace.program().writerOfCell(buffer, address)) {
        m_lastWriter = std::make_unique<UnitTrace>(m_trace.program(), writer->stage, writer->unit,
                                                   std::move(m_lastWriter));
        const Origins earlier(*m_lastWriter, m_problem);
        for (const TemporaryWrite& write : earlier.outline().handedOn) {
            const Origin origin = earlier.of(write.tag);
            cellAt(write.buffer, size_t(write.address)) = {origin.kind, origin.role, origin.buffer,
                                                           origin.element, origin.value};
        }
    }
    return cell ? *cell : cell.emplace();
}

Origin::Kind Origins::setElement(Origin& origin, const Node& leaf) const
{
    const Buffer& buffer = outline().buffers[leaf.buffer];
    if (buffer.role == Role::Temporary) {
        const Handed earlier = handedOn(leaf.buffer, leaf.address());
        origin.role = earlier.role;
        origin.buffer = earlier.buffer;
        origin.element = earlier.element;
        origin.value += earlier.value;
        origin.handedBuffer = leaf.buffer;
        origin.handedAddress = leaf.address();
        return earlier.kind;
    }
    origin.role = buffer.role;
    origin.buffer = leaf.buffer;
    const bool isPlain = !buffer.isTensor() || leaf.payload() < size_t(m_plainSizes[leaf.buffer]);
    origin.element = isPlain ? leaf.address() : buffer.layout.elementAtAddress(leaf.address());
    if (leaf.kind == NodeKind::Pointer)
        return Origin::Pointer;
    // The filler at the end of a block of channels or filters is zero.
    return origin.element < 0 && buffer.holds(leaf.address()) ? Origin::Padding : Origin::Element;
}

Origin Origins::of(Tag tag) const
{
    Origin origin;
    fill(origin, tag);
    return origin;
}

void Origins::fill(Origin& origin, Tag tag) const
{
    bool masked = false;
    bool shifted = false;
    const auto isConstant = [&](Tag operand) {
        return lineage()[operand].kind == NodeKind::Constant;
    };
    const auto finish = [&](Origin::Kind kind) { origin.kind = masked ? Origin::Padding : kind; };
    for (;;) {
        const Node& node = lineage()[tag];
        switch (node.kind) {
        case NodeKind::Zero:
            return finish(origin.value == 0 ? Origin::Padding : Origin::Constant);
        case NodeKind::Unwritten:
            origin.entered = tag == UnwrittenTag ? origin.entered : eventOf(tag);
            return finish(Origin::Unwritten);
        case NodeKind::Constant:
            origin.value += node.constant();
            // Until the zero point is taken away, it is what padding holds.
            return finish(origin.value == (shifted ? 0 : double(m_problem.inputZeroPoint))
                              ? Origin::Padding
                              : Origin::Constant);
        case NodeKind::Pointer:
        case NodeKind::Element:
            origin.entered = eventOf(tag);
            return finish(setElement(origin, node));
        case NodeKind::Copy:
            origin.entered = eventOf(tag);
            if (!origin.staged) {
                origin.staged = eventOf(tag);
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
            shifted = true;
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
        case NodeKind::Packed: {
            // A bf16 becomes a float by going to the top half of a word.
            const bool widens =
                node.second == PlainTag && node.fieldOffset() == 16
                && (m_problem.types.input == DType::BF16 || m_problem.types.weights == DType::BF16);
            for (Tag field = tag; field != PlainTag && !widens; field = lineage()[field].second)
                ++origin.packed;
            tag = node.first;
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
    // A dot product is several multiply-adds in one step.
    std::vector<Origin> operands;
    for (const std::uint32_t step = lineage()[tag].step;
         tag > UnwrittenTag && lineage()[tag].step == step;) {
        const Node& node = lineage()[tag];
        const Node& last =
            node.kind == NodeKind::Sum ? lineage()[std::max(node.first, node.second)] : node;
        if (last.kind == NodeKind::Product)
            operands.insert(operands.begin(), {of(last.first), of(last.second)});
        tag = node.kind == NodeKind::Sum ? std::min(node.first, node.second) : PlainTag;
    }
    return operands;
}

} // namespace convscope

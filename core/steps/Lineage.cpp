#include "steps/Lineage.h"

#include "tensor/Memory.h"

namespace convscope {

Lineage::Lineage(Storage spare)
    : m_chunks(std::move(spare))
{
    if (m_chunks.empty())
        grow();
    Node* const nodes = m_chunks[0].get();
    nodes[PlainTag] = nodes[ZeroTag] = {};
    nodes[UnwrittenTag] = {.kind = NodeKind::Unwritten};
}

void Lineage::grow()
{
    m_chunks.push_back(
        std::reinterpret_pointer_cast<Node>(allocateBytes(sizeof(Node) << ChunkBits)));
}

void Lineage::multiplyAdd(std::uint64_t lanes, int firstLane, const Tag* first, const Tag* second,
                          const Tag* addends, Tag* results)
{
    Tag next = m_cursor.next;
    if ((next + 2 * 64) >> ChunkBits == m_chunks.size())
        grow();
    const std::shared_ptr<Node>* const chunks = m_chunks.data();
    const auto put = [&](Node node, Tag left, Tag right) {
        node.first = left;
        node.second = right;
        chunks[next >> ChunkBits].get()[next & ChunkMask] = node;
        return next++;
    };
    Node product{.step = m_cursor.step, .kind = NodeKind::Product};
    Node sum{.step = m_cursor.step, .kind = NodeKind::Sum};
    for (; lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        product.lane = sum.lane = std::uint16_t(firstLane + lane);
        results[lane] = put(sum, addends[lane], put(product, first[lane], second[lane]));
    }
    m_cursor.next = next;
}

Tag rootOf(const Lineage& lineage, Tag tag)
{
    while (lineage[tag].kind == NodeKind::Function)
        tag = lineage[tag].first;
    return tag;
}

} // namespace convscope

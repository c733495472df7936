#include "steps/Lineage.h"

#include "tensor/Memory.h"

namespace convscope {

Lineage::Lineage()
{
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

Tag rootOf(const Lineage& lineage, Tag tag)
{
    while (lineage[tag].kind == NodeKind::Function)
        tag = lineage[tag].first;
    return tag;
}

} // namespace convscope

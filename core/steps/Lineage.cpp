#include "steps/Lineage.h"

#include "tensor/InputError.h"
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
    constexpr size_t MostNodes = size_t{1} << 26;
    if (m_chunks.size() << ChunkBits >= MostNodes)
        refuse("this unit is too long to step: it makes over {} values", countText(MostNodes));
    m_chunks.push_back(
        std::reinterpret_pointer_cast<Node>(allocateBytes(sizeof(Node) << ChunkBits)));
}

} // namespace convscope

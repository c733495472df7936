#include "steps/Lineage.h"

#include "tensor/InputError.h"

namespace convscope {

Lineage::Lineage()
{
    grow();
    m_chunks[0][UnwrittenTag].kind = NodeKind::Unwritten;
}

void Lineage::grow()
{
    constexpr size_t MostNodes = size_t{1} << 26;
    if (m_chunks.size() << ChunkBits >= MostNodes)
        refuse("this unit is too long to step: it makes over {} values", countText(MostNodes));
    m_chunks.emplace_back(size_t{1} << ChunkBits);
}

} // namespace convscope

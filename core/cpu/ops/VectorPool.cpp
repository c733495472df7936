#include "cpu/ops/VectorPool.h"

#include <algorithm>

namespace convscope {

VectorPool::Vector VectorPool::make(int count, int partCount)
{
    Slot* const slot = m_free ? std::exchange(m_free, m_free->nextFree) : &m_slots.emplace_back();
    slot->serial = m_made++;
    slot->pool = this;
    slot->lanes.count = count;
    slot->lanes.partCount = partCount;
    return Vector(slot);
}

VectorPool::Vector VectorPool::remake()
{
    const Vector vector = make(0, 0);
    vector.lanes() = m_resumed.front().lanes;
    m_resumed = m_resumed.subspan(1);
    return vector;
}

std::vector<VectorPool::Held> VectorPool::held() const
{
    std::vector<const Slot*> slots;
    for (const Slot& slot : m_slots) {
        if (slot.holders > 0)
            slots.push_back(&slot);
    }
    std::ranges::sort(slots, {}, &Slot::serial);
    std::vector<Held> result;
    result.reserve(slots.size());
    for (const Slot* const slot : slots)
        result.push_back({slot->serial, slot->lanes});
    return result;
}

} // namespace convscope

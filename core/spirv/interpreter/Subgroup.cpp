#include "spirv/interpreter/Subgroup.h"

#include <algorithm>
#include <cstring>

namespace convscope::spirv {

Subgroup::Subgroup(const Code& code, int firstLane, std::optional<Tracing> tracing)
    : m_size(size_t(code.setting.subgroupSize))
    , m_firstLane(firstLane)
    , m_laneCount(std::min(size(), code.invocations() - firstLane))
    , m_active(firstLanes(m_laneCount))
    , m_bits(size_t(code.rowCount) * m_size)
    , m_tags(tracing == Tracing::Lineage ? m_bits.size() + 1 : 0)
    , m_tagged(tracing ? code.rowCount + 1 : 0)
    , m_written(m_tagged.size())
{
    for (const auto& [row, value] : code.constants) {
        std::fill_n(bits(row), m_size, value);
        if (tracing)
            markWritten(row);
    }
}

void Subgroup::copyRow(Row to, Row from)
{
    const bool isBulk = isWhole() && to != from;
    if (isBulk)
        std::memcpy(bits(to), bits(from), sizeof(Bits) * m_size);
    else
        forLanes(m_active, [&](int lane) { bits(to)[lane] = bits(from)[lane]; });
    if (!isTracing())
        return;
    const LaneMask lanes = tagged(from);
    if (lanes == 0 || !isBulk || !hasLineage())
        return setTags(to, lanes, [&](int lane) { return tags(from)[lane]; });
    std::memcpy(tags(to), tags(from), sizeof(Tag) * m_size);
    markWritten(to, lanes);
}

void Subgroup::jump(size_t target)
{
    if (m_waitingCount > 0) {
        send(m_active, target);
        return resume();
    }
    m_iterations += target < m_next ? 1 : 0;
    m_next = target;
}

void Subgroup::send(LaneMask lanes, size_t target)
{
    if (lanes == 0)
        return;
    m_iterations += target < m_next ? 1 : 0;
    for (size_t i = 0; i < m_waitingCount; ++i) {
        if (m_waiting[i].target == target) {
            m_waiting[i].lanes |= lanes;
            return;
        }
    }
    m_waiting[m_waitingCount++] = {target, lanes};
}

void Subgroup::resume()
{
    m_active = 0;
    if (m_waitingCount == 0)
        return;
    Waiting& earliest =
        *std::ranges::min_element(std::span(m_waiting).first(m_waitingCount), {}, &Waiting::target);
    m_active = earliest.lanes;
    m_next = earliest.target;
    earliest = m_waiting[--m_waitingCount];
}

} // namespace convscope::spirv

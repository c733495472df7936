// The registers and the control flow of one subgroup.
//
// One operation runs across all active lanes. Lanes that branch apart wait at their targets, and
// the earliest target always runs next; since blocks are in structured order, lanes meet again at
// each merge block, as they do on a device.
#pragma once

#include "spirv/interpreter/Fields.h"

#include <bit>

namespace convscope::spirv {

class Workgroup;

using LaneMask = std::uint64_t;

/// For the handlers that a convolution spends its time in. A row is 64 bits to a lane, and the
/// baseline x86 can neither compare nor multiply such vectors. ThreadSanitizer starts too late for
/// the code that chooses a clone.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)                               \
    && !defined(__SANITIZE_THREAD__)
#define CONVSCOPE_WIDE_VECTORS [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define CONVSCOPE_WIDE_VECTORS
#endif

template <class Work>
[[gnu::always_inline]] inline void forLanes(LaneMask mask, Work work)
{
    if ((mask & (mask + 1)) == 0) {
        for (int lane = 0, count = std::countr_one(mask); lane < count; ++lane)
            work(lane);
        return;
    }
    for (; mask != 0; mask &= mask - 1)
        work(std::countr_zero(mask));
}

class Subgroup {
public:
    Subgroup(const Code& code, int firstLane, std::optional<Tracing> tracing);

    /// Set by the workgroup whenever it runs this subgroup.
    Workgroup* group = nullptr;

    int size() const { return int(m_size); }
    int firstLane() const { return m_firstLane; }
    int laneCount() const { return m_laneCount; }
    LaneMask active() const { return m_active; }
    bool isWhole() const { return m_active == firstLanes(m_laneCount); }

    Bits* bits(Row row) { return &m_bits[size_t(row) * m_size]; }
    const Bits* bits(Row row) const { return &m_bits[size_t(row) * m_size]; }
    /// Whether the active lanes of a row are all the same.
    [[gnu::always_inline]] bool isUniform(const Bits* row) const
    {
        Bits differences = 0;
        forLanes(m_active, [&, shared = row[std::countr_zero(m_active)]](int lane) {
            differences |= row[lane] ^ shared;
        });
        return differences == 0;
    }
    void copyRow(Row to, Row from);
    Fields::Word word(Row row, int lane) const
    {
        return {bits(row)[lane], isTracing() ? tag(row, lane) : PlainTag};
    }
    void set(Row row, int lane, const Fields::Word& word)
    {
        bits(row)[lane] = word.bits;
        if (isTracing()) {
            setTag(row, lane, word.tag);
            m_written[row] |= LaneMask{1} << lane;
        }
    }

    /// The rest of the registers' state is kept only while tracing. Without a lineage, all that is
    /// kept of a tag is whether it is plain.
    bool isTracing() const { return !m_tagged.empty(); }
    bool hasLineage() const { return !m_tags.empty(); }
    /// The active lanes whose value in `row` is not plain.
    LaneMask tagged(Row row) const { return m_tagged[row] & m_active; }
    Tag tag(Row row, int lane) const
    {
        if ((m_tagged[row] >> lane & 1) == 0)
            return PlainTag;
        return hasLineage() ? m_tags[size_t(row) * m_size + lane] : ZeroTag;
    }
    /// Needs a lineage. Only the lanes that are tagged hold a tag here.
    Tag* tags(Row row) { return &m_tags[size_t(row) * m_size]; }
    void setTag(Row row, int lane, Tag tag)
    {
        if (hasLineage())
            m_tags[size_t(row) * m_size + lane] = tag;
        m_tagged[row] =
            (m_tagged[row] & ~(LaneMask{1} << lane)) | LaneMask(tag != PlainTag) << lane;
    }
    /// Gives a tag, none of them plain, to each of `lanes`; the other active lanes become plain.
    template <class TagOf>
    void setTags(Row row, LaneMask lanes, TagOf tagOf)
    {
        if (hasLineage())
            forLanes(lanes, [&, to = tags(row)](int lane) { to[lane] = tagOf(lane); });
        markWritten(row, lanes);
    }
    /// The active lanes become plain, but for `tagged`.
    void markWritten(Row row, LaneMask tagged = 0)
    {
        m_tagged[row] = (m_tagged[row] & ~m_active) | tagged;
        m_written[row] |= m_active;
    }
    void markUnwritten(Row row) { m_written[row] &= ~m_active; }
    LaneMask unwritten(Row row) const { return m_active & ~m_written[row]; }
    bool isWritten(Row row, int lane) const { return (m_written[row] >> lane & 1) != 0; }

    /// Returns the next operation's index and moves past it.
    size_t fetch() { return m_next++; }
    size_t next() const { return m_next; }
    /// Makes `lanes` wait at an operation. Call `resume` after sending all the active lanes.
    void send(LaneMask lanes, size_t target);
    void resume();
    /// Sends all the active lanes to one operation, and resumes.
    void jump(size_t target);
    bool isFinished() const { return m_active == 0; }
    /// How many times control has gone backwards.
    Index iterations() const { return m_iterations; }

private:
    struct Waiting {
        size_t target;
        LaneMask lanes;
    };

    size_t m_size;
    int m_firstLane;
    int m_laneCount;
    LaneMask m_active;
    size_t m_next = 0;
    Index m_iterations = 0;
    std::array<Waiting, LargestSubgroup> m_waiting{};
    size_t m_waitingCount = 0;

    std::vector<Bits> m_bits;
    std::vector<Tag> m_tags;
    std::vector<LaneMask> m_tagged;
    std::vector<LaneMask> m_written;
};

} // namespace convscope::spirv

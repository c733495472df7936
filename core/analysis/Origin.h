#pragma once

#include "steps/UnitTrace.h"

#include <mutex>
#include <unordered_map>

namespace convscope {

/// A step, with who took it and where. Absent if `step` is negative.
struct Event {
    Index step = -1;
    int lane = 0;
    SourceLine line;

    explicit operator bool() const { return step >= 0; }
    bool operator==(const Event&) const = default;
};

/// What a value is a copy of, and the way that it came.
struct Origin {
    enum Kind : std::uint8_t {
        Unwritten,
        Element,  // `element` of the tensor with `role`; negative for an address outside it
        Padding,  // a zero or the zero point; if `element` is not negative, that one was loaded and
                  // then masked
        Constant, // `value`
        Pointer,  // to `element` of `buffer`: a tensor's element, or else an address
        Computed,
    };

    Kind kind = Unwritten;
    Role role = Role::Scratch;
    int buffer = -1;
    Index element = -1;
    double value = 0;
    /// How many values the word holds, if it is several packed together. The rest is about the
    /// first.
    int packed = 0;
    /// The load from the tensor or, for padding, where the zero first appears.
    Event entered;
    /// The last store to LDS or scratch on the way, if there was one.
    Event staged;
    int stagedBuffer = -1;
    Index stagedAddress = 0;
    /// The cell that it was loaded from, if an earlier stage left it in a temporary buffer.
    int handedBuffer = -1;
    Index handedAddress = 0;

    bool is(Role wanted) const { return kind == Element && role == wanted; }
    bool operator==(const Origin&) const = default;
};

/// Follows tags back through one unit's lineage, and through the units of earlier stages that
/// it loads from, which are traced as they are needed. Thread-safe.
class Origins {
public:
    Origins(const UnitTrace& trace, const Problem& problem);

    const Lineage& lineage() const { return m_trace.lineage(); }
    const UnitOutline& outline() const { return m_trace.outline(); }
    const Problem& problem() const { return m_problem; }

    Origin of(Tag tag) const;
    /// The same, into a fresh Origin. Copying one takes longer than finding it.
    void fill(Origin& origin, Tag tag) const;
    Event eventOf(Tag tag) const
    {
        if (tag <= UnwrittenTag)
            return {};
        const Node& node = lineage()[tag];
        return {node.step, node.lane, outline().steps[node.step].line};
    }

    /// The tensor elements that a value is a copy of or, for the product or the multiply-add that
    /// made it, has just multiplied.
    std::vector<Origin> operandsOf(Tag tag) const;

private:
    /// As much of an Origin as outlives the unit that left it in a temporary buffer.
    struct Handed {
        Origin::Kind kind = Origin::Unwritten;
        Role role = Role::Scratch;
        int buffer = -1;
        Index element = -1;
        double value = 0;
    };

    /// A run of neighbouring cells.
    using HandedRun = std::array<std::optional<Handed>, 8>;

    Origin::Kind setElement(Origin& origin, const Node& leaf) const;
    Handed handedOn(int buffer, Index address) const;

    const UnitTrace& m_trace;
    const Problem& m_problem;
    /// By buffer: how many elements it has if each is at its own address, or else 0.
    std::vector<Index> m_plainSizes;
    mutable std::mutex m_mutex;
    /// By buffer, and then by run.
    mutable std::map<int, std::unordered_map<size_t, HandedRun>> m_handedOn;
    mutable std::unique_ptr<UnitTrace> m_lastWriter;
};

} // namespace convscope

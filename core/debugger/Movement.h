// The values that move in a step: from where, to where, and in which lane.
//
// All of it comes from the step's accesses and the lineage. A shader has no fixed registers, so a
// lane is given a few slots for its latest inputs, weights and sums. A value stays in its slot from
// one step to the next, until the slot is wanted. After a jump the slots hold only what the step
// itself uses.
#pragma once

#include "debugger/Frame.h"
#include "debugger/StepValues.h"

namespace convscope {

/// A place that holds one value.
struct Spot {
    enum Kind : std::uint8_t { Padding, Element, Cell, Register };
    /// For each lane and ValueKind.
    static constexpr int Slots = 4;

    Kind kind = Padding;
    /// A tensor's Role, a buffer, or a register's ValueKind.
    int owner = 0;
    /// An element, which is negative outside the tensor; an address; or lane * Slots + slot.
    Index index = 0;

    static Spot element(Role role, Index element) { return {Element, int(role), element}; }
    static Spot cell(int buffer, Index address) { return {Cell, buffer, address}; }
    static Spot slot(ValueKind kind, int lane, int slot)
    {
        return {Register, int(kind), Index(lane) * Slots + slot};
    }
    int lane() const { return int(index / Slots); }
    bool is(Role role) const { return kind == Element && owner == int(role); }
    auto operator<=>(const Spot&) const = default;
};

/// Whether it is a copy of an element of the input, the weights or the bias.
bool isOperandElement(const Origin& origin);

struct MovingValue : TaggedValue {
    /// Absent for a pointer, for packed bits, and for a result of a step that was not seen.
    std::optional<double> number;
};

/// One access of a step.
struct Transfer {
    struct Source {
        Spot spot;
        MovingValue value;
        /// Where it was before that: its tensor element, and the cell that it came through.
        std::vector<Spot> trail;
    };

    int lane = 0;
    /// Empty for a value that is made on the spot, such as a pointer.
    std::vector<Source> sources;
    /// How many of the sources, from the first, are multiplied in pairs.
    size_t factors = 0;
    Spot to;
    MovingValue result;
    /// What a register held until then.
    std::optional<MovingValue> replaced;
};

struct Movement {
    std::vector<Transfer> transfers;
    /// The subgroup or the vector that is running.
    int firstLane = 0;
    int laneCount = 0;
    /// What those lanes hold after the step.
    std::map<Spot, MovingValue> registers;
    /// By ValueKind: how many slots any lane has needed.
    std::array<int, ValueKinds> slots{1, 1, 1};

    /// The first of a lane's transfers, or else of any lane's, or null.
    const Transfer* transferOf(int lane) const;
};

/// Follows the values of one unit from step to step.
class ValueTracker {
public:
    /// The frame has steps. `continues` says that no data has moved since the last one given.
    Movement follow(const Frame& frame, bool continues);

private:
    struct Slot {
        MovingValue value;
        /// The step that last used it.
        Index used = 0;
        /// It has been multiplied or stored, so the next load may take its place.
        bool spent = false;
    };

    Transfer load(const Frame& frame, const Access& access, const StepValues::Made& made);
    Transfer store(const Frame& frame, const Access& access, const StepValues::Made& made);
    Transfer compute(const Frame& frame, const Access& access, const StepValues::Made& made);
    Transfer::Source use(const Frame& frame, int lane, const TaggedValue& operand);
    Spot vacantSlot(ValueKind kind, int lane);
    void deliver(Transfer& transfer, const Spot& slot);
    void spendInEveryLane(const Step& step, const Transfer& model);

    std::map<Spot, Slot> m_slots;
    std::unordered_map<Tag, double> m_seen;
    std::array<int, ValueKinds> m_slotsNeeded{1, 1, 1};
    Index m_step = 0;
};

} // namespace convscope

// What each of a step's values was made from, read from the lineage while that is at hand.
#pragma once

#include "analysis/Origin.h"

namespace convscope {

/// The part that a value plays in a convolution.
enum class ValueKind : std::uint8_t { Input, Weight, Sum };
inline constexpr size_t ValueKinds = 3;

struct TaggedValue {
    Tag tag = PlainTag;
    Origin origin;
    ValueKind kind = ValueKind::Input;
};

struct StepValues {
    struct Made {
        TaggedValue result;
        /// The pairs that the step multiplied for it.
        std::vector<TaggedValue> factors;
        /// The earlier values that it added to, changed or stored, oldest first.
        std::vector<TaggedValue> carried;
    };

    /// One for each access of a load, a store or arithmetic.
    std::vector<Made> made;
};

/// `state` is the unit just after step `index`.
std::shared_ptr<const StepValues> valuesOfStep(const Origins& origins, const UnitState& state,
                                               Index index);

/// Whether it loads, stores or works on data.
bool movesData(const Step& step, const std::vector<Buffer>& buffers);

} // namespace convscope

// The same case at other sizes.
#pragma once

#include "problem/Case.h"

namespace convscope {

/// A number for each axis that some operand has. Channels and filters count within a group.
struct Dimensions {
    Index batch = 0;
    Index groups = 0;
    Index channels = 0;
    Index filters = 0;
    Extents inputs{};
    Extents taps{};
    Extents outputs{};

    bool operator==(const Dimensions&) const = default;
};

/// Where a crop to `smaller` starts, if it keeps the far ends of a crop to `larger` at `start`.
Dimensions farStart(Dimensions start, const Problem& larger, const Problem& smaller);

/// `base` with another problem of the same operation, rank and types. Generated operands are made
/// again. The others, and values for each filter, are cropped from `start`, and repeat if they are
/// too short. Refuses a problem that is not valid.
Case resized(const Case& base, Problem problem, const Dimensions& start = {});

/// Whether every operand is generated, so that any size can be made.
bool isGenerated(const Case& data);

/// The input and the weights of `data`, without gaps, in the axis orders that `model` has them.
std::map<Role, Tensor> denseMemory(const Case& data, const Case& model);

/// Sets the input's size to the least that gives `size` outputs, or as near as the stride allows.
void fitInput(const Problem& problem, Axis& axis, Index size);

} // namespace convscope

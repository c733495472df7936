// A problem's sizes by the keys of its descriptor: mb, ic, ih, kw and the rest.
#pragma once

#include "problem/Problem.h"

#include <map>

namespace convscope {

using Sizes = std::map<std::string, Index>;

bool isSizeKey(std::string_view key);
/// Refuses a key for an axis that the problem does not have.
void requireAxisFor(std::string_view key, const Problem& problem);

/// As in a descriptor, a dilation of 0 is dense, and on a square or a cube a key for the first axis
/// moves the others too, unless they have their own. Pads stay and the output follows, but for an
/// output's key, which the input follows; with keys for both, the trailing pad does.
Problem withSizes(Problem problem, const Sizes& sizes);

struct Difference {
    /// The sum of the changes.
    Index distance = 0;
    /// "ih is 1, not 2; it has no bias".
    std::string text;
};

Difference differenceOf(const Problem& passing, const Problem& failing);

} // namespace convscope

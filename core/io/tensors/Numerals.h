// Numbers as people and programs write them.
#pragma once

#include "io/tensors/TensorDraft.h"

namespace convscope {

struct Numeral {
    std::string text;
    /// Counted from 1.
    Index line = 1;
};

/// A number with a decimal point, a fraction such as 1/9, nan, inf, true or false.
std::optional<double> numberIn(std::string_view text);

/// Rewrites 1,5 and 1.234,5 and 1,234.5 with a decimal point, taking all the numerals together to
/// tell which mark is which. Refuses 1,234 if nothing tells, and 1.234 too if `commaIsLikely`.
void useDecimalPoints(std::vector<Numeral>& numerals, bool commaIsLikely);

/// The numerals as a tensor of no type yet, with how finely they are written.
TensorDraft draftOfNumerals(const std::vector<Numeral>& numerals, const Shape& shape);

} // namespace convscope

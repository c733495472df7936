// A launch file's expressions, with measurements of a frame and 'words' in quotes as well.
#pragma once

#include "lessons/Measurements.h"

namespace convscope::lessons {

/// A name and the formulas in the brackets after it, if there are any.
struct Call {
    std::string_view name;
    std::vector<std::string_view> arguments;
    /// Of the text that it was read from.
    size_t length = 0;
};

/// Reads the call at the start of `text`.
Call readCall(std::string_view text);
/// Refuses a call with too few or too many arguments, or with a faulty formula for one.
void checkCall(const Call& call, const Arity& arity);
Arguments argumentsOf(const Call& call, const Frame& frame);

/// Each refuses what has no meaning in this frame, and says why.
Reading evaluate(std::string_view formula, const Frame& frame);
double numberOf(std::string_view formula, const Frame& frame);
/// Replaces each {formula} by its value, and {{ by a brace.
std::string filledIn(std::string_view prose, const Frame& frame);

/// These refuse the mistakes that show without a run.
void checkFormula(std::string_view formula);
void checkProse(std::string_view prose);

} // namespace convscope::lessons

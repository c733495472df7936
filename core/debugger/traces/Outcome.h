// What came of a run, in a few words, from the JSON that `check` prints and a trace keeps.
#pragma once

#include "debugger/Run.h"
#include "json/Json.h"

namespace convscope {

struct OutcomeWords {
    /// "mismatch, 5,760 wrong".
    std::string verdict;
    /// The confirmed ones' names, or "none confirmed".
    std::string causes;
    /// "race at line 41", or "none".
    std::string errors;

    bool operator==(const OutcomeWords&) const = default;
};

OutcomeWords outcomeWords(const Json& result);

/// For an opened trace: the reporter's verdict and causes in full, if this version's are others.
/// Otherwise empty.
std::string disagreementWithReporter(const Run& run);

} // namespace convscope

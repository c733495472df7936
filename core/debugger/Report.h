// A run and a frame in sentences, the same for both programs.
#pragma once

#include "debugger/Frame.h"

namespace convscope {

/// "Mismatch: 5,760 of 19,200 outputs are wrong".
std::string verdictHeadline(const Run& run);
/// The first wrong output or, for a match, how close the worst one came.
std::string verdictDetail(const Run& run);
/// "lds on NVIDIA H100 in 0.02 ms".
std::string runSummary(const Run& run);
/// The descriptor, with whatever else about the problem is not the default.
std::string problemSummary(const Problem& problem);
std::string secondsText(double seconds);
/// "1 error, 2 notes".
std::string findingCounts(const Run& run);
/// "race at lds.comp:41, 512 times".
std::string findingTitle(const Run& run, const Finding& finding);
/// How many units the checks saw. The run must have steps.
std::string coverageText(const Run& run);

/// The lines that a terminal shows of a case, and of each of its runs.
std::string caseText(const Case& data);
std::string runText(const Run& run);

/// The selected output's value, against the expected one.
std::string outputSummary(const Frame& frame);
/// How its terms compare, or why that cannot be said.
std::string termsSummary(const Frame& frame);

} // namespace convscope

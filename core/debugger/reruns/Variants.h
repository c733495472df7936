// The problems near a problem: smaller ones to shrink to, and neighbours that may pass.
#pragma once

#include "problem/Problem.h"

namespace convscope {

/// One list for each thing that can shrink, its smallest problem first. A list reaches past
/// plateaus: it has round sizes, their neighbours, and sizes with the same remainders. Some of the
/// problems may not be valid.
std::vector<std::vector<Problem>> smallerProblems(const Problem& problem);

/// Those with one thing changed, up or down, or with every size rounded up.
std::vector<Problem> nearbyProblems(const Problem& problem);

/// Fewer outputs come first, then fewer operand values, then plainer attributes.
bool isSmaller(const Problem& a, const Problem& b);

/// `problem` with the least sizes, so that two compare equal if they have the same attributes.
Problem attributesOf(Problem problem);

/// Problems with the attributes of `problem`, at the sizes that kernels most often get right. Each
/// has several outputs on each axis, so that a wrong stride or pad shows.
std::vector<Problem> easyProblems(const Problem& problem, const Problem& original);

} // namespace convscope

// A model of LDS banks: 32 of 4 bytes each, where lanes that use one word count once.
#pragma once

#include "steps/Step.h"

namespace convscope {

inline constexpr int BankCount = 32;

int bankOf(const Buffer& buffer, Index address);

/// For each bank, how many different words the step asks of it at once. The most is the degree of
/// the conflict. A lane that moves a vector is taken to move its elements one after another.
std::array<int, BankCount> bankLoads(const Step& step, const Buffer& buffer);

} // namespace convscope

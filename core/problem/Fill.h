// Generated data. The values depend only on the seed, the role and the element, by the rule in
// docs/cases.md, so they are the same on every machine and with any number of threads.
#pragma once

#include "problem/Case.h"

namespace convscope {

inline constexpr auto FillNames = std::to_array<Named<Fill>>({{"random", Fill::Random},
                                                              {"integers", Fill::Integers},
                                                              {"ones", Fill::Ones},
                                                              {"index", Fill::Counting},
                                                              {"impulse", Fill::Impulse}});

/// The problem's input, weights or bias.
Tensor generateOperand(const Problem& problem, Role role, const Generator& generator);

} // namespace convscope

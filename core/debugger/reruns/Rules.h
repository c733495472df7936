// Simple rules that say where a sweep fails.
//
// With enough rules to choose from, one fits anything. So a rule counts only if failures as many,
// but placed at random, would seldom be fitted by a rule of its form.
#pragma once

#include "steps/Program.h"

namespace convscope {

struct Observation {
    Problem problem;
    /// Those that were varied.
    Defines defines;
    bool fails = false;
};

struct Rules {
    /// The simplest first. Each holds at every failure and at no pass.
    std::vector<std::string> fitting;
    /// Names in the first rule that these points cannot tell from others, as "OW = W".
    std::vector<std::string> equalities;
    /// Rules fit, but chance could have done that.
    bool isThin = false;
};

Rules findRules(const std::vector<Observation>& observations);

} // namespace convscope

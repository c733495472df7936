// The conditions that a sweep's rule is made of, each with the points at which it holds.
#pragma once

#include "debugger/reruns/Rules.h"

namespace convscope {

/// The simplest first.
enum class RuleForm : std::uint8_t { PowerOfTwo, Threshold, Multiple, Value, Relation, Remainder };

/// One bit for each observation.
using PointSet = std::vector<std::uint64_t>;

PointSet pointsWhere(size_t count, const std::function<bool(size_t)>& holds);

struct Condition {
    RuleForm form = RuleForm::Threshold;
    /// "OW is not a multiple of 32".
    std::string text;
    PointSet holds;
    bool isAboutProduct = false;
    /// If what it speaks of equals something else at every point, "OW = W".
    std::string equality;
};

/// In order of form, and within a form the likeliest first.
std::vector<Condition> conditionsOver(const std::vector<Observation>& observations);

} // namespace convscope

#pragma once

#include "reference/Reference.h"

namespace convscope {

enum class Verdict : std::uint8_t { Match, Rounding, Mismatch };

inline constexpr auto VerdictNames = std::to_array<Named<Verdict>>(
    {{"match", Verdict::Match}, {"rounding", Verdict::Rounding}, {"mismatch", Verdict::Mismatch}});

enum class Metric : std::uint8_t { OverBound, Absolute, Relative, Ulp };

/// One output tensor against the reference.
struct Judgement {
    /// Row-major, in the problem's output type.
    Tensor actual;
    /// With the bounds that were finally applied.
    Reference reference;
    /// One byte for each output: 1 where it is wrong.
    Tensor wrong;
    Index mismatches = 0;
    std::vector<Index> mismatchesByFilter;
    Index firstWrong = -1;
    /// The output whose error is largest against its bound.
    Index worst = 0;

    bool isWrong(Index output) const { return wrong.data<std::uint8_t>()[output] != 0; }
    double expected(Index output) const { return reference.expected.data<double>()[output]; }
    double bound(Index output) const { return reference.bounds.data<double>()[output]; }
    /// Infinite for a wrong output that has no finite measure, and 0 for a right one.
    double error(Index output, Metric metric) const;
};

Judgement judge(const Case& data, const Tensor& actual);

/// Whether another run's value for one output differs from the judged one by more than rounding.
bool differsBeyondRounding(const Case& data, const Judgement& judgement, Index output,
                           double other);

} // namespace convscope

#include "analysis/Verdict.h"

#include "reference/LowPrecision.h"
#include "tensor/Parallel.h"

#include <cmath>
#include <mutex>

namespace convscope {
namespace {

/// What one range of outputs adds to a judgement.
struct Tally {
    std::map<Index, Index> mismatchesByFilter;
    Index firstWrong = -1;
    Index worst = -1;
    double worstRatio = -1;
};

Tally compareRange(const Case& data, const Judgement& judgement, Index begin, Index end)
{
    constexpr Index Piece = 1024;
    const Index pixels = volume(data.problem.outputExtents());
    const double* const expected = judgement.reference.expected.data<double>();
    auto* const bounds = judgement.reference.bounds.data<double>();
    auto* const wrong = judgement.wrong.data<std::uint8_t>();
    std::array<double, Piece> actual{};
    Tally tally;
    for (Index first = begin; first < end; first += Piece) {
        const Index count = std::min(Piece, end - first);
        judgement.actual.read(first, std::span(actual).first(size_t(count)));
        std::fill_n(wrong + first, count, 0);
        for (Index i = first; i < first + count; ++i) {
            const double value = actual[size_t(i - first)];
            const double error = std::abs(value - expected[i]);
            if (error <= std::min(tally.worstRatio, 1.0) * bounds[i] && tally.worst >= 0)
                continue;
            if (!agrees(value, expected[i], bounds[i], data.problem.types.output)) {
                const std::optional<double> wider = reconsider(data, judgement.reference, i, value);
                bounds[i] = wider.value_or(bounds[i]);
                wrong[i] = wider ? 0 : 1;
            }
            if (wrong[i] != 0) {
                ++tally.mismatchesByFilter[i / pixels % data.problem.filters];
                tally.firstWrong = tally.firstWrong < 0 ? i : tally.firstWrong;
            }
            if (const double ratio = judgement.error(i, Metric::OverBound);
                ratio > tally.worstRatio) {
                tally.worstRatio = ratio;
                tally.worst = i;
            }
        }
    }
    return tally;
}

Judgement compare(const Case& data, const Tensor& actual)
{
    Judgement judgement{.actual = actual,
                        .reference = computeReference(data),
                        .wrong = Tensor(DType::U8, actual.shape()),
                        .mismatchesByFilter = std::vector<Index>(size_t(data.problem.filters))};
    std::mutex mutex;
    std::map<Index, Tally> tallies;
    parallelRanges(actual.size(), 1 << 15, [&](Index begin, Index end) {
        Tally tally = compareRange(data, judgement, begin, end);
        const std::scoped_lock lock(mutex);
        tallies[begin] = std::move(tally);
    });
    double worstRatio = -1;
    for (const auto& [begin, tally] : tallies) {
        for (const auto& [filter, count] : tally.mismatchesByFilter) {
            judgement.mismatchesByFilter[size_t(filter)] += count;
            judgement.mismatches += count;
        }
        if (judgement.firstWrong < 0)
            judgement.firstWrong = tally.firstWrong;
        if (tally.worstRatio > worstRatio) {
            worstRatio = tally.worstRatio;
            judgement.worst = tally.worst;
        }
    }
    return judgement;
}

double unitInLastPlace(DType type, double value)
{
    const double step =
        std::isnormal(value) ? std::ldexp(2 * unitRoundoff(type), std::ilogb(value)) : 0;
    return std::max(step, traits(type).smallestStep);
}

} // namespace

double Judgement::error(Index output, Metric metric) const
{
    const double difference = std::abs(actual.atAddress(output) - expected(output));
    if (!std::isfinite(difference))
        return isWrong(output) ? HUGE_VAL : 0;
    if (difference == 0)
        return 0;
    switch (metric) {
    case Metric::OverBound:
        return isWrong(output) ? difference / bound(output)
                               : std::min(difference / bound(output), 1.0);
    case Metric::Relative:
        return difference / std::abs(expected(output));
    case Metric::Ulp:
        return difference / unitInLastPlace(actual.type(), expected(output));
    case Metric::Absolute:
        break;
    }
    return difference;
}

bool differsBeyondRounding(const Case& data, const Judgement& judgement, Index output, double other)
{
    // Each may be a bound away from the exact sum of the terms that it really added, and those may
    // be larger than the required ones.
    const Types& types = data.problem.types;
    const double actual = judgement.actual.at(output);
    const double roundoff = std::max(unitRoundoff(types.output), unitRoundoff(types.accumulator));
    const double size = std::abs(actual) + std::abs(judgement.expected(output));
    const double slack = judgement.isWrong(output) ? std::sqrt(roundoff) * size : 0;
    if (agrees(actual, other, 2 * judgement.bound(output) + slack, types.output))
        return false;
    return judgement.isWrong(output) || !reconsider(data, judgement.reference, output, other);
}

Judgement judge(const Case& data, const Tensor& actual)
{
    const Tensor rowMajor = actual.rowMajor(data.problem.types.output);
    Judgement best = compare(data, rowMajor);
    if (best.mismatches == 0)
        return best;
    for (const Case& rounded : withRoundedOperands(data)) {
        Judgement other = compare(rounded, rowMajor);
        if (other.mismatches < best.mismatches)
            best = std::move(other);
        if (best.mismatches == 0)
            break;
    }
    return best;
}

} // namespace convscope

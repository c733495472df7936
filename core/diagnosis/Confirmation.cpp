// The Search's last word on a candidate: replaying it whole, and weighing what that proves.
#include "diagnosis/Search.h"

#include <fmt/core.h>

namespace convscope {
namespace {

/// What a single mistake, and a pair, must explain beyond its fitted values. Some thousands of the
/// one are tried and some tens of thousands of the other, so this leaves chance a tiny share.
constexpr std::array<double, 2> BitsToConfirm{20, 36};

} // namespace

double Search::evidenceBits(const Replay& replay, const Rerun& rerun) const
{
    // Each wrong output that is reproduced counts by how much narrower its bound is than its error.
    constexpr double MostOfOne = 24;
    const Judgement& judgement = m_evidence.judgement;
    const bool exact = m_evidence.problem.isInteger();
    const Index size = m_evidence.actual.size();
    // An integer that is off by one shows little by its value, but something by where it is.
    const double ofPlace = exact ? std::log2(double(size) / double(judgement.mismatches)) : 0;
    const double ofType =
        traits(m_evidence.problem.types.output).precision - traits(replay.storedAs).precision;
    // Where the case clamps, any wrong sum lands on the limit as often as the outputs do.
    // Strides and pads leave zeros in a gradient, and many a mistake makes more of them.
    const bool hasZeros = m_evidence.problem.gradient != Gradient::None;
    const auto isClamped = [&](Index i) {
        return !replay.unwritten
               && (m_evidence.isClamped(i) || (hasZeros && m_evidence.actualAt(i) == 0));
    };
    std::map<double, double> clamped;
    for (Index i = 0; i < size; ++i) {
        if (isClamped(i))
            ++clamped[m_evidence.actualAt(i)];
    }
    double bits = 0;
    for (Index i = 0; i < size; ++i) {
        if (!judgement.isWrong(i) || rerun.failed.data<std::uint8_t>()[i] != 0)
            continue;
        const double bound = rerun.bounds.data<double>()[i] + (exact ? 0.5 : 0);
        const double actual = m_evidence.actualAt(i);
        if (std::abs(actual - rerun.values.data<double>()[i]) > bound)
            continue;
        const double ratio = std::abs(actual - judgement.expected(i)) / bound;
        const double ofValue = ratio < 0x1p24 ? std::log2(std::max(ratio, 1.0)) : MostOfOne;
        bits += isClamped(i) ? std::log2(double(size + 1) / clamped[actual])
                             : ofPlace + ofType + ofValue;
    }
    return bits;
}

Explanation Search::explain(const Candidate& candidate, const Replay& replay,
                            const Rerun& rerun) const
{
    const Judgement& judgement = m_evidence.judgement;
    Explanation explanation{.replay = std::make_shared<const Replay>(replay),
                            .replayed = rerun.values};
    for (const Mistake& mistake : candidate)
        explanation.causes.push_back({std::string(mistake.kind->name), mistake.text,
                                      std::string(mistake.kind->where),
                                      mistake.kind->has(CauseKind::Rounding), mistake.remedy});
    std::ranges::stable_partition(explanation.causes,
                                  [](const Cause& cause) { return !cause.isRounding; });

    Index unexplained = 0;
    for (Index i = 0, size = rerun.failures > 0 ? m_evidence.actual.size() : 0; i < size; ++i)
        unexplained += judgement.isWrong(i) && rerun.failed.data<std::uint8_t>()[i] != 0 ? 1 : 0;
    explanation.explains = 1 - double(unexplained) / double(judgement.mismatches);

    const std::string_view what = candidate.size() == 1 ? "that" : "both";
    const Index size = m_evidence.actual.size();
    if (rerun.failures > 0) {
        const Index spoiled = rerun.failures - unexplained;
        explanation.evidence = fmt::format(
            "Replaying {} reproduces {} of the {} wrong outputs{}, so it is not confirmed.", what,
            countText(judgement.mismatches - unexplained), countText(judgement.mismatches),
            spoiled > 0 ? fmt::format(", and would spoil {} right ones", countText(spoiled)) : "");
    } else if (rerun.open > 0) {
        explanation.evidence =
            fmt::format("Replaying {} reproduces {} outputs, right and wrong; for the other {} it "
                        "would read outside the tensors, so they could be anything.",
                        what, countText(size - rerun.open), countText(rerun.open));
    } else {
        explanation.evidence = size == 1 ? fmt::format("Replaying {} reproduces the output.", what)
                                         : fmt::format("Replaying {} reproduces all {} outputs.",
                                                       what, countText(size));
    }
    return explanation;
}

bool Search::confirm(const Candidate& candidate)
{
    const auto sameCauses = [&](const Explanation& known) {
        return std::ranges::all_of(candidate, [&](const Mistake& mistake) {
            return std::ranges::count(known.causes, mistake.kind->name, &Cause::id) > 0;
        });
    };
    if (std::ranges::any_of(m_confirmed, sameCauses) || std::ranges::any_of(m_weak, sameCauses))
        return true;
    // A pair's ties are told only where they are two precisions that cannot be told apart.
    const auto isRounding = [](const Mistake& mistake) {
        return mistake.kind->has(CauseKind::Rounding);
    };
    const bool mayTie = candidate.size() == 1 || std::ranges::any_of(candidate, isRounding)
                        || m_confirmed.size() < 2;
    const Replay replay = replayOf(candidate);
    Sampler sampler;
    if (hasEnough() || !mayTie || !m_evidence.screen(sampler, replay)
        || !proceed("replaying a candidate", 0.2))
        return false;

    --m_rerunsLeft;
    const Rerun rerun = rerunOf(replay, sumsFor(candidate, replay), m_evidence.actual);
    if (rerun.failures > 0) {
        m_evidence.addCounterexamples(rerun.failed);
        return false;
    }
    double needed = BitsToConfirm[candidate.size() - 1];
    for (const Mistake& mistake : candidate)
        needed += mistake.fittedBits;
    const double bits = evidenceBits(replay, rerun);
    Explanation explanation = explain(candidate, replay, rerun);
    // In a gradient, a pair that may also leave outputs open can mimic too much.
    const bool mayBeOpen = candidate.size() == 1 || m_evidence.problem.gradient == Gradient::None;
    explanation.confirmed =
        bits >= needed && 2 * rerun.open <= (mayBeOpen ? m_evidence.judgement.mismatches : 0);
    if (explanation.confirmed) {
        m_confirmed.push_back(std::move(explanation));
    } else if (candidate.size() == 1 && candidate[0].fittedBits == 0 && bits > 0
               && m_weak.size() < MostTies) {
        explanation.evidence += " But this output tells so little that chance could do the same, "
                                "so it is not confirmed.";
        m_weak.push_back(std::move(explanation));
    }
    return true;
}

} // namespace convscope

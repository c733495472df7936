#include "diagnosis/Search.h"

#include "diagnosis/causes/Regression.h"
#include "diagnosis/causes/Statistics.h"
#include "tensor/Parallel.h"

#include <fmt/core.h>

#include <mutex>
#include <utility>

namespace convscope {
namespace {

/// How many products the screening of pairs may take.
constexpr Index PairProducts = 400'000'000;
/// How many of the likeliest single mistakes get a regression on top.
constexpr size_t RegressedBases = 4;
constexpr size_t ScoredSamples = 32;
constexpr int Refits = 4;

/// Two of one cause are one mistake, and so are two precisions.
bool canPair(const Mistake& first, const Mistake& second)
{
    const auto isPrecision = [](const CauseKind* kind) { return kind <= &causeKind("bf16"); };
    const bool both = first.kind->has(CauseKind::Rounding) && second.kind->has(CauseKind::Rounding);
    return first.kind != second.kind
           && !(both && isPrecision(first.kind) && isPrecision(second.kind));
}

} // namespace

Search::Search(const Case& data, const Judgement& judgement, const Progress& progress)
    : m_evidence(data, judgement)
    , m_progress(progress)
    , m_root(m_evidence.stated)
    , m_rerunsLeft(std::clamp(
          Index(4e9 / (data.problem.multiplyAdds() + 200 * double(judgement.actual.size()))),
          Index{5}, Index{40}))
    , m_bestExpected(judgement.reference.expected)
    , m_leftOver(judgement.wrong)
{
}

bool Search::proceed(std::string_view activity, double done)
{
    if (m_progress && !m_progress(activity, done))
        m_cancelled = true;
    return !m_cancelled;
}

Replay Search::replayOf(const Candidate& candidate) const
{
    Replay replay = m_root;
    for (const Mistake& mistake : candidate)
        mistake.apply(replay);
    return replay;
}

std::optional<Sums> Search::sumsFor(const Candidate& candidate, const Replay& replay)
{
    if (!std::ranges::all_of(candidate, [](const Mistake& mistake) {
            return mistake.kind->has(CauseKind::AfterSums);
        }))
        return sumsOf(replay);
    if (!m_rootSums)
        m_rootSums = sumsOf(m_root);
    return m_rootSums;
}

Mistakes Search::fit(const CauseKind& kind, const Replay& base) const
{
    Mistakes fitted;
    kind.fit(m_evidence, base, fitted);
    for (Mistake& mistake : fitted)
        mistake.kind = &kind;
    return fitted;
}

std::vector<Index> Search::screen(Index count, const std::function<bool(Index, Replay&)>& make,
                                  std::string_view activity, double from, double to)
{
    constexpr size_t MostPassed = 2000;
    std::mutex mutex;
    std::vector<Index> passed;
    std::atomic<Index> done = 0;
    // In waves, so that with data that lets nearly everything pass, the first candidates are kept.
    for (Index first = 0, wave = 4096; first < count && passed.size() < MostPassed && !m_cancelled;
         first += wave) {
        parallelRanges(std::min(wave, count - first), 64, [&](Index begin, Index end) {
            Sampler sampler;
            Replay replay = m_root;
            for (Index i = first + begin; i < first + end && !m_cancelled; ++i) {
                replay = m_root;
                if (make(i, replay) && m_evidence.screen(sampler, replay)) {
                    const std::scoped_lock lock(mutex);
                    passed.push_back(i);
                }
            }
            proceed(activity, from + (to - from) * double(done += end - begin) / double(count));
        });
    }
    std::ranges::sort(passed);
    return passed;
}

bool Search::hasEnough() const
{
    return m_cancelled || m_confirmed.size() >= MostTies || m_rerunsLeft == 0;
}

void Search::confirmFitted(const Candidate& base, const CauseKind& kind)
{
    // A fit that fails is tried again with the outputs that it failed on.
    for (int round = 0; round < Refits && !hasEnough(); ++round) {
        const size_t known = m_evidence.counterexamples().size();
        for (Mistake& mistake : fit(kind, replayOf(base))) {
            Candidate candidate = base;
            candidate.push_back(std::move(mistake));
            if (confirm(candidate))
                return;
        }
        if (m_evidence.counterexamples().size() == known)
            return;
    }
}

void Search::trySingles()
{
    const auto make = [this](Index i, Replay& replay) {
        m_singles[size_t(i)].apply(replay);
        return !m_singles[size_t(i)].kind->has(CauseKind::Rounding)
               || !m_singles[size_t(i)].kind->has(CauseKind::SlowFit);
    };
    for (const Index i : screen(std::ssize(m_singles), make, "trying each mistake", 0.05, 0.15))
        confirm({m_singles[size_t(i)]});
    for (const CauseKind& kind : causeKinds()) {
        // Fitted values can mimic a precision, in outputs that have few digits.
        if (kind.fit && (m_confirmed.empty() || !m_confirmed[0].isRounding())
            && proceed("fitting", 0.2))
            confirmFitted({}, kind);
    }
}

void Search::scoreSingles()
{
    for (const CauseKind& kind : causeKinds()) {
        if (kind.fit)
            std::ranges::move(fit(kind, m_root), std::back_inserter(m_singles));
    }
    const std::span<const Index> samples = m_evidence.samples();
    const auto wrong = size_t(std::ranges::count_if(
        samples, [this](Index output) { return m_evidence.judgement.isWrong(output); }));
    std::vector<Index> scored;
    for (size_t i = 0; i < std::min(wrong, ScoredSamples); ++i)
        scored.push_back(
            samples[i * std::min(wrong, samples.size() - 2) / std::min(wrong, ScoredSamples)]);

    m_scores.resize(m_singles.size());
    parallelRanges(std::ssize(m_singles), 16, [&](Index begin, Index end) {
        Sampler sampler;
        for (auto i = size_t(begin); i < size_t(end) && !m_cancelled; ++i) {
            Replay replay = m_root;
            m_singles[i].apply(replay);
            const Ending ending(replay);
            double both = 0, ours = 0, theirs = 0, fixed = 0;
            for (const Index output : scored) {
                const Replayed replayed = sampler.value(replay, output);
                const double x = replayed.value - m_evidence.zeroLevel();
                const double y = m_evidence.actualAt(output) - m_evidence.zeroLevel();
                fixed += !replayed.isOpen && ending.admits(replayed, m_evidence.actualAt(output))
                             ? 1
                             : 0;
                if (std::isfinite(x * y))
                    std::tie(both, ours, theirs) =
                        std::tuple(both + x * y, ours + x * x, theirs + y * y);
            }
            m_scores[i] = {i, ours * theirs > 0 ? std::abs(both) / std::sqrt(ours * theirs) : 0,
                           ours + theirs - 2 * both, fixed / double(scored.size())};
        }
    });
    std::ranges::stable_sort(m_scores, std::greater(),
                             [](const Score& score) { return score.fixed + score.correlation; });
}

void Search::tryPairs()
{
    // The likeliest mistakes meet all the others. The rest of the usual ones meet each other.
    constexpr size_t Likeliest = 12;
    std::vector<const Mistake*> pool;
    size_t usual = 0;
    for (const bool isUsual : {true, false}) {
        for (size_t rank = 0; rank < m_scores.size(); ++rank) {
            const Mistake& mistake = m_singles[m_scores[rank].mistake];
            if ((rank < Likeliest || !mistake.isRare) == isUsual)
                pool.push_back(&mistake);
        }
        usual = isUsual ? pool.size() : usual;
    }
    std::vector<std::pair<const Mistake*, const Mistake*>> pairs;
    const auto most = size_t(PairProducts / (m_evidence.problem.termCount() + 100));
    for (size_t i = 0; i < usual && pairs.size() < most; ++i) {
        for (size_t j = i + 1; j < (i < Likeliest ? pool.size() : usual); ++j) {
            if (canPair(*pool[i], *pool[j]))
                pairs.emplace_back(std::minmax(pool[i], pool[j]));
        }
    }
    const auto make = [&](Index i, Replay& replay) {
        pairs[size_t(i)].first->apply(replay);
        pairs[size_t(i)].second->apply(replay);
        return true;
    };
    std::vector<Index> passed =
        screen(std::ssize(pairs), make, "trying pairs of mistakes", 0.3, 0.8);
    std::ranges::stable_sort(passed, {}, [&](Index i) {
        const auto& [first, second] = pairs[size_t(i)];
        return std::tuple(first->fittedBits + second->fittedBits,
                          int(first->isRare) + int(second->isRare), first, second);
    });
    // A slow replay has not been tried alone, and its partner may add nothing.
    for (const Index i : passed) {
        for (const Mistake* mistake : {pairs[size_t(i)].first, pairs[size_t(i)].second}) {
            if (m_confirmed.empty() && mistake->kind == &causeKind("f16-accumulator"))
                confirm({*mistake});
        }
    }
    if (!m_confirmed.empty())
        return;
    for (const Index i : passed)
        confirm({*pairs[size_t(i)].first, *pairs[size_t(i)].second});

    for (const CauseKind& kind : causeKinds()) {
        if (!kind.fit || !m_confirmed.empty() || !proceed("fitting on top of each mistake", 0.85))
            continue;
        std::vector<const Mistake*> bases;
        for (size_t i = 0;
             i < usual && (bases.size() < RegressedBases || !kind.has(CauseKind::SlowFit)); ++i) {
            const auto sameKind = [&](const Mistake* base) { return base->kind == pool[i]->kind; };
            if (pool[i]->kind != &kind
                && (!kind.has(CauseKind::SlowFit) || std::ranges::count_if(bases, sameKind) < 2))
                bases.push_back(pool[i]);
        }
        const auto makeFitted = [&](Index i, Replay& replay) {
            bases[size_t(i)]->apply(replay);
            Sampler sampler;
            for (const Mistake& fitted : fit(kind, replay)) {
                Replay both = replay;
                fitted.apply(both);
                if (m_evidence.screen(sampler, both))
                    return replay = both, true;
            }
            return false;
        };
        for (const Index i :
             screen(std::ssize(bases), makeFitted, "fitting on top of each mistake", 0.85, 0.85))
            confirmFitted({*bases[size_t(i)]}, kind);
    }
}

void Search::tryStatistics()
{
    constexpr double StrongestChance = 6;
    if (m_evidence.problem.isInteger())
        return;
    // Under such errors a mistake no longer reproduces outputs, but it still comes nearest by far.
    Candidate candidate;
    Sampler sampler;
    const Score& nearest = std::ranges::min(m_scores, {}, [this](const Score& score) {
        return score.distance * (m_singles[score.mistake].fittedBits > 0 ? 1.5 : 1);
    });
    const auto relativeError = [&](const Replay& replay) {
        double errors = 0, sizes = 0;
        for (const Index output : m_evidence.samples()) {
            const double value =
                m_evidence.isFree(output) ? sampler.value(replay, output).value : NAN;
            errors += std::isfinite(value) ? std::pow(m_evidence.actualAt(output) - value, 2) : 0;
            sizes += std::isfinite(value) ? value * value : 0;
        }
        return std::sqrt(errors / sizes);
    };
    double error = relativeError(m_root);
    if (const Mistake& mistake = m_singles[nearest.mistake];
        !mistake.kind->has(CauseKind::Rounding)) {
        if (const double left = relativeError(replayOf({mistake})); 4 * left < error) {
            candidate = {mistake};
            error = left;
        }
    }

    const Replay replay = replayOf(candidate);
    if (!(error < 0.25) || replay.outputLayouts || replay.unwritten || replay.repeat.length > 1
        || replay.rowTile > 0 || !proceed("testing the errors' statistics", 0.9))
        return;
    // An FFT's constants are rounded, which biases every output by about one roundoff.
    const double roundoff = std::min(unitRoundoff(replay.problem.types.accumulator), 0x1p-24);
    const bool regressed = error > 8 * roundoff;
    if (regressed && strongestEffect(m_evidence, replay) > StrongestChance)
        return;
    const std::optional<Sums> sums = sumsFor(candidate, replay);
    if (!sums)
        return;
    const Rerun rerun = rerunOf(replay, sums, m_evidence.actual);
    const Residuals residuals(m_evidence, replay, *sums, rerun);
    for (const auto& [name, test] : {std::pair("winograd", &testWinograd),
                                     {"f16-accumulator", &testHalfSum},
                                     {"transform-rounding", &testTransform}}) {
        std::optional<Mistake> mistake = test(residuals);
        if (!mistake)
            continue;
        mistake->kind = &causeKind(name);
        candidate.push_back(std::move(*mistake));
        Explanation& explanation = m_confirmed.emplace_back(explain(candidate, replay, rerun));
        explanation.confirmed = true;
        explanation.explains = 1;
        explanation.evidence = fmt::format(
            "No replay can be exact without the kernel's order of work, so this is confirmed by "
            "statistics: the errors are spread over all outputs{}.",
            regressed ? ", have the predicted size, and go with no tap or channel"
                      : " and have the predicted size");
        return;
    }
}

void Search::findParts()
{
    constexpr double LeastShare = 0.1;
    std::ranges::stable_sort(m_scores, std::greater(), &Score::fixed);
    Candidate candidate;
    double explained = 0;
    // The best single mistake, and then the best of another cause on top of it.
    for (size_t rank = 0; rank < std::min<size_t>(m_scores.size(), 8) && candidate.size() < 2
                          && m_scores[rank].fixed >= LeastShare / 2;
         ++rank) {
        const Mistake& mistake = m_singles[m_scores[rank].mistake];
        if ((!candidate.empty() && !canPair(candidate[0], mistake))
            || !proceed("looking for a partial cause", 0.95))
            continue;
        if (m_rerunsLeft-- < -1)
            break;
        Candidate wider = candidate;
        wider.push_back(mistake);
        const Replay replay = replayOf(wider);
        const Rerun rerun = rerunOf(replay, sumsFor(wider, replay), m_evidence.actual);
        Explanation explanation = explain(wider, replay, rerun);
        if (explanation.explains < explained + LeastShare
            || evidenceBits(replay, rerun)
                   < 64 + mistake.fittedBits
                         + 4 * explanation.explains * double(m_evidence.judgement.mismatches))
            continue;
        candidate = std::move(wider);
        explained = explanation.explains;
        m_partial = {std::move(explanation)};
        // Where the mistake was made in only part of the output, the rest is simply right.
        m_bestExpected = Tensor(DType::F64, rerun.values.shape());
        m_leftOver = rerun.failed;
        for (Index i = 0, size = m_leftOver.size(); i < size; ++i) {
            m_leftOver.data<std::uint8_t>()[i] &= m_evidence.judgement.isWrong(i) ? 1 : 0;
            m_bestExpected.data<double>()[i] = rerun.values.data<double>()[i];
        }
    }
}

std::vector<Explanation> Search::run()
{
    for (const CauseKind& kind : causeKinds()) {
        const size_t first = m_singles.size();
        if (kind.propose && proceed("listing mistakes", 0))
            kind.propose(m_evidence, m_singles);
        for (Mistake& mistake : std::span(m_singles).subspan(first))
            mistake.kind = &kind;
    }

    // With a declared precision, a mistake comes on top of one of its roundings, or of none.
    const Precision declared = m_evidence.problem.precision;
    for (size_t rule = 0;
         declared != Precision::Full && rule <= RoundingRules.size() && m_confirmed.empty();
         ++rule) {
        m_root.operandRounding = rule < RoundingRules.size()
                                     ? OperandRounding{declared, RoundingRules[rule]}
                                     : OperandRounding();
        m_rootSums.reset();
        trySingles();
    }
    if (m_confirmed.empty()) {
        m_root.operandRounding = {declared};
        m_rootSums.reset();
        if (declared == Precision::Full)
            trySingles();
    }

    const auto isOpen = [this] { return m_confirmed.empty() && m_weak.empty() && !m_cancelled; };
    if (isOpen())
        scoreSingles();
    if (isOpen())
        tryPairs();
    if (isOpen())
        tryStatistics();
    // A library that may use a lower precision need not.
    if (isOpen() && declared != Precision::Full) {
        const OperandRounding kept = std::exchange(m_root.operandRounding, {});
        m_rootSums.reset();
        tryStatistics();
        m_root.operandRounding = kept;
        m_rootSums.reset();
    }
    for (const Mistake& mistake : m_singles) {
        if (isOpen() && mistake.kind == &causeKind("f16-accumulator"))
            confirm({mistake});
    }
    if (isOpen())
        findParts();
    // An output that is all at the case's limit may be unwritten, or clamped after a mistake.
    if (!m_weak.empty() && !m_confirmed.empty() && m_confirmed[0].replay->unwritten) {
        m_confirmed[0].confirmed = false;
        m_confirmed[0].evidence += " But other mistakes give the same, so it is not confirmed.";
        m_weak.insert(m_weak.begin(), m_confirmed[0]);
        return m_weak;
    }
    return !m_confirmed.empty() ? m_confirmed : !m_weak.empty() ? m_weak : m_partial;
}

} // namespace convscope

// The order in which explanations are tried, and what it takes to confirm one.
//
// Single mistakes come first, then pairs, then the statistical causes alone or on top of one
// mistake, and last whatever explains a part. Each candidate is screened on a few outputs. Only one
// that passes is replayed whole, and if that fails, the outputs that it failed on join the screen.
#pragma once

#include "diagnosis/Causes.h"
#include "diagnosis/Diagnosis.h"
#include "diagnosis/replay/Whole.h"

#include <atomic>

namespace convscope {

class Search {
public:
    Search(const Case& data, const Judgement& judgement, const Progress& progress);

    std::vector<Explanation> run();
    bool isCancelled() const { return m_cancelled; }

    /// What the best partial explanation expects, or else the reference; and where that is wrong.
    const Tensor& bestExpected() const { return m_bestExpected; }
    const Tensor& leftOver() const { return m_leftOver; }

private:
    using Candidate = std::vector<Mistake>;
    static constexpr size_t MostTies = 3;

    /// How one mistake does on the samples.
    struct Score {
        size_t mistake = 0;
        double correlation = 0;
        double distance = HUGE_VAL;
        double fixed = 0;
    };

    bool proceed(std::string_view activity, double done);
    Replay replayOf(const Candidate& candidate) const;
    std::optional<Sums> sumsFor(const Candidate& candidate, const Replay& replay);
    Mistakes fit(const CauseKind& kind, const Replay& base) const;
    /// Those of `count` candidates that pass the screen, in order.
    std::vector<Index> screen(Index count, const std::function<bool(Index, Replay&)>& make,
                              std::string_view activity, double from, double to);

    Explanation explain(const Candidate& candidate, const Replay& replay, const Rerun& rerun) const;
    double evidenceBits(const Replay& replay, const Rerun& rerun) const;
    /// Replays a candidate whole, unless the same causes are confirmed already.
    bool confirm(const Candidate& candidate);
    void confirmFitted(const Candidate& base, const CauseKind& kind);
    bool hasEnough() const;

    void trySingles();
    void scoreSingles();
    void tryPairs();
    void tryStatistics();
    void findParts();

    Evidence m_evidence;
    const Progress& m_progress;
    std::atomic<bool> m_cancelled = false;
    /// The case's own convolution, with the declared precision's likeliest rounding.
    Replay m_root;
    std::optional<Sums> m_rootSums;
    Mistakes m_singles;
    std::vector<Score> m_scores;
    Index m_rerunsLeft;
    std::vector<Explanation> m_confirmed;
    /// These reproduce everything, but on too little evidence.
    std::vector<Explanation> m_weak;
    std::vector<Explanation> m_partial;
    Tensor m_bestExpected;
    Tensor m_leftOver;
};

} // namespace convscope

#pragma once

#include "analysis/Verdict.h"
#include "diagnosis/replay/Sampler.h"

namespace convscope {

/// A wrong output, with the outputs of it that candidates are screened on.
class Evidence {
public:
    /// Both must outlive it.
    Evidence(const Case& given, const Judgement& judged);

    const Case& data;
    const Problem& problem;
    const Judgement& judgement;
    /// The convolution as the case states it.
    const Replay stated;
    /// As f64.
    const Tensor actual;

    double actualAt(Index output) const { return actual.data<double>()[output]; }
    /// Finite, and not at a limit that an activation or the output's type may have put it at.
    bool isFree(Index output) const;
    /// It lies at a limit of the stated activation or the requantised type.
    bool isClamped(Index output) const;
    /// How an output follows from its sum and bias, between those limits.
    double gainOf(Index filter) const;
    double zeroLevel() const;

    /// The most telling first: wrong and free ones, then other wrong ones and right ones.
    std::span<const Index> samples() const { return m_samples; }
    /// Outputs at which a candidate that passed the screen turned out to be wrong.
    std::span<const Index> counterexamples() const { return m_counterexamples; }
    void addCounterexamples(const Tensor& failed);
    /// Up to `count` free outputs of a range of filters, scattered over images and pixels.
    std::vector<Index> freeOutputs(Index firstFilter, Index filters, Index count) const;

    /// Whether a replay comes near every sample. Nearly all wrong ones fail at the first.
    bool screen(Sampler& sampler, const Replay& replay) const;

private:
    std::vector<Index> m_samples;
    std::vector<Index> m_counterexamples;
    double m_floor = -HUGE_VAL;
    double m_ceiling = HUGE_VAL;
};

/// The i-th of `count` items in an order that is scattered, and visits each once.
Index scattered(Index i, Index count);

} // namespace convscope

// One output of a replay, by the plain loop. This is what screens candidates, so it allocates
// nothing once it has run.
#pragma once

#include "analysis/Terms.h"
#include "diagnosis/replay/Replay.h"

namespace convscope {

/// The coordinate that is read for one that may lie beyond an axis, or nothing for padding.
std::optional<Index> resolved(Index coordinate, Index size, const std::array<Beyond, 2>& beyond);

/// Not thread-safe; each thread has its own.
class Sampler {
public:
    Replayed value(const Replay& replay, Index output);
    /// With a bound from the output's real partial sums, in both orders.
    Replayed closerValue(const Replay& replay, Index output);

    /// Each product, with channels outermost and zero for padding. It holds until the next call.
    std::span<const double> products(const Replay& replay, const Source& source);
    /// What adding those products in this type may lose, in the worse of both orders.
    double orderedError(const Replay& replay, const Source& source, DType accumulator);

    /// What the replay multiplies for an output, as a trace would show it.
    Recipe recipe(const Replay& replay, Index output);

private:
    struct Tap {
        /// Addresses, less the channel's. There is no input for padding.
        std::optional<Index> input;
        Index weight;
    };

    /// Finds the taps and the channels' addresses.
    void aim(const Replay& replay, const Source& source);
    Sum sumOf(const Replay& replay, const Source& source);
    double narrowTotal(const Replay& replay, const Source& source);

    std::vector<Tap> m_taps;
    std::array<std::vector<std::optional<Index>>, SpatialAxes> m_reached;
    Shape m_inputChannels;
    const Index* m_weightChannels = nullptr;
    Index m_firstChannel = 0;
    double m_weightsZeroPoint = 0;
    bool m_open = false;
    std::vector<double> m_products;
    std::vector<double> m_rawProducts;
    std::vector<double> m_reordered;
};

} // namespace convscope

// The causes that depend on an order of work that a dump does not reveal. No replay is exact,
// so they are confirmed by what they leave: errors that are spread over all outputs, have the size
// and the pattern that the arithmetic predicts, and go with no one tap or channel.
#pragma once

#include "diagnosis/Causes.h"
#include "diagnosis/replay/Whole.h"

namespace convscope {

/// What a replay leaves of each output that is not clipped.
class Residuals {
public:
    /// `base` must leave its outputs in place. The arguments must outlive this.
    Residuals(const Evidence& given, const Replay& replay, const Sums& sums, const Rerun& rerun);

    const Evidence& evidence;
    const Replay& base;

    double errorAt(Index output) const
    {
        return evidence.actualAt(output) - m_rerun.values.data<double>()[output];
    }
    double totalAt(Index output) const { return m_sums.totals.data<double>()[output]; }
    double magnitudeAt(Index output) const { return m_sums.magnitudes.data<double>()[output]; }
    double valueAt(Index output) const { return m_rerun.values.data<double>()[output]; }

    /// A transform's errors leak between outputs, so they go with the filter's median magnitude
    /// too.
    double tileMagnitudeAt(Index output) const;
    /// What is rounded to the output's type: the sum may be stored before the bias is added too.
    double storedSizeAt(Index output) const;
    /// The part of an error that rounding to the output's type cannot have made.
    double beyondStoring(Index output, double error) const;
    /// Libraries use Winograd's method and FFTs only on dense windows, and in floats.
    bool suitsTransforms() const;

    /// A few thousand outputs, scattered.
    std::span<const Index> sample() const { return m_sample; }

    /// The root mean square over the sample of the error, in units of `predicted`.
    double sizeAgainst(const std::function<double(Index)>& predicted) const;
    /// Whether most outputs have an error, no image, channel, row or column has much more than
    /// the others, and every output beyond `typical` times the predicted error is `excused`.
    bool isSpread(const std::function<double(Index)>& predicted, double typical,
                  const std::function<bool(Index, double)>& excused) const;

private:
    const Sums& m_sums;
    const Rerun& m_rerun;
    std::vector<Index> m_sample;
    std::vector<double> m_typicalMagnitudes;
};

std::optional<Mistake> testHalfSum(const Residuals& residuals);
std::optional<Mistake> testWinograd(const Residuals& residuals);
std::optional<Mistake> testTransform(const Residuals& residuals);

} // namespace convscope

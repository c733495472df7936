#include "picture/Plane.h"

#include <cmath>

namespace convscope {

Plane Plane::around(Index element, const Shape& shape)
{
    const Shape at = coordinatesOf(element, shape);
    Plane plane{.rows = shape.size() > 3 ? shape[shape.size() - 2] : 1,
                .columns = shape.back(),
                .image = at[0],
                .channel = at[1],
                .depth = shape.size() > 4 ? at[2] : 0};
    plane.first = element / plane.size() * plane.size();
    return plane;
}

ValueScale scaleOf(const Tensor& tensor, const Plane& plane)
{
    ValueScale scale;
    for (Index i = 0; i < plane.size(); ++i)
        scale.include(tensor.at(plane.first + i));
    return scale;
}

ErrorScale::ErrorScale(const Judgement& judgement, const Plane& plane, Metric metric)
    : m_metric(metric)
{
    if (metric == Metric::OverBound) {
        m_right = {0, 1};
        m_wrong = {1, 1e6};
        return;
    }
    for (Index output = plane.first; plane.contains(output); ++output) {
        const double error = judgement.error(output, metric);
        Range& range = judgement.isWrong(output) ? m_wrong : m_right;
        range.high = std::isfinite(error) ? std::max(range.high, error) : range.high;
    }
    m_wrong.low = m_wrong.high * 1e-3;
}

HeatCell ErrorScale::cell(const Judgement& judgement, Index output, Ground ground) const
{
    const bool wrong = judgement.isWrong(output);
    if (const double actual = judgement.actual.at(output); wrong && !std::isfinite(actual))
        return ValueScale().cell(actual, ground);
    return {rampColor(wrong ? Ramp::Hot : Ramp::Cool, position(judgement, output), ground)};
}

double ErrorScale::position(const Judgement& judgement, Index output) const
{
    const double error = judgement.error(output, m_metric);
    if (!judgement.isWrong(output))
        return std::sqrt(error / m_right.high);
    return std::isfinite(error)
               ? std::log(error / m_wrong.low) / std::log(m_wrong.high / m_wrong.low)
               : 1;
}

double ErrorScale::rank(const Judgement& judgement, Index output)
{
    return judgement.error(output, Metric::OverBound) + (judgement.isWrong(output) ? 1 : 0);
}

} // namespace convscope

// Which input each tap of each output meets. The reference has its own account of this.
#pragma once

#include "problem/Problem.h"

namespace convscope {

inline constexpr Index Outside = -1;

/// The input coordinate along one axis, or Outside. `tap` counts as it does in the weights, so a
/// true convolution mirrors it.
inline Index inputAt(const Problem& problem, const Axis& axis, Index output, Index tap)
{
    const Index reach =
        (problem.mode == Mode::Convolution ? axis.kernel - 1 - tap : tap) * axis.dilation;
    Index input = output * axis.stride + reach - axis.padBefore;
    if (problem.op == Op::ConvTranspose) {
        input = output + axis.padBefore - reach;
        input = input % axis.stride == 0 ? input / axis.stride : Outside;
    }
    return input < 0 || input >= axis.input ? Outside : input;
}

/// The input pixel of every tap for a run of consecutive output pixels, counted through all axes.
class PixelRun {
public:
    void moveTo(const Problem& problem, Index firstPixel, Index count);

    Index first() const { return m_first; }
    Index count() const { return m_count; }
    /// Outside for padding.
    Index input(Index tap, Index pixel) const { return m_inputs[size_t(tap * m_count + pixel)]; }

private:
    Index m_first = 0;
    Index m_count = 0;
    std::vector<Extents> m_outputs;
    std::vector<Index> m_inputs;
    std::vector<Index> m_rows;
};

} // namespace convscope

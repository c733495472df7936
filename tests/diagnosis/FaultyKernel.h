// A plain convolution with a switch for each mistake. It shares no index with the product's
// replays.
#pragma once

#include "support/Cases.h"

#include <functional>
#include <set>

namespace convscope {

struct FaultyKernel {
    enum class Padding : std::uint8_t { Zero, Edge, Reflect, Circular, StoredZero };
    enum class Order : std::uint8_t { Forward, Backward, Pairwise, Lanes, Sorted };
    using Map = std::function<double(double)>;

    explicit FaultyKernel(const Case& stated);

    Tensor output() const;

    Case data;
    /// What the kernel takes the problem and the operands to be.
    Problem believed;
    Values input, weights, bias;
    std::array<bool, SpatialAxes> flipped{};
    Padding padding = Padding::Zero;
    bool checksColumns = true;
    Index groupShift = 0, imageShift = 0, rowTile = 0;
    std::set<Index> droppedChannels, droppedTaps;
    Map operand = [](double value) { return value; };
    Order order = Order::Forward;
    /// Applied after each addition, and to the finished sum.
    Map running, finished = operand;
    Map requantize = [](double value) { return std::nearbyint(value); };
    Values scales;
    /// The side of Winograd's output tile, for a plain 3x3 problem.
    Index winogradTile = 0;
    /// For a plain 1-D problem of at most 60 inputs.
    bool usesFft = false;
    Index repeat = 1;
    AxisOrder outputOrder;
    /// Each of the last outputs along this axis holds `fill`.
    size_t unwrittenAxis = 0;
    Index unwrittenCount = 0;
    double fill = 0;

private:
    double inputAt(Index plane, Extents at) const;
    Values productsOf(Index image, Index filter, const Extents& at) const;
    double sumOf(Values products) const;
    double winogradSum(Index image, Index filter, const Extents& at) const;
    double fftSum(Index image, Index filter, Index at) const;
    double ending(Index filter, double sum) const;
};

} // namespace convscope

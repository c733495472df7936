// A convolution as some kernel may really have computed it.
//
// It starts as the case's own, and each mistake changes a few members. They are independent, so two
// mistakes are replayed by applying both. Sampler.h evaluates one output of it, and Whole.h all.
#pragma once

#include "diagnosis/replay/Reading.h"
#include "reference/LowPrecision.h"

namespace convscope {

/// What a tap beyond an end of the input meets.
enum class Beyond : std::uint8_t { Pad, Edge, Reflect, Symmetric, Circular, Memory };

enum class TieRule : std::uint8_t { Declared, AwayFromZero, Upwards, TowardsZero, Floor, Truncate };

/// A sum that is kept in fewer bits than it needs.
struct NarrowSum {
    /// Integers saturate or wrap at int16. Floats round.
    DType type = DType::I16;
    bool saturates = false;
    /// How many products meet in one narrow part before a wide sum takes it; 0 for all, with the
    /// bias.
    Index part = 0;
    /// Only the finished sum is narrowed.
    bool onlyAtEnd = false;
    bool tapsOutermost = false;
    /// The products are of the stored values, and the zero points' share is taken out afterwards.
    bool rawProducts = false;
    bool roundsProducts = false;
    bool biasFirst = false;
};

struct Replay {
    template <class Value>
    using Table = std::shared_ptr<const std::vector<Value>>;

    explicit Replay(const Case& data);

    /// Its attributes may be changed, but not its output's shape.
    Problem problem;

    // Which values are multiplied.
    std::shared_ptr<const Reading> input;
    std::shared_ptr<const Reading> weights;
    std::array<bool, SpatialAxes> flipped{};
    /// Before and after each axis.
    std::array<std::array<Beyond, 2>, SpatialAxes> beyond{};
    /// What padding holds, if it is not the zero point.
    std::optional<double> padValue;
    /// For each image and input channel, which one is read; for each filter, whose weights. Null
    /// leaves them be.
    Table<Index> imageFor;
    Table<Index> channelFor;
    Table<Index> filterFor;
    /// How many channels lie between images, as the kernel has it; 0 for all.
    Index imageChannels = 0;
    /// Filter k belongs to group k mod G.
    bool interleavesFilters = false;
    Table<double> channelFactors;
    Table<double> tapFactors;
    OperandRounding operandRounding;

    // What becomes of the sum.
    std::optional<NarrowSum> narrowSum;
    bool throughF32 = false;
    /// One for each filter, zeros if there is none.
    Table<double> bias;
    bool roundsBias = false;
    bool biasAfterActivation = false;
    /// What negative values are multiplied by, and whether 6 is the most.
    double negativeSlope = 1;
    bool capsAtSix = false;
    Table<double> scales;
    bool scalesSumOnly = false;
    TieRule ties = TieRule::Declared;
    /// The type that the result passes through on its way to the output, and whether it is cut.
    DType storedAs;
    bool truncatesOutput = false;

    // Where each output comes from.
    /// The output's memory has the first layout, and the kernel wrote with the second.
    std::shared_ptr<const std::pair<Layout, Layout>> outputLayouts;
    struct Repeat {
        /// Runs of `length` count along a coordinate of this stride and size, in elements.
        Index length = 1, stride = 1, size = 1;
    } repeat;
    /// Tiles of this many flat pixels keep their first pixel's row.
    Index rowTile = 0;
    /// Outputs that are marked hold `fill`.
    Table<std::uint8_t> unwritten;
    double fill = 0;
};

template <class Value>
Replay::Table<Value> shared(std::vector<Value> values)
{
    return std::make_shared<const std::vector<Value>>(std::move(values));
}

/// The sum that an output gets. Its column may lie beyond the row's end.
struct Source {
    Index image = 0;
    Index filter = 0;
    Extents at{};
    /// The output pixel, for the weights of a locally connected layer.
    Index pixel = 0;
};

/// Nothing if the replay writes no sum there.
std::optional<Source> sourceOf(const Replay& replay, const Extents& outputs, Index output);

struct Sum {
    double total = 0;
    double magnitude = 0;
    /// How much adding it up may have lost, where that is known better than the usual bound has it.
    std::optional<double> error;
};

struct Replayed {
    double value = 0;
    double bound = 0;
    /// It reads memory that we do not have, or is never written, so it may be anything.
    bool isOpen = false;
};

/// Takes a sum through the bias, the activation, the scale and the output's type.
class Ending {
public:
    explicit Ending(const Replay& replay);

    Replayed operator()(Index filter, const Sum& sum) const;
    bool admits(const Replayed& replayed, double actual, double slack = 1) const;
    double biasOf(Index filter) const;

private:
    Replayed ofInteger(Index filter, double total) const;

    const Replay& m_replay;
    double m_terms;
    double m_rootOfTerms;
    double m_summing;
    double m_storing;
    double m_smallestStep;
};

} // namespace convscope

#include "diagnosis/Causes.h"

namespace convscope {
namespace {

constexpr int Rounds = CauseKind::Rounding;
constexpr int Late = CauseKind::AfterSums;
constexpr int Slow = CauseKind::SlowFit;

// Where causes tie, the earlier is named first.
// clang-format off
constexpr auto Kinds = std::to_array<CauseKind>({
    {"tf32", Rounds, proposeTf32, nullptr,
     "Tensor cores do this by default; see allow_tf32 in PyTorch, or the math type in cuDNN."},
    {"f16", Rounds, proposeF16, nullptr,
     "Look for autocast, a half-precision buffer or texture, or mediump."},
    {"bf16", Rounds, proposeBf16, nullptr,
     "Look for autocast, or a library's fast-math mode."},
    {"requantize-rounding", Rounds | Late, proposeRequantizeRoundings, nullptr,
     "Look at the fixed-point multiply and the shift after the sum."},
    {"integer-through-f32", Rounds | Late, proposeThroughF32, nullptr,
     "Look for a conversion to float between the sum and the store, as a post-op makes."},
    {"kernel-flipped", 0, proposeFlips, nullptr,
     "Look at the tap's index, or at whether the library does correlation or true convolution."},
    {"dy-edge-dropped", CauseKind::OfGradient, proposeDroppedEdges, nullptr,
     "Look for a size of dy that is worked out again and rounded down, or a bounds check on it."},
    {"memory-strides", 0, proposeIgnoredStrides, nullptr,
     "Look for an address that is worked out from sizes, where the tensor has strides and an offset."},
    {"input-layout", 0, proposeInputLayouts, nullptr,
     "Look at the input's index expression, or for a transpose that is missing before the call."},
    {"weights-layout", 0, proposeWeightsLayouts, nullptr,
     "Look at how the weights are packed or exported, against the kernel's index expression."},
    {"output-layout", Late, proposeOutputLayouts, nullptr,
     "Look at the store's index expression, or at how the result is reshaped afterwards."},
    {"pad-amount", 0, proposePadAmounts, nullptr,
     "Look at how SAME is split, and at the order in which the pads are passed."},
    {"pad-value", 0, proposePadValues, nullptr,
     "Look for a clamped index or a sampler's address mode, or at what the padding is filled with."},
    {"row-wrap", 0, proposeRowWraps, nullptr,
     "Look for a bounds check on the flat index, where each coordinate needs its own."},
    {"tile-row-crossing", 0, proposeRowTiles, nullptr,
     "Look for a row and column that are worked out once for the tile, and not for each pixel."},
    {"repeated-output", Late, proposeRepeats, nullptr,
     "Look for an index that is worked out before the loop over a thread's outputs, and not in it."},
    {"stride", 0, proposeStrides, nullptr,
     "Look at where the output's coordinate becomes the input's, and at the order of the arguments."},
    {"dilation", 0, proposeDilations, nullptr,
     "Look at where the tap is added to the input's coordinate; some libraries count dilation from 0."},
    {"group-offset", 0, proposeGroupOffsets, nullptr,
     "Look at the offset that each group adds to the input and the weights."},
    {"batch-offset", 0, proposeBatchOffsets, fitImages,
     "Look at the offset that each image adds to the input."},
    {"unwritten", Late, proposeUnwritten, nullptr,
     "Look for a dispatch or a loop count that rounds down, or a bounds check that is too strict."},
    {"channels-dropped", Slow, proposeDroppedChannels, fitChannels,
     "Look at the remainder of the loop over channels, and at sums that are reset between blocks."},
    {"taps-dropped", Slow, proposeDroppedTaps, fitTaps,
     "Look at the limits of the loops over taps, or at an unrolled body."},
    {"bias", Late, proposeBiases, fitBias,
     "Look at where the sum is seeded and finished, and at the bias's index."},
    {"activation", Late, proposeActivations, nullptr,
     "Look at the fused operations after the sum, and at their order."},
    {"zero-point", 0, proposeZeroPoints, nullptr,
     "Look at the offsets that are passed in; some libraries take the zero point negated."},
    {"accumulator-overflow", 0, proposeOverflows, nullptr,
     "Look for a 16-bit multiply-add, such as pmaddubsw or mla, or a sum that is widened too late."},
    {"scale", Late, nullptr, fitScale,
     "Look at alpha, a folded normalisation or a quantisation scale."},
    {"f16-accumulator", Rounds | Slow, proposeHalfSums, nullptr,
     "Look at the type of the running sum, or at the compute type that the library was given."},
    {"winograd", Rounds, nullptr, nullptr,
     "Libraries choose it for 3x3 layers; force another algorithm to compare."},
    {"transform-rounding", Rounds, nullptr, nullptr,
     "Libraries choose an FFT for large kernels and batches; force another algorithm to compare."},
});
// clang-format on

} // namespace

std::span<const CauseKind> causeKinds()
{
    return Kinds;
}

const CauseKind& causeKind(std::string_view name)
{
    return rowNamed(Kinds, "cause", name);
}

} // namespace convscope

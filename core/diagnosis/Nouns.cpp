#include "diagnosis/Nouns.h"

namespace convscope {
namespace {

/// In the order of Gradient.
constexpr auto NounsByGradient = std::to_array<Nouns>({
    {"input", "image", "channel", "input channel", "tap", "the kernel", "input channels",
     "weights"},
    {"dy", "image", "channel", "dy channel", "tap", "the kernel", "channels of dy", "weights"},
    {"x", "input channel", "filter", "image", "dy position", "dy", "channels of x",
     "channels of dy"},
});

struct GradientCause {
    Gradient gradient;
    std::string_view forwardId;
    std::string_view id;
    std::string_view where;
};

// clang-format off
constexpr auto GradientCauses = std::to_array<GradientCause>({
    {Gradient::Data, "kernel-flipped", "kernel-flipped",
     "Gathering dy through a window needs the taps reversed; scattering into dx does not."},
    {Gradient::Data, "pad-amount", "pad-amount",
     "Gathering dy through a window needs a pad of (k - 1) * dilation - pad, not the forward one."},
    {Gradient::Data, "input-layout", "dy-layout",
     "Look at dy's index expression; autograd may hand it over in another layout than y's."},
    {Gradient::Data, "weights-layout", "weights-layout",
     "Look at whether the weights' two channel axes are exchanged, once and within each group."},
    {Gradient::Data, "stride", "stride",
     "Look at where dx's coordinate is divided by the stride, and at the order of the arguments."},
    {Gradient::Data, "dilation", "dilation",
     "Look at where the tap is taken from dx's coordinate; some libraries count dilation from 0."},
    {Gradient::Data, "group-offset", "group-offset",
     "Look at the offset that each group adds to dy and the weights."},
    {Gradient::Data, "batch-offset", "batch-offset", "Look at the offset that each image adds to dy."},
    {Gradient::Data, "scale", "scale", "Look at alpha, a loss scale, or a mean in place of a sum."},
    {Gradient::Weights, "kernel-flipped", "dy-flipped",
     "The weights' gradient correlates x with dy, and reverses neither."},
    {Gradient::Weights, "input-layout", "x-layout",
     "Look at x's index expression, or for a transpose that is missing before the call."},
    {Gradient::Weights, "weights-layout", "dy-layout",
     "Look at dy's index expression; autograd may hand it over in another layout than y's."},
    {Gradient::Weights, "stride", "stride",
     "Look at where dy's coordinate becomes x's: the stride goes with it, and not with the tap."},
    {Gradient::Weights, "group-offset", "group-offset",
     "Look at the offset that each group adds to x and dy."},
    {Gradient::Weights, "batch-offset", "channel-offset",
     "Look at the offset that each of a group's channels adds to x."},
    {Gradient::Weights, "channels-dropped", "images-dropped",
     "Look for a sum that is stored, and not added, for each image or each part of the batch."},
    {Gradient::Weights, "taps-dropped", "positions-dropped",
     "Look at the limits of the loops over dy's rows and columns, and at a split sum's remainder."},
    {Gradient::Weights, "scale", "scale",
     "Look at alpha, a loss scale, a mean in place of a sum, or a dw that was not zeroed."},
});
// clang-format on

} // namespace

const Nouns& nounsOf(const Problem& problem)
{
    return NounsByGradient[size_t(problem.gradient)];
}

std::string_view sumAxisText(const Problem& problem, bool taps)
{
    if (problem.gradient == Gradient::Weights)
        return taps ? "dy's positions" : "images";
    return taps ? "taps" : "channels";
}

void renameForGradient(Cause& cause, Gradient gradient)
{
    const auto* const row = std::ranges::find_if(GradientCauses, [&](const GradientCause& each) {
        return each.gradient == gradient && each.forwardId == cause.id;
    });
    if (row != GradientCauses.end()) {
        cause.id = row->id;
        cause.where = row->where;
    }
}

} // namespace convscope

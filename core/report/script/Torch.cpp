// PyTorch's own arguments are used wherever they can say the problem, since a library chooses its
// kernel by them. Otherwise the input is padded or the output cropped.
#include "problem/Backward.h"
#include "report/script/Python.h"

#include <fmt/ranges.h>

namespace convscope {
namespace {

/// F.pad takes the last axis first.
std::string torchPadded(std::string_view tensor, const Problem& problem,
                        const std::function<Shape(const Axis&)>& padsOfAxis)
{
    Shape pads;
    for (const Axis& axis : problem.usedAxes()) {
        const Shape pair = padsOfAxis(axis);
        pads.insert(pads.begin(), pair.begin(), pair.end());
    }
    return std::ranges::count(pads, 0) == std::ssize(pads)
               ? std::string(tensor)
               : fmt::format("F.pad({}, {})", tensor, pythonTuple(pads));
}

/// Statements that leave the forward problem's sums in y.
std::string torchForward(const Problem& problem)
{
    const bool transposed = problem.op == Op::ConvTranspose;
    Shape outputPadding;
    std::vector<std::string> crops;
    bool isNative = true;
    for (const Axis& axis : problem.usedAxes()) {
        const Index extra = axis.padBefore - axis.padAfter;
        const Index first = transposed ? axis.padBefore : 0;
        outputPadding.push_back(extra);
        crops.push_back(fmt::format("{}:{}", first, first + problem.outputSize(axis)));
        isNative = isNative && (transposed ? extra >= 0 && extra < axis.stride : extra == 0);
    }
    std::string text;
    if (problem.mode == Mode::Convolution)
        text += "    w = w.flip(tuple(range(2, w.ndim)))\n";
    const auto call = [&](const std::string& input, std::string_view more) {
        return fmt::format(
            "F.conv{}{}d({}, w, {}stride=STRIDES, dilation=DILATIONS, groups=GROUPS)",
            transposed ? "_transpose" : "", problem.rank, input, more);
    };
    if (isNative) {
        const std::string more =
            transposed ? fmt::format("output_padding={},\n        ", pythonTuple(outputPadding))
                       : "";
        return text + fmt::format("    y = {}\n", call("x", "b, padding=PADS, " + more));
    }
    if (!transposed) {
        const std::string input = torchPadded("x", problem, [](const Axis& axis) {
            return Shape{axis.padBefore, std::max<Index>(axis.padAfter, 0)};
        });
        return text
               + fmt::format("    x = {}\n    y = {}[..., {}]\n", input, call("x", "b, "),
                             fmt::join(crops, ", "));
    }
    const std::string extended = torchPadded("y", problem, [](const Axis& axis) {
        return Shape{0, std::max<Index>(-axis.padAfter, 0)};
    });
    return text
           + fmt::format("    y = {}\n    y = {}[..., {}]\n"
                         "    y = y if b is None else y + b.reshape([-1] + [1] * {})\n",
                         call("x", ""), extended, fmt::join(crops, ", "), problem.rank);
}

} // namespace

std::string torchOperation(const Problem& problem)
{
    const bool isForward = problem.gradient == Gradient::None;
    std::string forward =
        fmt::format("def {}(x: Any, w: Any, b: Any = None) -> Any:\n{}    return y\n",
                    isForward ? "operation" : "forward", torchForward(forwardOf(problem)));
    if (isForward)
        return forward;
    const bool ofData = problem.gradient == Gradient::Data;
    return fmt::format("{0}\n\ndef operation({1}: Any, {2}: Any) -> Any:\n"
                       "    {3} = dy.new_zeros(OUTPUT_SHAPE, requires_grad=True)\n"
                       "    return torch.autograd.grad(forward(x, w), {3}, dy)[0]\n",
                       forward, tensorName(problem, Role::Input),
                       tensorName(problem, Role::Weights), ofData ? "x" : "w");
}

} // namespace convscope

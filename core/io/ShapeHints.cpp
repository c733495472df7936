#include "io/ShapeHints.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace convscope {
namespace {

constexpr Index LargestStep = 8;

bool gives(const Problem& problem, const Axis& axis, Index size)
{
    const bool fits = problem.op == Op::ConvTranspose
                      || axis.extent() <= axis.input + axis.padBefore + axis.padAfter;
    return fits && problem.outputSize(axis) == size;
}

/// The pads nearest to symmetric, if they need not be negative.
std::optional<Shape> padsFor(const Problem& problem, std::span<const Index> sizes)
{
    Shape pads(2 * problem.rank);
    for (size_t a = 0; a < problem.rank; ++a) {
        Axis axis = problem.usedAxes()[a];
        if (!gives(problem, axis, sizes[a])) {
            axis.padBefore = 0;
            problem.setOutputSize(axis, sizes[a]);
            const Index total = axis.padAfter;
            axis.padBefore = axis.padAfter = std::max<Index>(ceilDivide(total, 2), 0);
            if (!gives(problem, axis, sizes[a]))
                std::tie(axis.padBefore, axis.padAfter) = std::pair(total / 2, total - total / 2);
            if (axis.padAfter < 0)
                return std::nullopt;
        }
        pads[a] = axis.padBefore;
        pads[a + problem.rank] = axis.padAfter;
    }
    return pads;
}

std::optional<Shape> stepsFor(const Problem& problem, std::span<const Index> sizes,
                              Index Axis::*step)
{
    Shape steps;
    for (size_t a = 0; a < problem.rank; ++a) {
        Axis axis = problem.usedAxes()[a];
        for (Index tried = 1; !gives(problem, axis, sizes[a]); ++tried) {
            if (tried > LargestStep)
                return std::nullopt;
            axis.*step = tried;
        }
        steps.push_back(axis.*step);
    }
    return steps;
}

/// The usual layouts come first, since equal sizes let several fit.
std::optional<std::string> layoutFor(const Problem& problem, const Shape& stored)
{
    const std::string letters = axisLetters("NC", problem.rank);
    std::vector<std::string> names{letters, 'N' + letters.substr(2) + 'C'};
    for (std::string name = letters; std::ranges::next_permutation(name), name != letters;)
        names.push_back(name);
    for (const std::string& name : names) {
        if (Layout(problem.outputShape(), parseAxisOrder(name, letters)).storedShape() == stored)
            return name;
    }
    return std::nullopt;
}

} // namespace

std::string shapeHints(const Problem& problem, const Tensor& output)
{
    std::vector<std::string> ways;
    if (const std::optional<std::string> layout = layoutFor(problem, output.layout().storedShape()))
        ways.push_back("output_layout " + *layout);

    const Shape& shape = output.shape();
    if (shape[0] == problem.batch && shape[1] == problem.filters && std::ranges::min(shape) > 0) {
        const std::span<const Index> sizes = std::span(shape).subspan(2);
        const auto offer = [&](std::string_view key, const std::optional<Shape>& values) {
            if (values)
                ways.push_back(fmt::format("{} {}", key, fmt::join(*values, ",")));
        };
        offer("pads", padsFor(problem, sizes));
        offer("strides", stepsFor(problem, sizes, &Axis::stride));
        offer("dilations", stepsFor(problem, sizes, &Axis::dilation));
        if (ways.empty())
            offer("output_shape", Shape(sizes.begin(), sizes.end()));
    }
    return ways.empty()
               ? ""
               : fmt::format(". That shape would come from {}", fmt::join(ways, ", or from "));
}

} // namespace convscope

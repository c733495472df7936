// Mistakes about which inputs a window covers: flips, pads, strides and dilations.
#include "diagnosis/Causes.h"
#include "diagnosis/Phrases.h"
#include "problem/Backward.h"

#include <fmt/ranges.h>

namespace convscope {
namespace {

/// Each non-empty set of the spatial axes that `wanted` accepts, with the most axes first.
template <class Wanted>
std::vector<unsigned> axisSets(const Problem& problem, Wanted wanted)
{
    unsigned all = 0;
    for (size_t a = SpatialAxes - problem.rank; a < SpatialAxes; ++a)
        all |= wanted(problem.axes[a]) ? 1U << a : 0;
    std::vector<unsigned> sets;
    for (unsigned set = all; set != 0; set = (set - 1) & all)
        sets.push_back(set);
    return sets;
}

Shape valuesOf(const Problem& problem, Index Axis::*member)
{
    Shape values;
    for (const Axis& axis : problem.usedAxes())
        values.push_back(axis.*member);
    return values;
}

/// The output keeps its size, as it does when the caller has allocated it.
std::function<void(Replay&)> setting(Index Axis::*member, const Shape& values)
{
    return [=](Replay& replay) {
        for (size_t a = 0; a < values.size(); ++a) {
            Axis& axis = replay.problem.usedAxes()[a];
            const Index outputs = replay.problem.outputSize(axis);
            axis.*member = values[a];
            replay.problem.setOutputSize(axis, outputs);
        }
    };
}

/// `usual` first, then every other choice of a value from `least` to `most(axis)` for each axis.
template <class Most, class Offer>
void forEachChoice(const Problem& problem, Index Axis::*member, std::vector<Shape> usual,
                   Index least, Most most, Offer offer)
{
    constexpr Index MostChoices = 1000;
    constexpr Index FewChoices = 36;
    const Shape stated = valuesOf(problem, member);
    usual.emplace_back(stated.rbegin(), stated.rend());
    usual.emplace_back(stated.size(), least);
    for (size_t a = 0; a < stated.size(); ++a) {
        usual.emplace_back(stated.size(), stated[a]);
        for (const Index value : {least, stated[a] - 1, stated[a] + 1}) {
            usual.push_back(stated);
            usual.back()[a] = value;
        }
    }
    for (const Index change : {-1, 1}) {
        usual.push_back(stated);
        for (Index& value : usual.back())
            value += change;
    }
    const size_t usualCount = usual.size();
    Shape counts;
    for (const Axis& axis : problem.usedAxes())
        counts.push_back(std::min(most(axis) - least + 1, MostChoices));
    for (Index i = 0; i < std::min(elementCount(counts), MostChoices); ++i) {
        usual.push_back(coordinatesOf(i, counts));
        for (Index& value : usual.back())
            value += least;
    }
    for (size_t i = 0; i < usual.size(); ++i) {
        const Shape& values = usual[i];
        if (values != stated && std::ranges::min(values) >= least
            && std::ranges::find(usual, values) == usual.begin() + Index(i))
            offer(values, i >= usualCount && elementCount(counts) > FewChoices);
    }
}

void proposeSteps(const Evidence& evidence, Mistakes& mistakes, std::string_view noun,
                  Index Axis::*member)
{
    const Shape stated = valuesOf(evidence.problem, member);
    const auto most = [member](const Axis& axis) { return std::max<Index>(axis.*member + 1, 3); };
    forEachChoice(evidence.problem, member, {}, 1, most, [&](const Shape& values, bool rare) {
        const bool swapped = std::equal(values.rbegin(), values.rend(), stated.begin());
        const std::string headline = std::ranges::max(values) == 1
                                         ? fmt::format("The {} is ignored", noun)
                                     : swapped ? fmt::format("The {}s are swapped", noun)
                                               : fmt::format("The {} is wrong", noun);
        mistakes.push_back({fmt::format("{}: this output used {} and the case says {}.", headline,
                                        fmt::join(values, ","), fmt::join(stated, ",")),
                            setting(member, values), rare});
    });
}

std::function<void(Replay&)> reaching(unsigned axes, Beyond what,
                                      std::array<bool, 2> sides = {true, true})
{
    return [=](Replay& replay) {
        for (size_t a = 0; a < SpatialAxes; ++a) {
            for (size_t side = 0; side < 2 && (axes >> a & 1) != 0; ++side)
                replay.beyond[a][side] = sides[side] ? what : replay.beyond[a][side];
        }
    };
}

} // namespace

void proposeFlips(const Evidence& evidence, Mistakes& mistakes)
{
    const std::vector<unsigned> sets =
        axisSets(evidence.problem, [](const Axis& axis) { return axis.kernel > 1; });
    for (const unsigned axes : sets) {
        const std::string_view other =
            nameIn(ModeNames, evidence.problem.mode == Mode::Convolution ? Mode::Correlation
                                                                         : Mode::Convolution);
        const bool ofDy = evidence.problem.gradient == Gradient::Weights;
        mistakes.push_back(
            {fmt::format("{} is flipped along {}{}.", ofDy ? "dy" : "The kernel", axesText(axes),
                         axes != sets.front() ? " only"
                         : ofDy               ? ""
                                              : fmt::format(", as mode {} has it", other)),
             [axes](Replay& replay) {
                 for (size_t a = 0; a < SpatialAxes; ++a)
                     replay.flipped[a] = (axes >> a & 1) != 0;
             }});
    }
}

void proposePadAmounts(const Evidence& evidence, Mistakes& mistakes)
{
    const Problem& problem = evidence.problem;
    const Shape before = valuesOf(problem, &Axis::padBefore);
    // Both backward passes have the forward one's leading pads.
    const Problem forward = forwardOf(problem);
    const Shape after = valuesOf(forward, &Axis::padAfter);
    std::vector<Shape> usual(problem.gradient == Gradient::Data ? 5 : 4);
    for (const Axis& axis : forward.usedAxes()) {
        if (problem.gradient == Gradient::Data)
            usual[4].push_back(axis.extent() - 1 - axis.padBefore);
        usual[0].push_back(axis.padAfter);
        usual[1].push_back(axis.extent() - 1);
        usual[2].push_back((axis.extent() - 1) / 2);
        usual[3].push_back(axis.extent() / 2);
    }
    const auto most = [](const Axis& axis) {
        return std::max({axis.extent(), axis.padBefore + axis.padAfter, axis.padBefore + 1});
    };
    forEachChoice(problem, &Axis::padBefore, usual, 0, most, [&](const Shape& values, bool rare) {
        Shape ends;
        for (size_t a = 0; a < values.size(); ++a)
            ends.push_back(before[a] + after[a] - values[a]);
        const bool swapped = std::equal(values.rbegin(), values.rend(), before.begin());
        const std::string_view headline = values == after ? "Padding is on the wrong side"
                                          : swapped       ? "The pads' axes are swapped"
                                          : std::ranges::max(values) == 0
                                              ? "The leading pads are ignored"
                                          : values == usual[1] ? "Padding is causal"
                                                               : "The pads are wrong";
        mistakes.push_back({fmt::format("{}: this output used pads {},{} and the case says {},{}.",
                                        headline, fmt::join(values, ","), fmt::join(ends, ","),
                                        fmt::join(before, ","), fmt::join(after, ",")),
                            setting(&Axis::padBefore, values), rare});
    });
}

void proposePadValues(const Evidence& evidence, Mistakes& mistakes)
{
    constexpr auto Modes =
        std::to_array<Named<Beyond>>({{"repeats the edge", Beyond::Edge},
                                      {"reflects the input about its edge", Beyond::Reflect},
                                      {"mirrors the input, edge included", Beyond::Symmetric},
                                      {"wraps round to the other side", Beyond::Circular}});
    const Problem& problem = evidence.problem;
    if (problem.inputZeroPoint != 0) {
        mistakes.push_back(
            {fmt::format("Padding holds 0, and should hold the input's zero point, {}.",
                         problem.inputZeroPoint),
             [](Replay& replay) { replay.padValue = 0; }});
    }
    const std::vector<unsigned> sets = axisSets(problem, [](const Axis&) { return true; });
    for (const unsigned axes : sets) {
        for (const auto& [name, what] : Modes) {
            mistakes.push_back({fmt::format("Padding {}{}, and should add nothing.", name,
                                            axes == sets.front() ? "" : " along " + axesText(axes)),
                                reaching(axes, what), problem.rank == 3 && axes != sets.front()});
        }
    }
}

void proposeRowWraps(const Evidence& evidence, Mistakes& mistakes)
{
    constexpr auto Sides =
        std::to_array<Named<std::array<bool, 2>>>({{"", {true, true}},
                                                   {" before the start", {true, false}},
                                                   {" beyond the end", {false, true}}});
    std::vector<unsigned> sets = axisSets(evidence.problem, [](const Axis&) { return true; });
    std::ranges::stable_sort(sets, {}, [](unsigned axes) { return std::popcount(axes); });
    for (const auto& [name, sides] : Sides) {
        for (const unsigned axes : sets) {
            mistakes.push_back({fmt::format("Nothing checks the coordinate along {}{}, so the "
                                            "padding is whatever lies next in memory.",
                                            axesText(axes), name),
                                reaching(axes, Beyond::Memory, sides),
                                !name.empty() && axes != sets.front()});
        }
    }
}

void proposeDroppedEdges(const Evidence& evidence, Mistakes& mistakes)
{
    const Problem& problem = evidence.problem;
    if (problem.gradient != Gradient::Data)
        return;
    for (const unsigned axes : axisSets(problem, [](const Axis& axis) { return axis.input > 1; })) {
        Shape sizes = valuesOf(problem, &Axis::input);
        for (size_t a = 0; a < problem.rank; ++a)
            sizes[a] -= axes >> (SpatialAxes - problem.rank + a) & 1;
        mistakes.push_back(
            {fmt::format("The last position of dy along {} is left out.", axesText(axes)),
             setting(&Axis::input, sizes)});
    }
}

void proposeStrides(const Evidence& evidence, Mistakes& mistakes)
{
    const bool exchanged = evidence.problem.gradient == Gradient::Weights;
    proposeSteps(evidence, mistakes, "stride", exchanged ? &Axis::dilation : &Axis::stride);
}

void proposeDilations(const Evidence& evidence, Mistakes& mistakes)
{
    const bool exchanged = evidence.problem.gradient == Gradient::Weights;
    if (volume(forwardOf(evidence.problem).kernelExtents()) > 1)
        proposeSteps(evidence, mistakes, "dilation", exchanged ? &Axis::stride : &Axis::dilation);
}

} // namespace convscope

#include "debugger/reruns/Variants.h"

#include "debugger/reruns/Resizing.h"
#include "problem/Backward.h"
#include "tensor/InputError.h"

#include <functional>
#include <set>

namespace convscope {
namespace {

/// One number of a problem, or several that move together.
struct Knob {
    Index value = 1;
    std::function<void(Problem&, Index)> set;
    Index least = 1;
    bool isSize = true;
};

void setGrouped(Problem& problem, Index groups, Index channels, Index filters)
{
    problem.groups = groups;
    problem.channels = groups * channels;
    problem.filters = groups * filters;
}

/// All the axes together, which a kernel may require, and then each alone.
std::vector<std::vector<size_t>> axisSets(const Problem& problem)
{
    std::vector<std::vector<size_t>> sets(problem.rank > 1 ? 1 : 0);
    for (size_t a = SpatialAxes - problem.rank; a < SpatialAxes; ++a) {
        if (problem.rank > 1)
            sets[0].push_back(a);
        sets.push_back({a});
    }
    return sets;
}

Index largestOn(const Problem& problem, const std::vector<size_t>& axes, Index Axis::*member)
{
    Index largest = problem.axes[axes[0]].*member;
    for (const size_t a : axes)
        largest = std::max(largest, problem.axes[a].*member);
    return largest;
}

/// What gives way when an attribute changes.
enum class Yielding : std::uint8_t { Pads, Input, Output };

void setAttribute(Problem& problem, Axis& axis, Index Axis::*member, Index value, Yielding yielding)
{
    const Index outputs = problem.outputSize(axis);
    const Index extent = axis.extent();
    if (member == &Axis::padBefore)
        axis.padAfter = value;
    axis.*member = value;
    if (yielding == Yielding::Pads) {
        const Index lost = extent - axis.extent();
        axis.padBefore = std::max<Index>(axis.padBefore - lost / 2, 0);
        axis.padAfter = std::max<Index>(axis.padAfter - lost / 2, 0);
    }
    if (yielding != Yielding::Output)
        fitInput(problem, axis, outputs);
}

std::vector<Knob> sizeKnobs(const Problem& problem)
{
    const Index groups = problem.groups;
    const Index channels = problem.groupChannels();
    const Index filters = problem.groupFilters();
    std::vector<Knob> knobs{
        {problem.batch, [](Problem& p, Index v) { p.batch = v; }},
        {groups, [=](Problem& p, Index v) { setGrouped(p, v, channels, filters); }},
        {std::max(channels, filters), [=](Problem& p, Index v) { setGrouped(p, groups, v, v); }},
        {filters, [=](Problem& p, Index v) { setGrouped(p, groups, channels, v); }},
        {channels, [=](Problem& p, Index v) { setGrouped(p, groups, v, filters); }},
    };
    for (const std::vector<size_t>& axes : axisSets(problem)) {
        knobs.push_back({largestOn(problem, axes, &Axis::input), [=](Problem& p, Index v) {
                             for (const size_t a : axes)
                                 p.axes[a].input = v;
                         }});
        // Tiles cover outputs, so round numbers of those matter too.
        knobs.push_back({problem.outputSize(problem.axes[axes.back()]), [=](Problem& p, Index v) {
                             for (const size_t a : axes)
                                 fitInput(p, p.axes[a], v);
                         }});
    }
    return knobs;
}

std::vector<Knob> attributeKnobs(const Problem& problem)
{
    std::vector<Knob> knobs;
    for (const std::vector<size_t>& axes : axisSets(problem)) {
        for (const auto member :
             {&Axis::dilation, &Axis::stride, &Axis::kernel, &Axis::padBefore, &Axis::padAfter}) {
            const bool isPad = member == &Axis::padBefore || member == &Axis::padAfter;
            for (const Yielding yielding : {Yielding::Pads, Yielding::Input, Yielding::Output}) {
                const auto set = [=](Problem& p, Index v) {
                    for (const size_t a : axes)
                        setAttribute(p, p.axes[a], member, v, yielding);
                };
                knobs.push_back({largestOn(problem, axes, member), set, isPad ? 0 : 1, false});
            }
        }
    }
    return knobs;
}

/// Each with one option at its default.
std::vector<Problem> plainerProblems(const Problem& problem)
{
    std::vector<Problem> plainer(6, problem);
    plainer[0].hasBias = false;
    plainer[1].activation = Activation::None;
    plainer[2].mode = Mode::Correlation;
    plainer[3].inputZeroPoint = 0;
    plainer[4].weightsZeroPoints = {0};
    if (auto& scales = plainer[5].requantization)
        scales->weightsScales.resize(1);
    return plainer;
}

std::set<Index> valuesBelow(Index value, Index least)
{
    std::set<Index> values;
    for (Index small = 0; small <= 8; ++small)
        values.insert({small, value - small, value / (small + 1)});
    for (Index power = 8; power < value; power *= 2)
        values.insert({power, power + 1, value - power, value % power});
    std::erase_if(values, [&](Index each) { return each < least || each >= value; });
    return values;
}

Problem turned(Problem problem, const Knob& knob, Index value)
{
    knob.set(problem, value);
    return problem;
}

/// One row in place of a plane, for a fault that goes by the number of pixels.
std::vector<Problem> flattenedProblems(const Problem& problem)
{
    Problem row = problem;
    for (Axis& axis : row.usedAxes()) {
        fitInput(row, axis, 1);
        axis.input = std::max<Index>(axis.input, 1);
    }
    std::vector<Problem> rows;
    for (const Index pixels : valuesBelow(volume(problem.outputExtents()), 1)) {
        if (pixels > problem.outputSize(problem.width()) && problem.rank > 1) {
            fitInput(row, row.axes.back(), pixels);
            rows.push_back(row);
        }
    }
    return rows;
}

/// A backward pass varies by its forward problem, whose sizes and attributes are the kernel's.
std::vector<Problem> gradientsOf(const std::vector<Problem>& forwards, Gradient gradient)
{

    std::vector<Problem> valid;
    for (const Problem& forward : forwards) {
        try {
            valid.push_back(backwardOf(forward, gradient));
        } catch (const InputError&) {
            continue;
        }
    }
    return valid;
}

} // namespace

std::vector<std::vector<Problem>> smallerProblems(const Problem& problem)
{
    if (problem.gradient != Gradient::None) {
        std::vector<std::vector<Problem>> lists = smallerProblems(forwardOf(problem));
        for (std::vector<Problem>& list : lists)
            list = gradientsOf(list, problem.gradient);
        return lists;
    }
    std::vector<std::vector<Problem>> lists;
    for (const std::vector<Knob>& knobs : {sizeKnobs(problem), attributeKnobs(problem)}) {
        for (const Knob& knob : knobs) {
            lists.emplace_back();
            for (const Index value : valuesBelow(knob.value, knob.least))
                lists.back().push_back(turned(problem, knob, value));
        }
    }
    for (const Problem& plainer : plainerProblems(problem))
        lists.push_back({plainer});
    lists.push_back(flattenedProblems(problem));
    return lists;
}

std::vector<Problem> nearbyProblems(const Problem& problem)
{
    if (problem.gradient != Gradient::None)
        return gradientsOf(nearbyProblems(forwardOf(problem)), problem.gradient);
    constexpr auto Tiles = std::to_array<Index>({4, 8, 16, 32, 64, 128});
    const auto roundedUp = [](Index value, Index tile) { return ceilDivide(value, tile) * tile; };
    std::vector<Problem> nearby = plainerProblems(problem);
    for (const std::vector<Knob>& knobs : {sizeKnobs(problem), attributeKnobs(problem)}) {
        for (const Knob& knob : knobs) {
            std::set<Index> values{knob.value - 1, knob.value + 1};
            for (const Index tile : knob.isSize ? std::span(Tiles) : std::span<const Index>())
                values.insert({knob.value + 2, roundedUp(knob.value, tile)});
            for (const Index value : values) {
                if (value >= knob.least)
                    nearby.push_back(turned(problem, knob, value));
            }
        }
    }
    for (const Index tile : std::span(Tiles).first(4)) {
        Problem& round = nearby.emplace_back(problem);
        setGrouped(round, problem.groups, roundedUp(problem.groupChannels(), tile),
                   roundedUp(problem.groupFilters(), tile));
        for (Axis& axis : round.usedAxes().last(std::min<size_t>(problem.rank, 2)))
            fitInput(round, axis, roundedUp(round.outputSize(axis), tile));
    }
    return nearby;
}

bool isSmaller(const Problem& a, const Problem& b)
{
    const auto measure = [](const Problem& p) {
        Index attributes = Index(p.hasBias) + Index(p.activation) + Index(p.mode)
                           + Index(p.inputZeroPoint != 0) + Index(p.weightsZeroPoints != Shape{0})
                           + (p.requantization ? std::ssize(p.requantization->weightsScales) : 0);
        for (const Axis& axis : p.axes)
            attributes += axis.stride + axis.dilation + axis.padBefore + std::abs(axis.padAfter);
        return std::tuple(elementCount(p.outputShape()),
                          elementCount(p.inputShape()) + elementCount(p.weightsShape()),
                          attributes);
    };
    return measure(forwardOf(a)) < measure(forwardOf(b));
}

Problem attributesOf(Problem problem)
{
    problem = forwardOf(problem);
    problem.batch = 1;
    setGrouped(problem, 1, 1, 1);
    for (Axis& axis : problem.axes)
        axis.input = 1;
    return problem;
}

std::vector<Problem> easyProblems(const Problem& problem, const Problem& original)
{
    if (problem.gradient != Gradient::None)
        return gradientsOf(easyProblems(forwardOf(problem), forwardOf(original)), problem.gradient);
    struct Easy {
        Extents outputs;
        Index channels;
        Index filters;
    };
    const auto easy = std::to_array<Easy>({
        {{2, 2, 2}, 1, 1},
        {{2, 2, 2}, problem.groupChannels(), problem.groupFilters()},
        {{2, 32, 32}, problem.groupChannels(), problem.groupFilters()},
        {{2, 16, 32}, 32, 32},
        {original.outputExtents(), original.groupChannels(), original.groupFilters()},
    });
    std::vector<Problem> problems;
    for (const auto& [outputs, channels, filters] : easy) {
        Problem& sized = problems.emplace_back(problem);
        setGrouped(sized, problem.groups, channels, filters);
        for (size_t a = SpatialAxes - problem.rank; a < SpatialAxes; ++a) {
            fitInput(sized, sized.axes[a], std::max<Index>(outputs[a], 2));
            sized.axes[a].input = std::max<Index>(sized.axes[a].input, 2);
        }
    }
    return problems;
}

} // namespace convscope

#include "debugger/reruns/SizeKeys.h"

#include "debugger/reruns/Resizing.h"
#include "problem/Backward.h"
#include "tensor/InputError.h"

#include <fmt/ranges.h>

namespace convscope {
namespace {

constexpr std::string_view SpatialLetters = "dhw";

constexpr auto WholeKeys = std::to_array<Named<Index Problem::*>>({{"g", &Problem::groups},
                                                                   {"mb", &Problem::batch},
                                                                   {"ic", &Problem::channels},
                                                                   {"oc", &Problem::filters}});

struct AxisKey {
    char letter;
    Index Axis::*member;
    /// What the member is when the key is 0.
    Index base = 0;
};

constexpr auto AxisMembers = std::to_array<AxisKey>({{'i', &Axis::input},
                                                     {'k', &Axis::kernel},
                                                     {'s', &Axis::stride},
                                                     {'p', &Axis::padBefore},
                                                     {'d', &Axis::dilation, 1}});

/// The value of a key for one axis, which may be that of the first axis.
std::optional<Index> valueFor(const Sizes& sizes, char key, size_t axis, size_t leader)
{
    const auto has = [&](char letter, size_t a) {
        return sizes.contains({letter, SpatialLetters[a]});
    };
    const bool isSize = key == 'i' || key == 'o';
    const size_t from =
        (isSize ? has('i', axis) || has('o', axis) : has(key, axis)) ? axis : leader;
    return has(key, from) ? std::optional(sizes.at({key, SpatialLetters[from]})) : std::nullopt;
}

/// The keys that say what a problem is, and so not the outputs'. A pad is the leading one.
Sizes sizesOf(const Problem& problem)
{
    Sizes sizes;
    for (const auto& [name, member] : WholeKeys)
        sizes[std::string(name)] = problem.*member;
    for (size_t a = SpatialAxes - problem.rank; a < SpatialAxes; ++a) {
        for (const auto& [letter, member, base] : AxisMembers)
            sizes[{letter, SpatialLetters[a]}] = problem.axes[a].*member - base;
    }
    return sizes;
}

} // namespace

bool isSizeKey(std::string_view key)
{
    if (std::ranges::count(WholeKeys, key, &Named<Index Problem::*>::name) > 0)
        return true;
    return key.size() == 2 && SpatialLetters.find(key[1]) != key.npos
           && (key[0] == 'o' || std::ranges::count(AxisMembers, key[0], &AxisKey::letter) > 0);
}

void requireAxisFor(std::string_view key, const Problem& problem)
{
    if (key.size() == 2 && SpatialLetters.find(key[1]) < SpatialAxes - problem.rank)
        refuse("{} is varied, but this {}-D problem has no such axis", key, problem.rank);
}

Problem withSizes(Problem problem, const Sizes& sizes)
{
    if (problem.gradient != Gradient::None)
        return backwardOf(withSizes(forwardOf(problem), sizes), problem.gradient);
    for (const auto& [name, member] : WholeKeys) {
        if (const auto found = sizes.find(std::string(name)); found != sizes.end())
            problem.*member = found->second;
    }
    const size_t first = SpatialAxes - problem.rank;
    const bool alike =
        std::ranges::count(problem.usedAxes(), problem.axes[first]) == Index(problem.rank);
    for (size_t a = first; a < SpatialAxes; ++a) {
        Axis& axis = problem.axes[a];
        const auto given = [&](char key) { return valueFor(sizes, key, a, alike ? first : a); };
        for (const auto& [letter, member, base] : AxisMembers)
            axis.*member = given(letter).value_or(axis.*member - base) + base;
        axis.padAfter = given('p').value_or(axis.padAfter);
        validateSizes(problem);
        const std::optional<Index> output = given('o');
        if (output && !given('i'))
            fitInput(problem, axis, *output);
        if (output && (given('i') || problem.op == Op::ConvTranspose))
            problem.setOutputSize(axis, *output);
    }
    return problem;
}

Difference differenceOf(const Problem& passing, const Problem& failing)
{
    if (failing.gradient != Gradient::None)
        return differenceOf(forwardOf(passing), forwardOf(failing));
    Index distance = 0;
    std::vector<std::string> parts;
    const auto compare = [&](std::string_view name, Index is, Index was) {
        distance += std::abs(is - was);
        if (is != was)
            parts.push_back(fmt::format("{} is {}, not {}", name, is, was));
    };
    const auto note = [&](bool differs, std::string text) {
        distance += differs ? 1 : 0;
        if (differs)
            parts.push_back(std::move(text));
    };
    const Sizes before = sizesOf(failing);
    for (const auto& [key, value] : sizesOf(passing))
        compare(key, value, before.at(key));
    for (size_t a = 0; a < SpatialAxes; ++a) {
        const Axis& is = passing.axes[a];
        const Axis& was = failing.axes[a];
        if (is.padAfter != is.padBefore || was.padAfter != was.padBefore)
            compare(fmt::format("the trailing p{}", SpatialLetters[a]), is.padAfter, was.padAfter);
    }
    compare("the input's zero point", passing.inputZeroPoint, failing.inputZeroPoint);
    note(passing.hasBias != failing.hasBias, passing.hasBias ? "it has a bias" : "it has no bias");
    note(passing.activation != failing.activation,
         fmt::format("activation is {}", nameIn(ActivationNames, passing.activation)));
    note(passing.mode != failing.mode, fmt::format("mode is {}", nameIn(ModeNames, passing.mode)));
    note(passing.weightsZeroPoints != failing.weightsZeroPoints, "the weights' zero points differ");
    note(passing.requantization != failing.requantization, "the weights' scales differ");
    return {distance, fmt::format("{}", fmt::join(parts, "; "))};
}

} // namespace convscope

#include "io/Descriptor.h"

#include "problem/Backward.h"
#include "tensor/InputError.h"

#include <algorithm>
#include <charconv>
#include <map>

namespace convscope {
namespace {

constexpr std::string_view AxisKeys = "iokspd";
constexpr std::string_view AxisLetters = "dhw";
constexpr std::string_view Digits = "0123456789";
constexpr std::string_view Spaces = " \t\r\n";

using Values = std::map<std::string, Index, std::less<>>;

bool isKey(std::string_view key)
{
    if (key == "g" || key == "mb" || key == "ic" || key == "oc")
        return true;
    return key.size() == 2 && AxisKeys.find(key[0]) != key.npos
           && AxisLetters.find(key[1]) != key.npos;
}

std::string_view trimmed(std::string_view text)
{
    text.remove_prefix(std::min(text.find_first_not_of(Spaces), text.size()));
    return text.substr(0, text.find_last_not_of(Spaces) + 1);
}

Values readValues(std::string_view text)
{
    Values values;
    // An `n` starts the layer's name, which runs to the end.
    while (!text.empty() && text[0] != 'n') {
        const std::string_view key = text.substr(0, text.find_first_of("0123456789-"));
        if (!isKey(key))
            refuse("expected a key (g, mb, ic, oc, or one of i, o, k, s, p, d with d, h or w) and "
                   "a number at \"{}\"",
                   text);
        Index value = -1;
        const char* const end = std::from_chars(text.begin() + key.size(), text.end(), value).ptr;
        if (value < 0)
            refuse("{} needs a whole number from 0 to 2^63 at \"{}\"", key, text);
        values[std::string(key)] = value;
        text = trimmed({end + (end != text.end() && *end == '_' ? 1 : 0), text.end()});
    }
    return values;
}

std::optional<Index> lookUp(const Values& values, std::string_view key)
{
    const auto found = values.find(key);
    return found == values.end() ? std::nullopt : std::optional(found->second);
}

Index required(const Values& values, std::string_view key)
{
    if (const std::optional<Index> value = lookUp(values, key))
        return *value;
    refuse("{} is missing", key);
}

bool isUsed(const Values& values, char letter)
{
    const auto at = [&](char key) { return lookUp(values, std::string{key, letter}); };
    return at('i') || at('o') || at('k') || at('s').value_or(1) != 1 || at('p').value_or(0) > 0
           || at('d').value_or(0) > 0;
}

void readAxis(const Values& values, char letter, Problem& problem, Axis& axis)
{
    const auto at = [&](char key) { return lookUp(values, std::string{key, letter}); };
    axis.input = required(values, std::string{'i', letter});
    axis.kernel = required(values, std::string{'k', letter});
    axis.stride = at('s').value_or(1);
    axis.dilation = std::min(at('d').value_or(0), INT64_MAX - 1) + 1;
    axis.padBefore = axis.padAfter = at('p').value_or(0);
    validateSizes(problem);
    const std::optional<Index> output = at('o');
    if (!output)
        return;
    if (*output < 1 || *output > INT32_MAX)
        refuse("o{} is {}, but must be from 1 to 2^31", letter, *output);
    const bool padded = axis.extent() <= axis.input + 2 * axis.padBefore;
    if (padded && problem.outputSize(axis) == *output)
        return;
    problem.setOutputSize(axis, *output);
    if (!at('p')) {
        axis.padBefore = axis.padAfter / 2;
        axis.padAfter -= axis.padBefore;
    }
}

} // namespace

bool looksLikeDescriptor(std::string_view text)
{
    text = trimmed(text);
    const size_t digit = text.find_first_of(Digits);
    return digit != text.npos && isKey(text.substr(0, digit));
}

Problem parseDescriptor(std::string_view text, Op op)
{
    const Values values = readValues(trimmed(text));
    Problem problem{.op = op,
                    .batch = lookUp(values, "mb").value_or(2),
                    .channels = required(values, "ic"),
                    .filters = required(values, "oc"),
                    .groups = lookUp(values, "g").value_or(1)};
    const bool depth = isUsed(values, 'd');
    const bool height = isUsed(values, 'h');
    const bool width = isUsed(values, 'w');
    if (depth && height != width)
        refuse("it has keys for d and {0}, but none for {1}", height ? 'h' : 'w',
               height ? 'w' : 'h');
    problem.rank = depth ? 3 : width && !height ? 1 : 2;
    // Keys for the depth alone make a cube, and for the height alone a square.
    for (size_t a = SpatialAxes - problem.rank; a < SpatialAxes; ++a)
        readAxis(values, width ? AxisLetters[a] : depth ? 'd' : 'h', problem, problem.axes[a]);
    return problem;
}

std::string descriptorOf(const Problem& problem)
{
    if (problem.gradient != Gradient::None)
        return descriptorOf(forwardOf(problem));
    const std::span<const Axis> axes = problem.usedAxes();
    const bool alike = std::ranges::count(axes, axes[0]) == std::ssize(axes);
    const auto keys = [&](char key, auto valueOf) {
        std::string text;
        for (size_t a = 0; a < (alike ? 1 : axes.size()); ++a) {
            if (const std::optional<Index> value = valueOf(axes[a]))
                text +=
                    fmt::format("{}{}{}", key, AxisLetters[SpatialAxes - axes.size() + a], *value);
        }
        return text;
    };
    const auto unless = [](Index value, Index usual) {
        return value == usual ? std::nullopt : std::optional(value);
    };
    const auto output = [&](Axis axis) -> std::optional<Index> {
        const Index size = problem.outputSize(axis);
        axis.padAfter = axis.padBefore;
        const bool fits =
            problem.op == Op::ConvTranspose || axis.extent() <= axis.input + 2 * axis.padBefore;
        return unless(size, fits ? problem.outputSize(axis) : 0);
    };
    return (problem.groups > 1 ? fmt::format("g{}", problem.groups) : "")
           + fmt::format("mb{}ic{}", problem.batch, problem.channels)
           + keys('i', [](const Axis& axis) { return axis.input; })
           + fmt::format("oc{}", problem.filters) + keys('o', output)
           + keys('k', [](const Axis& axis) { return axis.kernel; })
           + keys('s', [&](const Axis& axis) { return unless(axis.stride, 1); })
           + keys('p',
                  [&](const Axis& axis) { return unless(axis.padBefore, output(axis) ? -1 : 0); })
           + keys('d', [&](const Axis& axis) { return unless(axis.dilation - 1, 0); });
}

} // namespace convscope

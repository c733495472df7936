#include "debugger/Sweep.h"

#include "debugger/reruns/Reproduction.h"
#include "debugger/reruns/Resizing.h"
#include "debugger/reruns/Rules.h"
#include "debugger/reruns/SizeKeys.h"
#include "io/Descriptor.h"
#include "problem/Backward.h"

#include <fmt/ranges.h>

#include <charconv>
#include <set>

namespace convscope {
namespace {

constexpr Index MostPoints = 10'000;

std::vector<std::string> piecesOf(std::string_view text, std::string_view separator)
{
    std::vector<std::string> pieces;
    for (size_t end = 0; (end = text.find(separator)) != text.npos;
         text.remove_prefix(end + separator.size()))
        pieces.emplace_back(text.substr(0, end));
    pieces.emplace_back(text);
    return pieces;
}

Index sweptNumber(std::string_view text)
{
    std::int32_t value = -1;
    if (std::from_chars(text.begin(), text.end(), value).ptr != text.end() || value < 0)
        refuse("\"{}\" is not a whole number from 0 to 2^31", text);
    return value;
}

/// Adds one value, or those of "FIRST..LAST" or "FIRST..LAST:STEP".
void addValues(const std::string& item, std::vector<std::string>& values)
{
    const std::vector<std::string> ends = piecesOf(item, "..");
    if (item.empty())
        refuse("a value is missing");
    if (ends.size() == 1)
        return values.push_back(item);
    const std::vector<std::string> rest = piecesOf(ends[1], ":");
    if (ends.size() > 2 || rest.size() > 2)
        refuse("a range is FIRST..LAST, or FIRST..LAST:STEP");
    const Index first = sweptNumber(ends[0]);
    const Index last = sweptNumber(rest[0]);
    const Index step = rest.size() == 2 ? sweptNumber(rest[1]) : 1;
    if (last < first || step == 0)
        refuse("{} has no values: a range goes up, by a step of 1 or more", item);
    if (std::ssize(values) + (last - first) / step >= MostPoints)
        refuse("it has over {} values", countText(MostPoints));
    for (Index value = first; value <= last; value += step)
        values.push_back(std::to_string(value));
}

Shape shapeOfAxes(const std::vector<SweepAxis>& axes)
{
    Shape shape;
    for (const SweepAxis& axis : axes)
        shape.push_back(std::ssize(axis.values));
    return shape;
}

void validateAxes(const std::vector<SweepAxis>& axes, const Problem& problem)
{
    if (axes.empty())
        refuse("a sweep needs something to vary, such as --vary ic=1..64");
    std::set<std::string> keys;
    double points = 1;
    for (const SweepAxis& axis : axes) {
        points *= double(axis.values.size());
        for (const std::string& key : piecesOf(axis.key, ",")) {
            if (!keys.insert(key).second)
                refuse("{} is varied twice", key);
            if (isSizeKey(key))
                requireAxisFor(key, problem);
        }
    }
    if (points < 1 || points > MostPoints)
        refuse("the sweep has {} points, but must have from 1 to {}", points,
               countText(MostPoints));
}

struct Settings {
    Sizes sizes;
    Defines defines;
};

Settings settingsAt(const std::vector<SweepAxis>& axes, Index point)
{
    const Shape at = coordinatesOf(point, shapeOfAxes(axes));
    Settings settings;
    for (size_t a = 0; a < axes.size(); ++a) {
        const std::string& value = axes[a].values[size_t(at[a])];
        for (const std::string& key : piecesOf(axes[a].key, ",")) {
            if (isSizeKey(key))
                settings.sizes[key] = sweptNumber(value);
            else
                settings.defines[key] = value;
        }
    }
    return settings;
}

std::string countsSentence(const Sweep& sweep, const std::vector<Observation>& ran)
{
    const Index failures = std::ranges::count(ran, true, &Observation::fails);
    const Index left = std::ssize(sweep.points) - std::ssize(ran);
    const std::string head =
        ran.size() == 1 ? fmt::format("The one point {}", failures > 0 ? "fails" : "passes")
        : failures == 0 ? fmt::format("All {} points pass", countText(std::ssize(ran)))
                        : fmt::format("{} of {} points {}", countText(failures),
                                      countText(std::ssize(ran)), failures == 1 ? "fails" : "fail");
    return left == 0 ? head + '.'
                     : fmt::format("{}, and {} more did not run{}.", head, countText(left),
                                   sweep.cancelled ? ", as the sweep was cancelled" : "");
}

void addRules(Sweep& sweep, const std::vector<Observation>& ran)
{
    const Rules rules = findRules(ran);
    sweep.rules = rules.fitting;
    if (!rules.fitting.empty())
        sweep.summary.push_back(fmt::format("It fails when {}.", rules.fitting[0]));
    else if (rules.isThin)
        sweep.summary.emplace_back("These points are too few to tell a rule from chance.");
    else if (sweep.hasFailures() && !std::ranges::all_of(ran, &Observation::fails))
        sweep.summary.emplace_back("No simple rule fits.");
    if (rules.fitting.size() > 1)
        sweep.summary.push_back(fmt::format("Other rules fit these points too: {}.",
                                            fmt::join(std::span(rules.fitting).subspan(1), "; ")));
    if (!rules.equalities.empty())
        sweep.summary.push_back(
            fmt::format("At every point {}, so the rule cannot tell those apart.",
                        fmt::join(rules.equalities, " and ")));
}

/// A path that runs nowhere is refused, as `check` would refuse it.
[[noreturn]] void refuseSweep(const Sweep& sweep)
{
    const auto best = std::ranges::min_element(sweep.points, {}, [](const SweepPoint& point) {
        return std::pair(point.standing, point.descriptor.empty());
    });
    refuse("no point of the sweep ran. At {}: {}", sweep.label(best - sweep.points.begin()),
           best->detail);
}

} // namespace

SweepAxis parseSweepAxis(std::string_view text)
{
    return concerning(fmt::format("--vary {}", text), [&] {
        const size_t equals = text.find('=');
        SweepAxis axis{std::string(text.substr(0, equals))};
        const std::vector<std::string> keys = piecesOf(axis.key, ",");
        if (equals == text.npos || std::ranges::count(keys, "") > 0)
            refuse("it must be a key and its values, such as ic=1..64, ih=7,8,9 or oc=8..64:8");
        std::vector<std::string> values;
        for (const std::string& item : piecesOf(text.substr(equals + 1), ","))
            addValues(item, values);
        // A point that ran twice would count twice as evidence for a rule.
        std::set<std::string> seen;
        for (std::string& value : values) {
            if (std::ranges::any_of(keys, isSizeKey))
                value = std::to_string(sweptNumber(value));
            if (seen.insert(value).second)
                axis.values.push_back(value);
        }
        return axis;
    });
}

Shape Sweep::shape() const
{
    return shapeOfAxes(axes);
}

std::string Sweep::label(Index point) const
{
    const Shape at = coordinatesOf(point, shape());
    std::string text;
    for (size_t a = 0; a < axes.size(); ++a)
        text +=
            fmt::format("{}{}={}", a > 0 ? " " : "", axes[a].key, axes[a].values[size_t(at[a])]);
    return text;
}

bool Sweep::hasFailures() const
{
    return std::ranges::any_of(points, isFailure, &SweepPoint::standing);
}

SweptCase sweptCase(const Case& data, const PathRequest& request,
                    const std::vector<SweepAxis>& axes, Index point)
{
    const Settings settings = settingsAt(axes, point);
    SweptCase swept{resized(data, withSizes(data.problem, settings.sizes)), request};
    for (const auto& [name, value] : settings.defines)
        swept.request.defines[name] = value;
    return swept;
}

Sweep runSweep(const Case& data, const PathRequest& request, const std::vector<SweepAxis>& axes,
               Devices& devices, const SweepObserver& observe)
{
    requireRerunnable(data, request);
    validateAxes(axes, data.problem);
    Sweep sweep{.axes = axes};
    const Index count = elementCount(sweep.shape());
    sweep.points.resize(size_t(count), {.detail = "it was cancelled"});

    Attempts attempts(request, devices);
    std::vector<Observation> ran;
    std::optional<std::pair<double, Index>> smallest;
    bool hasVerdict = false;
    for (Index i = 0; i < count && attempts.report(sweep.label(i), double(i) / double(count));
         ++i) {
        SweepPoint& point = sweep.points[size_t(i)];
        try {
            SweptCase swept = sweptCase(data, request, axes, i);
            const Problem& problem = swept.data.problem;
            swept.request.diagnoses = false;
            const Attempt attempt = attempts.make(swept.data, swept.request);
            point = {attempt.standing, descriptorOf(problem), attempt.detail};
            hasVerdict = hasVerdict || attempt.run;
            if (point.standing != Standing::NotRun)
                ran.push_back(
                    {forwardOf(problem), settingsAt(axes, i).defines, isFailure(point.standing)});
            if (const std::pair size(problem.multiplyAdds(), i); isFailure(point.standing))
                smallest = std::min(smallest.value_or(size), size);
        } catch (const InputError& invalid) {
            point.detail = invalid.what();
        }
        if (observe)
            observe(i, point);
    }
    sweep.cancelled = attempts.isCancelled();
    if (!hasVerdict && !sweep.cancelled)
        refuseSweep(sweep);

    sweep.summary.push_back(ran.empty() ? "The sweep was cancelled." : countsSentence(sweep, ran));
    addRules(sweep, ran);
    if (!isGenerated(data))
        sweep.summary.emplace_back("The case's own tensors were cropped or repeated to each size.");
    if (smallest) {
        const Index point = smallest->second;
        const std::string& detail = sweep.points[size_t(point)].detail;
        sweep.summary.push_back(
            fmt::format("The smallest failure is at {}. {}{}", sweep.label(point), detail,
                        detail.ends_with('.') || detail.find('\n') != detail.npos ? "" : "."));
        const SweptCase swept = sweptCase(data, request, axes, point);
        sweep.command = commandForCase(swept.data, swept.request);
    }
    return sweep;
}

Json sweepJson(const Sweep& sweep)
{
    const auto textOrNull = [](const std::string& text) { return text.empty() ? Json() : text; };
    std::vector<Json> axes;
    for (const auto& [key, values] : sweep.axes)
        axes.push_back(Json::object({{"key", key}, {"values", values}}));
    std::vector<Json> points;
    for (const SweepPoint& point : sweep.points) {
        const Settings settings = settingsAt(sweep.axes, std::ssize(points));
        std::vector<Json::Member> at(settings.sizes.begin(), settings.sizes.end());
        at.insert(at.end(), settings.defines.begin(), settings.defines.end());
        points.push_back(Json::object({{"at", Json::object(at)},
                                       {"problem", textOrNull(point.descriptor)},
                                       {"result", traits(point.standing).name},
                                       {"detail", point.detail}}));
    }
    return Json::object({{"axes", Json::array(axes)},
                         {"points", Json::array(points)},
                         {"rules", sweep.rules},
                         {"summary", sweep.summary},
                         {"command", textOrNull(sweep.command)},
                         {"cancelled", sweep.cancelled}});
}

} // namespace convscope

// Mistakes after the sum: the bias, the activation and the scale.
#include "analysis/Wording.h"
#include "diagnosis/Causes.h"
#include "diagnosis/Nouns.h"
#include "diagnosis/Phrases.h"

#include <fmt/ranges.h>

namespace convscope {
namespace {

constexpr double BitsOfAFactor = 24;

struct Interval {
    double low = -HUGE_VAL;
    double high = HUGE_VAL;

    bool holds(double value) const { return value >= low && value <= high; }
    bool narrow(double from, double to)
    {
        low = std::max(low, std::min(from, to));
        high = std::min(high, std::max(from, to));
        return low <= high;
    }
};

/// Calls `work` with a few free outputs of each filter and with the counterexamples, each with the
/// filter that `base` gives it, until it returns false.
template <class Work>
bool forEachFilter(const Evidence& evidence, const Replay& base, Index each, Work work)
{
    const Extents outputs = evidence.problem.outputExtents();
    const auto visit = [&](Index output) {
        const std::optional<Source> source = sourceOf(base, outputs, output);
        return !source || !evidence.isFree(output) || work(output, source->filter);
    };
    // The samples come first, since a fit that fails at all nearly always fails on them.
    if (!std::ranges::all_of(evidence.samples(), visit)
        || !std::ranges::all_of(evidence.counterexamples(), visit))
        return false;
    for (Index filter = 0; filter < evidence.problem.filters; ++filter) {
        if (!std::ranges::all_of(evidence.freeOutputs(filter, 1, each), visit))
            return false;
    }
    return true;
}

/// The part of an output that a factor multiplies and the part that it does not, with how far the
/// output may be from their sum.
struct Linear {
    double slope;
    double offset;
    double tolerance;
};

Linear linearOf(const Evidence& evidence, Sampler& sampler, const Replay& base, Index output,
                Index filter, bool sumOnly)
{
    const Ending ending(base);
    const std::span<const double> products =
        sampler.products(base, sourceOf(base, evidence.problem.outputExtents(), output).value());
    Sum sum;
    for (const double product : products) {
        sum.total += product;
        sum.magnitude += std::abs(product);
    }
    const double bias = ending.biasOf(filter);
    const double gain = evidence.gainOf(filter);
    if (evidence.problem.isInteger()) {
        const bool twice = evidence.problem.requantization
                           && evidence.problem.requantization->rounding == Rounding::Double;
        return {(sum.total + (sumOnly ? 0 : bias)) * gain,
                evidence.zeroLevel() + (sumOnly ? bias * gain : 0), twice ? 0.8 : 0.5001};
    }
    const Replayed replayed = ending(filter, sum);
    return {sumOnly ? sum.total : replayed.value, sumOnly ? bias : 0, replayed.bound};
}

/// For each filter, the factors that would give its outputs. Nothing if a filter has none.
std::optional<std::vector<Interval>> factorsOf(const Evidence& evidence, const Replay& base,
                                               bool sumOnly)
{
    Sampler sampler;
    std::vector<Interval> factors(size_t(evidence.problem.filters));
    const bool exact = evidence.problem.isInteger();
    const bool found = forEachFilter(
        evidence, base, exact || traits(base.storedAs).bytes < 4 ? 64 : 8,
        [&](Index output, Index filter) {
            const auto [slope, offset, tolerance] =
                linearOf(evidence, sampler, base, output, filter, sumOnly);
            const double wanted = evidence.actualAt(output) - offset;
            if (std::abs(slope) <= (exact ? 0 : 4 * tolerance))
                return true;
            const double room =
                exact ? tolerance
                      : tolerance
                                * (sumOnly ? std::max(1.0, std::abs(wanted / slope))
                                           : std::abs(wanted / slope))
                            + 2 * unitRoundoff(base.storedAs) * std::abs(evidence.actualAt(output));
            return factors[size_t(filter)].narrow((wanted - room) / slope, (wanted + room) / slope);
        });
    return found ? std::optional(factors) : std::nullopt;
}

/// The middle of the interval is safer than its ends, where the samples only just agree.
double factorIn(const Interval& interval)
{
    const double quarter = (interval.high - interval.low) / 4;
    const double plain = plainestBetween(interval.low, interval.high);
    const bool isShort = std::abs(plain * 1000 - std::round(plain * 1000)) < 1e-9 && quarter < 1e-4;
    return isShort || plain == std::round(4 * plain) / 4
               ? plain
               : plainestBetween(interval.low + 1.5 * quarter, interval.high - 1.5 * quarter);
}

} // namespace

void proposeBiases(const Evidence& evidence, Mistakes& mistakes)
{
    const Index filters = evidence.problem.filters;
    const std::vector<double>& stated = *evidence.stated.bias;
    std::vector<std::vector<double>> seen{stated};
    const auto offer = [&](const std::string& text, double factor, auto channelFor,
                           bool isRare = false) {
        std::vector<double> used;
        for (Index k = 0; k < filters; ++k)
            used.push_back(factor * stated[size_t(channelFor(k))]);
        if (std::ranges::count(seen, used) == 0)
            mistakes.push_back(
                {text,
                 [table = shared(seen.emplace_back(used))](Replay& replay) { replay.bias = table; },
                 isRare});
    };
    offer("The bias is missing.", 0, std::identity());
    offer("The bias is added twice.", 2, std::identity());
    offer("The bias is subtracted.", -1, std::identity());
    for (const Index times : {Index{3}, Index{4}, evidence.problem.groupChannels(),
                              volume(evidence.problem.kernelExtents())})
        offer(fmt::format("The bias is added {} times.", times), double(times), std::identity(),
              true);
    offer("Every channel gets the first channel's bias.", 1, [](Index) { return 0; });
    offer("Each channel gets the next channel's bias.", 1,
          [&](Index k) { return (k + 1) % filters; });
    offer("Each channel gets the previous channel's bias.", 1,
          [&](Index k) { return (k + filters - 1) % filters; });
    offer("The biases are in reverse order.", 1, [&](Index k) { return filters - 1 - k; });
    offer("Every group gets the first group's biases.", 1,
          [&](Index k) { return k % evidence.problem.groupFilters(); });
    for (const Index block : {4, 8, 16, 32})
        offer(fmt::format("Every block of {} channels gets the first block's biases.", block), 1,
              [&](Index k) { return k % block; });
}

void fitBias(const Evidence& evidence, const Replay& base, Mistakes& mistakes)
{
    if (!evidence.problem.hasBias || base.biasAfterActivation)
        return;
    Sampler sampler;
    std::vector<Interval> biases(size_t(evidence.problem.filters));
    const bool found = forEachFilter(evidence, base, 4, [&](Index output, Index filter) {
        const auto [slope, offset, tolerance] =
            linearOf(evidence, sampler, base, output, filter, true);
        const double rest = evidence.actualAt(output) - evidence.zeroLevel() - slope;
        const double room = tolerance
                            + 2 * unitRoundoff(base.storedAs)
                                  * (std::abs(evidence.actualAt(output)) + std::abs(slope));
        return biases[size_t(filter)].narrow((rest - room) / evidence.gainOf(filter),
                                             (rest + room) / evidence.gainOf(filter));
    });
    if (!found)
        return;

    const std::vector<double>& stated = *evidence.stated.bias;
    const double spread = std::ranges::max(stated) - std::ranges::min(stated);
    std::vector<double> used = stated;
    Shape changed;
    std::string example;
    // Some bias lies near any offset if there are many, or the output is coarse.
    double chance = 1;
    for (size_t k = 0; k < used.size(); ++k) {
        const Interval& wanted = biases[k];
        if (wanted.holds(stated[k]))
            continue;
        const auto other = std::ranges::min_element(stated, {}, [&](double bias) {
            return std::abs(bias - (wanted.low + wanted.high) / 2);
        });
        const bool plain = wanted.holds(0) || wanted.holds(2 * stated[k]);
        if (!plain && !wanted.holds(*other))
            return;
        used[k] = wanted.holds(0) ? 0 : plain ? 2 * stated[k] : *other;
        chance *= std::min(1.0, double(used.size() + 2) * (wanted.high - wanted.low) / spread);
        if (changed.empty())
            example = used[k] == 0 ? "none"
                      : plain      ? "its own twice"
                                   : fmt::format("channel {}'s", other - stated.begin());
        changed.push_back(Index(k));
    }
    if (!changed.empty() && chance < 1e-2) {
        mistakes.push_back({fmt::format("The bias is wrong in {}: channel {} gets {}.",
                                        setText("channel", changed), changed[0], example),
                            [table = shared(used)](Replay& replay) { replay.bias = table; }, false,
                            double(changed.size()) * std::log2(used.size() + 2)});
    }
}

void proposeActivations(const Evidence& evidence, Mistakes& mistakes)
{
    struct Curve {
        std::string_view name;
        double negativeSlope;
        bool capsAtSix;
    };
    constexpr auto Others = std::to_array<Curve>({{"missing", 1, false},
                                                  {"ReLU", 0, false},
                                                  {"ReLU6", 0, true},
                                                  {"only a ceiling at 6, with no floor", 1, true},
                                                  {"a leaky ReLU of slope 0.01", 0.01, false},
                                                  {"a leaky ReLU of slope 0.1", 0.1, false},
                                                  {"a leaky ReLU of slope 0.2", 0.2, false},
                                                  {"the absolute value", -1, false}});
    const Replay& stated = evidence.stated;
    for (const Curve& other : Others) {
        if (other.negativeSlope == stated.negativeSlope && other.capsAtSix == stated.capsAtSix)
            continue;
        mistakes.push_back({fmt::format("The activation is {}, and the case says {}.", other.name,
                                        nameIn(ActivationNames, evidence.problem.activation)),
                            [other](Replay& replay) {
                                replay.negativeSlope = other.negativeSlope;
                                replay.capsAtSix = other.capsAtSix;
                            },
                            other.negativeSlope != 0 && other.negativeSlope != 1});
    }
    if (evidence.problem.hasBias && evidence.problem.activation != Activation::None)
        mistakes.push_back({"The activation is applied before the bias, and should come after it.",
                            [](Replay& replay) { replay.biasAfterActivation = true; }});
}

void fitScale(const Evidence& evidence, const Replay& base, Mistakes& mistakes)
{
    for (const bool sumOnly : {false, true}) {
        const bool differs =
            evidence.problem.hasBias || evidence.problem.activation != Activation::None;
        const auto intervals =
            sumOnly && !differs ? std::nullopt : factorsOf(evidence, base, sumOnly);
        if (!intervals)
            continue;
        Interval common;
        const bool one = std::ranges::all_of(
            *intervals, [&](const Interval& each) { return common.narrow(each.low, each.high); });
        std::vector<double> factors;
        Shape changed;
        for (const Interval& each : *intervals) {
            const Interval& interval = one ? common : each;
            factors.push_back(interval.holds(1) ? 1 : factorIn(interval));
            if (factors.back() != 1)
                changed.push_back(std::ssize(factors) - 1);
        }
        if (changed.empty())
            continue;
        const std::string_view what = sumOnly ? "sum, before the bias," : "output";
        const std::string_view channel = nounsOf(evidence.problem).channel;
        const std::string first = valueText(factors[size_t(changed[0])]);
        const std::string text =
            one ? fmt::format("Every {} is {} times what it should be.", what, first)
                : fmt::format(
                    "Each {0} is scaled by a factor of its {1}'s, in {2}: {1} {3} by {4}.", what,
                    channel, setText(channel, changed), changed[0], first);
        const double bits = evidence.problem.requantization || traits(base.storedAs).bytes < 4
                                ? BitsOfAFactor / 2
                                : BitsOfAFactor;
        mistakes.push_back({text,
                            [sumOnly, table = shared(factors)](Replay& replay) {
                                replay.scales = table;
                                replay.scalesSumOnly = sumOnly;
                            },
                            false, bits * (one ? 1 : double(changed.size()))});
    }
}

} // namespace convscope

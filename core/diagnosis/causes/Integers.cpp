// Mistakes and roundings that only integer problems have.
#include "diagnosis/Causes.h"

#include "diagnosis/Nouns.h"

#include <fmt/core.h>

namespace convscope {

void proposeZeroPoints(const Evidence& evidence, Mistakes& mistakes)
{
    const Problem& problem = evidence.problem;
    if (!problem.isInteger())
        return;
    const Index input = problem.inputZeroPoint;
    const Shape& weights = problem.weightsZeroPoints;
    Shape negated = weights;
    std::ranges::transform(negated, negated.begin(), std::negate());
    const Shape none(weights.size());

    std::vector<std::pair<Index, Shape>> seen{{input, weights}};
    const auto offer = [&](const std::string& text, Index inputUsed, const Shape& weightsUsed) {
        if (std::ranges::count(seen, std::pair(inputUsed, weightsUsed)) > 0)
            return;
        seen.emplace_back(inputUsed, weightsUsed);
        // The padding may be skipped, or may have been filled with the real zero point, or with 0.
        for (const std::optional<double> padding :
             {std::optional<double>(), std::optional(double(input)), std::optional(0.0)}) {
            if (padding
                && (inputUsed == input || *padding == double(inputUsed)
                    || (*padding == 0 && input == 0)))
                continue;
            mistakes.push_back({fmt::format("{}: this output used {} for the input and {} for the "
                                            "weights, and the case says {} and {}.",
                                            text, inputUsed, weightsUsed[0], input, weights[0]),
                                [=](Replay& replay) {
                                    replay.problem.inputZeroPoint = inputUsed;
                                    replay.problem.weightsZeroPoints = weightsUsed;
                                    replay.padValue = padding ? padding : replay.padValue;
                                }});
        }
    };
    offer("The input's zero point is ignored", 0, weights);
    offer("The weights' zero point is ignored", input, none);
    offer("Both zero points are ignored", 0, none);
    offer("The zero points are swapped", weights[0], Shape(weights.size(), input));
    offer("The input's zero point has the wrong sign", -input, weights);
    offer("The weights' zero point has the wrong sign", input, negated);
    offer("Both zero points have the wrong sign", -input, negated);
    offer("Every filter uses the first filter's zero point", input,
          Shape(weights.size(), weights[0]));

    const Index output = problem.requantization ? problem.requantization->outputZeroPoint : 0;
    for (const Index used : output == 0 ? Shape() : Shape{0, -output}) {
        mistakes.push_back(
            {fmt::format("The output's zero point {}: this output used {} and the case says {}.",
                         used == 0 ? "is ignored" : "has the wrong sign", used, output),
             [used](Replay& replay) { replay.problem.requantization->outputZeroPoint = used; }});
    }
}

void proposeOverflows(const Evidence& evidence, Mistakes& mistakes)
{
    const Problem& problem = evidence.problem;
    if (!problem.isInteger())
        return;
    const auto offer = [&](const std::string& text, const NarrowSum& narrow, bool isRare) {
        mistakes.push_back({text, [narrow](Replay& replay) { replay.narrowSum = narrow; }, isRare});
    };
    offer("The sum is kept in 16 bits, and wraps.", {.onlyAtEnd = true}, false);
    offer("The finished sum saturates at 16 bits.", {.saturates = true, .onlyAtEnd = true}, false);

    const Index taps = volume(problem.kernelExtents());
    const bool shifted = problem.inputZeroPoint != 0
                         || problem.weightsZeroPoints != Shape(problem.weightsZeroPoints.size());
    for (const bool tapsOutermost : {true, false}) {
        if (!tapsOutermost && (taps == 1 || problem.groupChannels() == 1))
            break;
        const std::string_view order = sumAxisText(evidence.problem, !tapsOutermost);
        for (const bool biasFirst : {false, true})
            offer(fmt::format("The running sum saturates at 16 bits, with {} innermost.", order),
                  {.saturates = true, .tapsOutermost = tapsOutermost, .biasFirst = biasFirst},
                  biasFirst);
        for (const Index part :
             {Index{2}, Index{1}, Index{4}, Index{8}, Index{16}, Index{32}, Index{64}, Index{128},
              tapsOutermost ? problem.groupChannels() : taps}) {
            for (const bool saturates : {true, false}) {
                for (const bool raw : shifted ? std::vector{false, true} : std::vector{false}) {
                    offer(fmt::format(
                              "{} 16 bits, which {}, before a wider sum takes them{}.",
                              part == 1 ? "Products are kept in"
                                        : fmt::format("Products of {} neighbouring {} are added in",
                                                      part, order),
                              saturates ? "saturate" : "wrap",
                              raw ? "; the zero points come out afterwards" : ""),
                          {.saturates = saturates,
                           .part = part,
                           .tapsOutermost = tapsOutermost,
                           .rawProducts = raw},
                          part != 2);
                }
            }
        }
    }
}

void proposeThroughF32(const Evidence& evidence, Mistakes& mistakes)
{
    if (evidence.problem.isInteger() && !evidence.problem.requantization)
        mistakes.push_back({"The exact sum passes through f32, which rounds it above 2^24.",
                            [](Replay& replay) { replay.throughF32 = true; }});
}

void proposeRequantizeRoundings(const Evidence& evidence, Mistakes& mistakes)
{
    if (!evidence.problem.requantization)
        return;
    const Rounding other = evidence.problem.requantization->rounding == Rounding::Single
                               ? Rounding::Double
                               : Rounding::Single;
    mistakes.push_back(
        {.text = other == Rounding::Double ? "Requantisation rounds twice, after the multiply and "
                                             "after the shift, and the case says once."
                                           : "Requantisation rounds once, and the case says twice.",
         .apply = [other](Replay& replay) { replay.problem.requantization->rounding = other; },
         .remedy = fmt::format("--requantize {}", nameIn(RoundingNames, other))});
    constexpr auto Rules =
        std::to_array<Named<TieRule>>({{"once, with ties away from zero", TieRule::AwayFromZero},
                                       {"once, with ties upwards", TieRule::Upwards},
                                       {"once, with ties towards zero", TieRule::TowardsZero},
                                       {"downwards", TieRule::Floor},
                                       {"towards zero", TieRule::Truncate}});
    for (const auto& [name, rule] : Rules)
        mistakes.push_back({fmt::format("Requantisation rounds {}.", name),
                            [chosen = rule](Replay& replay) { replay.ties = chosen; }});
}

} // namespace convscope

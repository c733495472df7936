#include "diagnosis/replay/Replay.h"

#include "problem/Epilogue.h"
#include "reference/Reference.h"

namespace convscope {
namespace {

double stepsOf(double total, double ratio, Rounding rounding, TieRule ties)
{
    const double exact = total * ratio;
    switch (ties) {
    case TieRule::AwayFromZero:
        return std::round(exact);
    case TieRule::Upwards:
        return std::floor(exact + 0.5);
    case TieRule::TowardsZero:
        return std::copysign(std::ceil(std::abs(exact) - 0.5), exact);
    case TieRule::Floor:
        return std::floor(exact);
    case TieRule::Truncate:
        return std::trunc(exact);
    case TieRule::Declared:
        break;
    }
    return ratio > 0 ? double(rescaled(Index(total), ratio, rounding)) : std::nearbyint(exact);
}

} // namespace

Replay::Replay(const Case& data)
    : problem(data.problem)
    , input(std::make_shared<const Reading>(data, Role::Input))
    , weights(std::make_shared<const Reading>(data, Role::Weights))
    , negativeSlope(problem.activation == Activation::None ? 1 : 0)
    , capsAtSix(problem.activation == Activation::Relu6)
    , storedAs(problem.types.output)
{
    std::vector<double> biases(size_t(problem.filters));
    if (data.bias)
        data.bias->read(0, biases);
    bias = shared(std::move(biases));
}

std::optional<Source> sourceOf(const Replay& replay, const Extents& outputs, Index output)
{
    if (replay.unwritten && (*replay.unwritten)[size_t(output)] != 0)
        return std::nullopt;
    if (replay.outputLayouts)
        output = replay.outputLayouts->second.elementAtAddress(
            replay.outputLayouts->first.address(output));
    if (output < 0)
        return std::nullopt;
    if (const auto& [length, stride, size] = replay.repeat; length > 1)
        output -= output / stride % size % length * stride;

    const Index pixels = volume(outputs);
    const Index plane = output / pixels;
    const Index pixel = output - plane * pixels;
    const Index beyond = replay.rowTile > 0 ? pixel % replay.rowTile : 0;
    const Index row = (pixel - beyond) / outputs[2];
    return Source{plane / replay.problem.filters,
                  plane % replay.problem.filters,
                  {row / outputs[1], row % outputs[1], pixel - row * outputs[2]},
                  pixel};
}

Ending::Ending(const Replay& replay)
    : m_replay(replay)
    , m_terms(double(replay.problem.termCount() + 1))
    , m_rootOfTerms(std::sqrt(m_terms))
    , m_summing(replay.narrowSum && replay.narrowSum->part == 0
                    ? 0
                    : unitRoundoff(replay.problem.types.accumulator))
    , m_storing(unitRoundoff(replay.storedAs))
    , m_smallestStep(traits(replay.storedAs).smallestStep)
{
}

double Ending::biasOf(Index filter) const
{
    const double bias = (*m_replay.bias)[size_t(filter)];
    return m_replay.roundsBias ? m_replay.operandRounding(bias) : bias;
}

Replayed Ending::ofInteger(Index filter, double total) const
{
    const Replay& replay = m_replay;
    const Problem& problem = replay.problem;
    const double scale = replay.scales ? (*replay.scales)[size_t(filter)] : 1;
    const double lateBias = replay.biasAfterActivation ? biasOf(filter) : 0;
    if (replay.biasAfterActivation)
        total = total < 0 ? total * replay.negativeSlope : total;
    total = (replay.scalesSumOnly ? std::nearbyint(total * scale) : total)
            + (replay.biasAfterActivation ? lateBias : biasOf(filter));
    if (const auto& narrow = replay.narrowSum; narrow && narrow->onlyAtEnd)
        total = narrow->saturates ? std::clamp<double>(total, INT16_MIN, INT16_MAX)
                                  : roundedTo(DType::I16, total);
    total = roundedTo(problem.types.accumulator, total);
    total = replay.throughF32 ? double(float(total)) : total;
    if (total < 0 && !replay.biasAfterActivation)
        total = std::nearbyint(total * replay.negativeSlope);

    const double lateScale = replay.scalesSumOnly ? 1 : scale;
    if (!problem.requantization)
        return {std::nearbyint(total * lateScale), 0};
    const Requantization& scales = *problem.requantization;
    const DTypeTraits& type = traits(problem.types.output);
    const double ratio = rescaleRatio(scales, filter) * lateScale;
    const double highest =
        replay.capsAtSix ? std::min(
            type.highest, std::round(6 / scales.outputScale + double(scales.outputZeroPoint)))
                         : type.highest;
    const auto outputFor = [&](double error) {
        return std::clamp(stepsOf(total, ratio * (1 + error), scales.rounding, replay.ties)
                              + double(scales.outputZeroPoint),
                          type.lowest, std::max(highest, type.lowest));
    };
    // As in the verdict, a ratio held in f32 may break a near tie either way.
    int exponent = 0;
    const double error = std::frexp(ratio, &exponent) == 0.5 ? 0 : 0x1p-22;
    const double low = outputFor(-error);
    const double high = error == 0 ? low : outputFor(error);
    return {(low + high) / 2, std::abs(high - low) / 2};
}

Replayed Ending::operator()(Index filter, const Sum& sum) const
{
    const Replay& replay = m_replay;
    if (m_storing == 0)
        return ofInteger(filter, sum.total);
    const double scale = replay.scales ? (*replay.scales)[size_t(filter)] : 1;
    const double bias = biasOf(filter);
    const double total = replay.scalesSumOnly ? sum.total * scale : sum.total;
    double value = replay.biasAfterActivation ? total : total + bias;
    const double summing = sum.error.value_or(
        summingBound(m_summing, m_terms, m_rootOfTerms, sum.magnitude + std::abs(bias), value));
    value = value < 0 && replay.negativeSlope == 0 ? 0
            : value < 0                            ? value * replay.negativeSlope
                                                   : value;
    value = replay.capsAtSix && value > 6 ? 6 : value;
    value += replay.biasAfterActivation ? bias : 0;

    // Each further operation on a stored value rounds it again.
    const bool storedTwice =
        replay.biasAfterActivation || replay.scales || (m_storing > 0x1p-12 && bias != 0);
    const double again = storedTwice ? m_storing * std::abs(total) : 0;
    const double lateScale = replay.scalesSumOnly ? 1 : scale;
    value *= lateScale;
    double bound = summing * std::abs(scale) + again * std::abs(lateScale) + m_smallestStep;
    bound += m_storing * std::abs(value)
             * (replay.scales || (value < 0 && replay.negativeSlope != 1) ? 3 : 1);
    if (replay.truncatesOutput && std::isnormal(value))
        value -= std::copysign(std::ldexp(m_storing, std::ilogb(value)), value);
    return {value, bound < HUGE_VAL ? bound : 0};
}

bool Ending::admits(const Replayed& replayed, double actual, double slack) const
{
    if (replayed.isOpen)
        return true;
    if (m_storing == 0)
        return std::abs(actual - replayed.value) <= replayed.bound;
    const DType narrower = m_replay.storedAs;
    return agrees(actual, replayed.value, slack * replayed.bound, narrower)
           && (narrower == m_replay.problem.types.output || std::isnan(actual)
               || roundedTo(narrower, actual) == actual);
}

} // namespace convscope

#include "diagnosis/replay/Sampler.h"

#include "reference/Reference.h"

#include <numeric>
#include <utility>

namespace convscope {
namespace {

Index wrapped(Index value, Index period)
{
    return (value % period + period) % period;
}

Index entryOr(const Replay::Table<Index>& table, Index index)
{
    return table ? (*table)[size_t(index)] : index;
}

} // namespace

std::optional<Index> resolved(Index coordinate, Index size, const std::array<Beyond, 2>& beyond)
{
    if (coordinate >= 0 && coordinate < size)
        return coordinate;
    const auto folded = [coordinate](Index period, Index mirror) {
        const Index phase = wrapped(coordinate, std::max<Index>(period, 1));
        return std::min(phase, mirror - phase);
    };
    switch (beyond[coordinate < 0 ? 0 : 1]) {
    case Beyond::Edge:
        return std::clamp<Index>(coordinate, 0, size - 1);
    case Beyond::Reflect:
        return folded(2 * size - 2, 2 * size - 2);
    case Beyond::Symmetric:
        return folded(2 * size, 2 * size - 1);
    case Beyond::Circular:
        return wrapped(coordinate, size);
    case Beyond::Memory:
        return coordinate;
    case Beyond::Pad:
        break;
    }
    return std::nullopt;
}

void Sampler::aim(const Replay& replay, const Source& source)
{
    const Problem& problem = replay.problem;
    const Reading& input = *replay.input;
    const Reading& weights = *replay.weights;
    for (size_t a = 0; a < SpatialAxes; ++a) {
        const Axis& axis = problem.axes[a];
        m_reached[a].resize(size_t(axis.kernel));
        for (Index tap = 0; tap < axis.kernel; ++tap) {
            const bool mirrored = replay.flipped[a] != (problem.mode == Mode::Convolution);
            const Index reach = (mirrored ? axis.kernel - 1 - tap : tap) * axis.dilation;
            const bool transposed = problem.op == Op::ConvTranspose;
            const Index spread = source.at[a] + axis.padBefore - reach;
            std::optional<Index> at;
            if (!transposed || spread % axis.stride == 0)
                at = resolved(transposed ? spread / axis.stride
                                         : source.at[a] * axis.stride + reach - axis.padBefore,
                              axis.input, replay.beyond[a]);
            m_reached[a][size_t(tap)] = at ? std::optional(*at * input.steps[a]) : at;
        }
    }

    const Index channels = problem.groupChannels();
    const Index filter = entryOr(replay.filterFor, source.filter);
    const Index image = entryOr(replay.imageFor, source.image);
    const Index group = replay.interleavesFilters ? source.filter % problem.groups
                                                  : source.filter / problem.groupFilters();
    const Index firstWeight =
        weights.outer[size_t(filter)]
        + weights.positions[problem.op == Op::Local ? size_t(source.pixel) : 0];
    m_taps.clear();
    for (size_t z = 0; z < m_reached[0].size(); ++z) {
        for (size_t y = 0; y < m_reached[1].size(); ++y) {
            for (size_t x = 0; x < m_reached[2].size(); ++x) {
                const bool real = m_reached[0][z] && m_reached[1][y] && m_reached[2][x];
                m_taps.push_back(
                    {real ? std::optional(*m_reached[0][z] + *m_reached[1][y] + *m_reached[2][x])
                          : std::nullopt,
                     firstWeight + weights.space[0][z] + weights.space[1][y]
                         + weights.space[2][x]});
            }
        }
    }
    m_firstChannel = group * channels;
    m_weightChannels = &weights.channels[size_t(filter / problem.groupFilters() * channels)];
    m_weightsZeroPoint = double(problem.weightsZeroPoint(source.filter));
    m_inputChannels.resize(size_t(channels));
    for (Index c = 0; c < channels; ++c) {
        Index plane = image * problem.channels + entryOr(replay.channelFor, m_firstChannel + c);
        if (replay.imageChannels > 0) {
            plane -= image * (problem.channels - replay.imageChannels);
            m_inputChannels[size_t(c)] = input.outer[size_t(plane / problem.channels)]
                                         + input.channels[size_t(plane % problem.channels)];
        } else {
            m_inputChannels[size_t(c)] = input.outer[size_t(image)]
                                         + input.channels[size_t(plane - image * problem.channels)];
        }
    }
    m_open = false;
}

std::span<const double> Sampler::products(const Replay& replay, const Source& source)
{
    aim(replay, source);
    const size_t taps = m_taps.size();
    const size_t channels = m_inputChannels.size();
    const double* const inputs = replay.input->values.data<double>();
    const double* const weights = replay.weights->values.data<double>();
    const auto inputSpan = size_t(replay.input->values.shape()[0]);
    const auto zeroPoint = double(replay.problem.inputZeroPoint);
    const OperandRounding round = replay.operandRounding;
    const bool raw = replay.narrowSum && replay.narrowSum->rawProducts;
    m_products.resize(channels * taps);
    m_rawProducts.resize(raw ? m_products.size() : 0);

    for (size_t t = 0; t < taps; ++t) {
        const auto& [input, weight] = m_taps[t];
        const double padding = replay.padValue.value_or(zeroPoint);
        const double tapFactor = replay.tapFactors ? (*replay.tapFactors)[t] : 1;
        for (size_t c = 0; c < channels; ++c) {
            double x = padding;
            if (input) {
                const auto address = size_t(*input + m_inputChannels[c]);
                m_open = m_open || address >= inputSpan;
                x = address < inputSpan ? round(inputs[address]) : zeroPoint;
            }
            const double w = round(weights[weight + m_weightChannels[c]]);
            const double factor =
                replay.channelFactors
                    ? tapFactor * (*replay.channelFactors)[size_t(m_firstChannel) + c]
                    : tapFactor;
            const bool skipped = factor == 0 || (!input && padding == zeroPoint);
            m_products[c * taps + t] =
                skipped ? 0 : (x - zeroPoint) * (w - m_weightsZeroPoint) * factor;
            if (raw)
                m_rawProducts[c * taps + t] = x * w * factor;
        }
    }
    return m_products;
}

double Sampler::narrowTotal(const Replay& replay, const Source& source)
{
    const NarrowSum& narrow = *replay.narrowSum;
    const std::vector<double>& added = narrow.rawProducts ? m_rawProducts : m_products;
    const auto kept = [&](double value) {
        return narrow.saturates ? std::clamp<double>(value, INT16_MIN, INT16_MAX)
                                : roundedTo(narrow.type, value);
    };
    const size_t taps = m_taps.size();
    const size_t channels = m_inputChannels.size();
    const double bias = narrow.part == 0 ? Ending(replay).biasOf(source.filter) : 0;
    double wide = 0;
    double part = narrow.biasFirst ? kept(bias) : 0;
    Index count = 0;
    for (size_t i = 0; i < added.size(); ++i) {
        const double product = added[narrow.tapsOutermost ? i % channels * taps + i / channels : i];
        part += narrow.roundsProducts ? kept(product) : product;
        // An instruction that adds two products saturates only their sum.
        part = narrow.part == 2 ? part : kept(part);
        if (++count == narrow.part
            || (narrow.part > 0 && narrow.tapsOutermost && (i + 1) % channels == 0)) {
            wide += kept(std::exchange(part, 0));
            count = 0;
        }
    }
    wide += kept(narrow.biasFirst ? part : part + bias) - bias;
    return narrow.rawProducts ? wide + std::reduce(m_products.begin(), m_products.end())
                                    - std::reduce(added.begin(), added.end())
                              : wide;
}

Sum Sampler::sumOf(const Replay& replay, const Source& source)
{
    const std::span<const double> all = products(replay, source);
    Sum sum{std::reduce(all.begin(), all.end()),
            std::transform_reduce(all.begin(), all.end(), 0.0, std::plus(),
                                  [](double product) { return std::abs(product); })};
    if (replay.narrowSum && !replay.narrowSum->onlyAtEnd)
        sum.total = narrowTotal(replay, source);
    return sum;
}

Replayed Sampler::value(const Replay& replay, Index output)
{
    const std::optional<Source> source = sourceOf(replay, replay.problem.outputExtents(), output);
    if (!source)
        return {replay.fill, 0, !replay.unwritten || (*replay.unwritten)[size_t(output)] == 0};
    Replayed result = Ending(replay)(source->filter, sumOf(replay, *source));
    result.isOpen = m_open;
    return result;
}

double Sampler::orderedError(const Replay& replay, const Source& source, DType accumulator)
{
    const std::span<const double> all = products(replay, source);
    m_reordered.clear();
    for (size_t tap = 0; tap < m_taps.size(); ++tap) {
        for (size_t i = tap; i < all.size(); i += m_taps.size())
            m_reordered.push_back(all[i]);
    }
    const double bias = Ending(replay).biasOf(source.filter);
    return std::max(convscope::orderedError(accumulator, all, bias),
                    convscope::orderedError(accumulator, m_reordered, bias));
}

Replayed Sampler::closerValue(const Replay& replay, Index output)
{
    const std::optional<Source> source = sourceOf(replay, replay.problem.outputExtents(), output);
    if (!source || replay.problem.isInteger() || replay.narrowSum)
        return value(replay, output);
    Sum sum = sumOf(replay, *source);
    sum.error = orderedError(replay, *source, replay.problem.types.accumulator);
    Replayed result = Ending(replay)(source->filter, sum);
    result.isOpen = m_open;
    return result;
}

Recipe Sampler::recipe(const Replay& replay, Index output)
{
    Recipe result;
    const std::optional<Source> source = sourceOf(replay, replay.problem.outputExtents(), output);
    if (!source)
        return result;
    aim(replay, *source);
    const auto elementOf = [](const Reading& reading, Role role, Index address) {
        return Origin{.kind = Origin::Element, .role = role, .element = reading.elementAt(address)};
    };
    const double padding = replay.padValue.value_or(double(replay.problem.inputZeroPoint))
                           - double(replay.problem.inputZeroPoint);
    for (size_t c = 0; c < m_inputChannels.size(); ++c) {
        for (size_t t = 0; t < m_taps.size(); ++t) {
            const auto& [input, weight] = m_taps[t];
            const double factor =
                (replay.tapFactors ? (*replay.tapFactors)[t] : 1)
                * (replay.channelFactors ? (*replay.channelFactors)[size_t(m_firstChannel) + c]
                                         : 1);
            const TracedTerm term{
                elementOf(*replay.weights, Role::Weights, weight + m_weightChannels[c]),
                input ? elementOf(*replay.input, Role::Input, *input + m_inputChannels[c])
                      : Origin{.kind = padding == 0 ? Origin::Padding : Origin::Constant,
                               .value = padding}};
            result.terms.insert(result.terms.end(), factor == 0 ? 0 : factor == 2 ? 2 : 1, term);
        }
    }
    return result;
}

} // namespace convscope

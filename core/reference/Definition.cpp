#include "reference/Definition.h"

namespace convscope {

Index inputCoordinate(const Problem& problem, const Axis& axis, Index output, Index tap)
{
    const Index reach =
        axis.dilation * (problem.mode == Mode::Convolution ? axis.kernel - 1 - tap : tap);
    Index input = output * axis.stride - axis.padBefore + reach;
    if (problem.op == Op::ConvTranspose) {
        const Index scattered = output + axis.padBefore - reach;
        if (scattered % axis.stride != 0)
            return NoInput;
        input = scattered / axis.stride;
    }
    return input >= 0 && input < axis.input ? input : NoInput;
}

WeightIndex::WeightIndex(const Problem& problem)
    : m_op(problem.op)
    , m_channels(problem.groupChannels())
    , m_filters(problem.groupFilters())
    , m_taps(volume(problem.kernelExtents()))
    , m_positions(volume(problem.outputExtents()))
{
}

Index WeightIndex::element(const WeightPlace& place) const
{
    if (m_op == Op::Conv)
        return (place.filter * m_channels + place.channel) * m_taps + place.tap;
    const Index group = place.filter / m_filters;
    const Index member = place.filter % m_filters;
    if (m_op == Op::ConvTranspose)
        return ((group * m_channels + place.channel) * m_filters + member) * m_taps + place.tap;
    const Index bank = group * m_positions + place.position;
    return ((bank * m_channels + place.channel) * m_taps + place.tap) * m_filters + member;
}

WeightPlace WeightIndex::place(Index element) const
{
    const auto take = [&element](Index size) {
        const Index coordinate = element % size;
        element /= size;
        return coordinate;
    };
    WeightPlace result;
    if (m_op == Op::Local)
        result.filter = take(m_filters);
    result.tap = take(m_taps);
    if (m_op == Op::ConvTranspose)
        result.filter = take(m_filters);
    result.channel = take(m_channels);
    if (m_op == Op::Local)
        result.position = take(m_positions);
    result.filter += m_op == Op::Conv ? element : element * m_filters;
    return result;
}

std::vector<RequiredTerm> requiredTerms(const Problem& problem, Index output)
{
    const Extents outputs = problem.outputExtents();
    const Index position = output % volume(outputs);
    const Index filter = output / volume(outputs) % problem.filters;
    const Index image = output / volume(outputs) / problem.filters;
    const Extents at{position / outputs[2] / outputs[1], position / outputs[2] % outputs[1],
                     position % outputs[2]};

    std::vector<Index> pixels{0};
    for (size_t a = 0; a < SpatialAxes; ++a) {
        const Axis& axis = problem.axes[a];
        std::vector<Index> finer;
        for (const Index outer : pixels) {
            for (Index tap = 0; tap < axis.kernel; ++tap) {
                const Index inner = inputCoordinate(problem, axis, at[a], tap);
                const bool real = outer != NoInput && inner != NoInput;
                finer.push_back(real ? outer * axis.input + inner : NoInput);
            }
        }
        pixels = std::move(finer);
    }

    const WeightIndex weights(problem);
    const Index channels = problem.groupChannels();
    const Index firstPlane = image * problem.channels + filter / problem.groupFilters() * channels;
    const Index planeSize = volume(problem.inputExtents());
    std::vector<RequiredTerm> terms;
    terms.reserve(size_t(channels) * pixels.size());
    for (Index channel = 0; channel < channels; ++channel) {
        for (Index tap = 0; tap < std::ssize(pixels); ++tap) {
            const Index pixel = pixels[size_t(tap)];
            terms.push_back(
                {weights.element({filter, channel, tap, position}),
                 pixel == NoInput ? NoInput : (firstPlane + channel) * planeSize + pixel});
        }
    }
    return terms;
}

} // namespace convscope

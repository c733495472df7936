#include "diagnosis/replay/Whole.h"

#include "diagnosis/replay/Sampler.h"
#include "reference/Definition.h"
#include "reference/Sums.h"
#include "tensor/Parallel.h"

#include <atomic>

namespace convscope {
namespace {

/// Once this many outputs have failed a closer look, the replay is wrong and the rest get none.
constexpr Index MostCloserLooks = 2000;

Tensor inputOf(const Replay& replay, const Problem& written)
{
    const Problem& problem = replay.problem;
    const Reading& input = *replay.input;
    std::array<std::vector<std::optional<Index>>, SpatialAxes> offsets;
    for (size_t a = 0; a < SpatialAxes; ++a) {
        const Axis& axis = problem.axes[a];
        for (Index i = 0; i < written.axes[a].input; ++i) {
            const auto at = resolved(i - axis.padBefore + written.axes[a].padBefore, axis.input,
                                     replay.beyond[a]);
            offsets[a].push_back(at ? std::optional(*at * input.steps[a]) : at);
        }
    }

    Tensor result(DType::F64, written.inputShape());
    const auto zeroPoint = double(problem.inputZeroPoint);
    const double padding = replay.padValue.value_or(zeroPoint) - zeroPoint;
    const Index planeSize = volume(written.inputExtents());
    const auto span = size_t(input.values.shape()[0]);
    parallelRanges(
        problem.batch * problem.channels, (1 << 15) / planeSize, [&](Index begin, Index end) {
            double* to = result.data<double>() + begin * planeSize;
            for (Index index = begin; index < end; ++index) {
                const Index n = index / problem.channels;
                const Index c = index % problem.channels;
                const Index plane =
                    (replay.imageFor ? (*replay.imageFor)[size_t(n)] : n)
                        * (replay.imageChannels > 0 ? replay.imageChannels : problem.channels)
                    + (replay.channelFor ? (*replay.channelFor)[size_t(c)] : c);
                const Index start = input.outer[size_t(plane / problem.channels)]
                                    + input.channels[size_t(plane % problem.channels)];
                for (const std::optional<Index>& z : offsets[0]) {
                    for (const std::optional<Index>& y : offsets[1]) {
                        for (const std::optional<Index>& x : offsets[2]) {
                            const size_t address =
                                z && y && x ? size_t(start + *z + *y + *x) : span;
                            *to++ =
                                address < span
                                    ? replay.operandRounding(input.values.data<double>()[address])
                                          - zeroPoint
                                : z && y && x ? 0
                                              : padding;
                        }
                    }
                }
            }
        });
    return result;
}

Tensor weightsOf(const Replay& replay)
{
    const Problem& problem = replay.problem;
    const Reading& weights = *replay.weights;
    const WeightIndex index(problem);
    const Extents kernel = problem.kernelExtents();
    const Index channels = problem.groupChannels();
    Shape taps;
    Shape places;
    for (Index tap = 0; tap < volume(kernel); ++tap) {
        Shape at = coordinatesOf(tap, {kernel.begin(), kernel.end()});
        taps.push_back(weights.space[0][size_t(at[0])] + weights.space[1][size_t(at[1])]
                       + weights.space[2][size_t(at[2])]);
        for (size_t a = 0; a < SpatialAxes; ++a)
            at[a] = replay.flipped[a] ? kernel[a] - 1 - at[a] : at[a];
        places.push_back(elementAt(at, {kernel.begin(), kernel.end()}));
    }

    Tensor result(DType::F64, problem.weightsShape());
    parallelRanges(
        problem.filters, (1 << 15) / (channels * volume(kernel)), [&](Index begin, Index end) {
            for (Index k = begin; k < end; ++k) {
                const Index filter = replay.filterFor ? (*replay.filterFor)[size_t(k)] : k;
                for (Index c = 0; c < channels; ++c) {
                    const Index start =
                        weights.outer[size_t(filter)]
                        + weights.channels[size_t(filter / problem.groupFilters() * channels + c)];
                    const double channelFactor = replay.channelFactors
                                                     ? (*replay.channelFactors)[size_t(
                                                         k / problem.groupFilters() * channels + c)]
                                                     : 1;
                    double* const to = result.data<double>() + index.element({k, c, 0, 0});
                    for (size_t tap = 0; tap < taps.size(); ++tap) {
                        const double factor =
                            channelFactor * (replay.tapFactors ? (*replay.tapFactors)[tap] : 1);
                        const double weight =
                            replay.operandRounding(weights.values.data<double>()[start + taps[tap]])
                            - double(problem.weightsZeroPoint(k));
                        to[places[tap]] = factor == 0 ? 0 : weight * factor;
                    }
                }
            }
        });
    return result;
}

} // namespace

std::optional<Case> writtenOut(const Replay& replay)
{
    Problem problem = replay.problem;
    const bool plainPadding = replay.beyond == decltype(replay.beyond){} && !replay.padValue;
    if (problem.op == Op::Local || replay.interleavesFilters
        || (replay.narrowSum && !replay.narrowSum->onlyAtEnd)
        || (problem.op == Op::ConvTranspose && !plainPadding))
        return std::nullopt;

    Extents outputs = problem.outputExtents();
    outputs[2] += std::max<Index>(replay.rowTile - 1, 0);
    for (size_t a = 0; a < SpatialAxes; ++a) {
        Axis& axis = problem.axes[a];
        if (problem.op == Op::Conv) {
            axis.input = (outputs[a] - 1) * axis.stride + axis.extent();
            axis.padBefore = 0;
        }
        problem.setOutputSize(axis, outputs[a]);
    }
    problem.types = {DType::F64, DType::F64, DType::F64, DType::F64, DType::F64};
    problem.inputZeroPoint = 0;
    problem.weightsZeroPoints = {0};
    return Case{problem, inputOf(replay, problem), weightsOf(replay)};
}

std::optional<Sums> sumsOf(const Replay& replay)
{
    const std::optional<Case> data = writtenOut(replay);
    if (!data)
        return std::nullopt;
    const Shape shape = data->problem.outputShape();
    Sums sums{data->problem.outputExtents(), Tensor(DType::F64, shape), Tensor(DType::F64, shape)};
    computeSums(*data, [&](const SumRun& run) {
        std::ranges::copy(run.sums, sums.totals.data<double>() + run.firstOutput);
        std::ranges::copy(run.magnitudes, sums.magnitudes.data<double>() + run.firstOutput);
    });
    return sums;
}

Rerun rerunOf(const Replay& replay, const std::optional<Sums>& sums, const Tensor& actual)
{
    const Problem& problem = replay.problem;
    const Extents outputs = problem.outputExtents();
    const Index pixels = volume(outputs);
    const Ending ending(replay);
    const Index terms = problem.termCount();
    const bool inPlace = !replay.outputLayouts && !replay.unwritten && replay.repeat.length == 1
                         && replay.rowTile == 0;
    // The usual bound for a 16-bit sum would admit nearly anything.
    const bool alwaysCloser = !problem.isInteger() && traits(problem.types.accumulator).bytes < 4;
    Rerun rerun{Tensor(DType::F64, actual.shape()), Tensor(DType::F64, actual.shape()),
                Tensor(DType::U8, actual.shape())};
    std::atomic<Index> failures = 0;
    std::atomic<Index> open = 0;

    const auto fromSums = [&](Index output) -> std::optional<Replayed> {
        Index at = output;
        Index filter = output / pixels % problem.filters;
        if (!inPlace) {
            const std::optional<Source> source = sourceOf(replay, outputs, output);
            if (!source)
                return std::nullopt;
            filter = source->filter;
            at = (((source->image * problem.filters + filter) * outputs[0] + source->at[0])
                      * outputs[1]
                  + source->at[1])
                     * sums->extents[2]
                 + source->at[2];
        }
        return ending(filter,
                      {sums->totals.data<double>()[at], sums->magnitudes.data<double>()[at]});
    };
    parallelRanges(actual.size(), sums ? 1 << 14 : (1 << 16) / terms, [&](Index begin, Index end) {
        Sampler sampler;
        Index failed = 0;
        for (Index output = begin; output < end; ++output) {
            const double value = actual.data<double>()[output];
            const std::optional<Replayed> quick = sums ? fromSums(output) : std::nullopt;
            Replayed replayed = quick ? *quick : sampler.value(replay, output);
            bool admitted = ending.admits(replayed, value);
            if ((admitted ? alwaysCloser : true) && failures + failed < MostCloserLooks) {
                replayed = sampler.closerValue(replay, output);
                admitted = ending.admits(replayed, value);
            }
            if (replayed.isOpen && !ending.admits({replayed.value, replayed.bound}, value))
                ++open;
            failed += admitted ? 0 : 1;
            rerun.values.data<double>()[output] = replayed.value;
            rerun.bounds.data<double>()[output] = replayed.bound;
            rerun.failed.data<std::uint8_t>()[output] = admitted ? 0 : 1;
        }
        failures += failed;
    });
    rerun.failures = failures;
    rerun.open = open;
    return rerun;
}

} // namespace convscope

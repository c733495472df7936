#include "diagnosis/causes/Statistics.h"

#include "tensor/Parallel.h"

#include <fmt/core.h>

#include <atomic>

namespace convscope {
namespace {

constexpr Index MostSampled = 8192;
constexpr size_t LeastSampled = 200;

double rootMeanSquare(std::span<const double> values)
{
    double squares = 0;
    for (const double value : values)
        squares += value * value;
    return std::sqrt(squares / double(values.size()));
}

double sizeOver(const Residuals& residuals, std::span<const Index> outputs,
                const std::function<double(Index)>& predicted)
{
    std::vector<double> sizes;
    for (const Index output : outputs)
        sizes.push_back(residuals.errorAt(output) / predicted(output));
    return rootMeanSquare(sizes);
}

/// How much likelier the errors are with the predicted sizes than as noise of one size that was
/// added before the output was rounded, as a natural logarithm.
double leadOverNoise(const Residuals& residuals, const std::function<double(Index)>& predicted)
{
    const auto logLikelihood = [&](const auto& varianceAt) {
        double sum = 0;
        for (const Index output : residuals.sample())
            sum -= (std::log(varianceAt(output))
                    + std::pow(residuals.errorAt(output), 2) / varianceAt(output))
                   / 2;
        return sum;
    };
    const double size = residuals.sizeAgainst(predicted);
    const double roundoff = 0.42 * unitRoundoff(residuals.base.storedAs);
    const double all = residuals.sizeAgainst([](Index) { return 1.0; });
    double best = -HUGE_VAL;
    for (const double noise : {1.0, 0.9, 0.8, 0.65, 0.5, 0.3}) {
        best = std::max(best, logLikelihood([&](Index output) {
                            return std::pow(noise * all, 2)
                                   + std::pow(roundoff * residuals.valueAt(output), 2);
                        }));
    }
    return logLikelihood([&](Index output) { return std::pow(size * predicted(output), 2); })
           - best;
}

} // namespace

Residuals::Residuals(const Evidence& given, const Replay& replay, const Sums& sums,
                     const Rerun& rerun)
    : evidence(given)
    , base(replay)
    , m_sums(sums)
    , m_rerun(rerun)
{
    const Index size = evidence.actual.size();
    for (Index i = 0; i < std::min(size, MostSampled); ++i) {
        if (const Index output = scattered(i, size);
            evidence.isFree(output) && std::isfinite(errorAt(output)) && magnitudeAt(output) > 0)
            m_sample.push_back(output);
    }
    const Problem& problem = evidence.problem;
    const Index pixels = volume(problem.outputExtents());
    std::vector<double> magnitudes(size_t(std::min<Index>(problem.batch * pixels, 63)));
    for (Index filter = 0; filter < problem.filters; ++filter) {
        for (size_t i = 0; i < magnitudes.size(); ++i) {
            const Index at = scattered(Index(i), problem.batch * pixels);
            const double magnitude =
                magnitudeAt((at / pixels * problem.filters + filter) * pixels + at % pixels);
            magnitudes[i] = std::isfinite(magnitude) ? magnitude : 0;
        }
        std::ranges::sort(magnitudes);
        m_typicalMagnitudes.push_back(magnitudes[magnitudes.size() / 2]);
    }
}

double Residuals::tileMagnitudeAt(Index output) const
{
    return (m_typicalMagnitudes[size_t(evidence.problem.filterOf(output))] + magnitudeAt(output))
           / 2;
}

double Residuals::storedSizeAt(Index output) const
{
    return std::abs(totalAt(output))
           + (valueAt(output) == totalAt(output) ? 0 : std::abs(valueAt(output)));
}

double Residuals::beyondStoring(Index output, double error) const
{
    const double storing = unitRoundoff(base.storedAs) * storedSizeAt(output);
    return std::copysign(std::max(std::abs(error) - storing, 0.0), error);
}

bool Residuals::suitsTransforms() const
{
    const auto isDense = [](const Axis& axis) { return axis.stride == 1 && axis.dilation == 1; };
    return base.problem.op != Op::Local && volume(base.problem.kernelExtents()) > 1
           && std::ranges::all_of(base.problem.axes, isDense) && m_sample.size() >= LeastSampled;
}

std::optional<Mistake> testTransform(const Residuals& residuals)
{
    if (!residuals.suitsTransforms())
        return std::nullopt;
    const DType type = residuals.base.problem.types.accumulator;
    const auto predicted = [&](Index output) {
        return unitRoundoff(type) * residuals.tileMagnitudeAt(output)
               + unitRoundoff(residuals.base.storedAs) * residuals.storedSizeAt(output) / 2;
    };
    const auto isSmall = [&](Index output, double /*times*/) {
        return std::abs(residuals.beyondStoring(output, residuals.errorAt(output)))
               <= 64 * unitRoundoff(type) * residuals.tileMagnitudeAt(output);
    };
    if (traits(type).bytes < 4 || residuals.sizeAgainst(predicted) > 4
        || !residuals.isSpread(predicted, 0, isSmall))
        return std::nullopt;
    return Mistake{
        fmt::format("Outputs with small terms carry the {} rounding errors of typical ones, as "
                    "they do when an FFT or another transform computes many at once.",
                    traits(type).name),
        [](Replay&) {}};
}

double Residuals::sizeAgainst(const std::function<double(Index)>& predicted) const
{
    return m_sample.size() < LeastSampled ? 0 : sizeOver(*this, m_sample, predicted);
}

bool Residuals::isSpread(const std::function<double(Index)>& predicted, double typical,
                         const std::function<bool(Index, double)>& excused) const
{
    const double size = sizeAgainst(predicted);
    const auto sizeAt = [&](Index output) {
        return std::abs(errorAt(output)) / predicted(output) / size;
    };
    if (3 * std::ranges::count_if(m_sample, [&](Index output) { return sizeAt(output) > 0.2; })
        < std::ssize(m_sample))
        return false;

    const Shape shape = evidence.actual.shape();
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        std::map<Index, std::vector<double>> slices;
        for (const Index output : m_sample)
            slices[coordinatesOf(output, shape)[axis]].push_back(sizeAt(output));
        if (std::ranges::any_of(slices, [](const auto& slice) {
                return slice.second.size() >= 16 && rootMeanSquare(slice.second) > 3;
            }))
            return false;
    }

    std::atomic<bool> spread = true;
    parallelRanges(evidence.actual.size(), 1 << 15, [&](Index begin, Index end) {
        for (Index output = begin; output < end && spread; ++output) {
            if (m_rerun.failed.data<std::uint8_t>()[output] == 0)
                continue;
            if (const double times = sizeAt(output); !(times <= typical) && !excused(output, times))
                spread = false;
        }
    });
    return spread;
}

std::optional<Mistake> testHalfSum(const Residuals& residuals)
{
    const Evidence& evidence = residuals.evidence;
    const Problem& problem = evidence.problem;
    const auto terms = double(problem.termCount());
    const Ending ending(residuals.base);
    if (traits(problem.types.accumulator).bytes < 4)
        return std::nullopt;

    for (const DType type : {DType::F16, DType::BF16}) {
        // A coarser output hides what the sum lost.
        if (unitRoundoff(type) < unitRoundoff(problem.types.output))
            continue;
        // The partial sums wander from 0 to the total, and each is rounded.
        const double roundoff = unitRoundoff(type);
        const auto predicted = [&](Index output) {
            const double total = residuals.totalAt(output);
            const double magnitude = residuals.magnitudeAt(output);
            const double value = residuals.valueAt(output);
            return 0.42 * roundoff
                       * std::sqrt(terms * total * total / 3 + 0.4 * magnitude * magnitude
                                   + 2 * value * value)
                   + traits(type).smallestStep;
        };
        // Adding in blocks or in several lanes loses less than adding one at a time.
        const double size = residuals.sizeAgainst(predicted);
        if (size < 0.1 || size > 2.5)
            continue;

        // A sum that was kept in this type is a value of it, before or after the bias.
        const auto isHeld = [&](Index output) {
            const double sum = evidence.actualAt(output) - ending.biasOf(problem.filterOf(output));
            return roundedTo(type, evidence.actualAt(output)) == evidence.actualAt(output)
                   || std::abs(roundedTo(type, sum) - sum)
                          <= unitRoundoff(problem.types.output)
                                 * std::abs(evidence.actualAt(output));
        };
        if (!std::ranges::all_of(residuals.sample(), isHeld))
            continue;

        // Its errors grow with the total as predicted, which those of added noise do not.
        std::vector<Index> bySize(residuals.sample().begin(), residuals.sample().end());
        std::ranges::sort(bySize, {}, [&](Index output) {
            return std::abs(residuals.totalAt(output)) / residuals.magnitudeAt(output);
        });
        const double growth =
            sizeOver(residuals, std::span(bySize).last(bySize.size() / 5), predicted)
            / sizeOver(residuals, std::span(bySize).first(bySize.size() / 3), predicted);
        const auto excused = [&](Index output, double times) {
            Sampler sampler;
            const double most = sampler.orderedError(
                residuals.base, sourceOf(residuals.base, problem.outputExtents(), output).value(),
                type);
            return times < 14
                   && std::abs(residuals.errorAt(output))
                          <= most + roundoff * std::abs(residuals.valueAt(output));
        };
        if (growth > 0.65 && growth < 1.6 && leadOverNoise(residuals, predicted) > 3
            && residuals.isSpread(predicted, 5, excused)) {
            return Mistake{.text =
                               fmt::format("The running sum is kept in {}: the errors are {:.2f} "
                                           "times what adding one term at a time in it predicts.",
                                           traits(type).name, size),
                           .apply = [](Replay&) {},
                           .remedy = fmt::format("--accumulator {}", traits(type).name)};
        }
    }
    return std::nullopt;
}

} // namespace convscope

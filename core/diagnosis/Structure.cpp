#include "diagnosis/Structure.h"

#include "analysis/Wording.h"
#include "diagnosis/Evidence.h"
#include "diagnosis/Nouns.h"
#include "diagnosis/Phrases.h"
#include "problem/Backward.h"
#include "reference/Definition.h"

#include <fmt/ranges.h>

#include <cstring>
#include <numeric>

namespace convscope {
namespace {

constexpr Index MostProbes = 200;

/// "the last 2 of every 8", if a set repeats over an axis.
std::optional<std::string> periodOf(const std::vector<Index>& counts)
{
    const Index size = std::ssize(counts);
    for (Index period = 2; period <= std::min<Index>(size / 3, 128); ++period) {
        bool repeats = true;
        for (Index i = period; repeats && i < size; ++i)
            repeats = (counts[size_t(i)] > 0) == (counts[size_t(i - period)] > 0);
        Shape phases;
        for (Index i = 0; repeats && i < period; ++i) {
            if (counts[size_t(i)] > 0)
                phases.push_back(i);
        }
        if (repeats && std::ssize(phases) < period)
            return fmt::format("{} of every {}", setText(phases), period);
    }
    return std::nullopt;
}

/// The places whose counts are above the mean by more than chance would put them.
Shape crowdedIn(const Shape& counts)
{
    const double mean = double(std::reduce(counts.begin(), counts.end())) / double(counts.size());
    Shape places;
    for (size_t i = 0; i < counts.size(); ++i) {
        if (double(counts[i]) > std::max(mean + 4 * std::sqrt(mean) + 2, 1.2 * mean))
            places.push_back(Index(i));
    }
    return places;
}

class ErrorShape {
public:
    ErrorShape(const Problem& problem, const Tensor& actual, const Tensor& expected,
               const Tensor& wrong)
        : m_problem(problem)
        , m_actual(actual)
        , m_expected(expected.data<double>())
        , m_outputs(problem.outputExtents())
        , m_pixels(size_t(volume(m_outputs)))
        , m_planes(size_t(problem.batch * problem.filters))
    {
        const std::uint8_t* mark = wrong.data<std::uint8_t>();
        Index output = 0;
        for (Index& inPlane : m_planes) {
            for (Index& atPixel : m_pixels) {
                if (*mark++ != 0) {
                    ++inPlane;
                    ++atPixel;
                    m_wrong.push_back(output);
                }
                ++output;
            }
        }
        for (Index i = 0; i < std::min(MostProbes, std::ssize(m_wrong)); ++i)
            m_probes.push_back(m_wrong[size_t(scattered(i, std::ssize(m_wrong)))]);
    }

    std::vector<std::string> describe() const
    {
        std::vector<std::string> sentences;
        for (const auto part : {&ErrorShape::where, &ErrorShape::border, &ErrorShape::specialValues,
                                &ErrorShape::movedValues, &ErrorShape::size}) {
            if (std::string sentence = m_wrong.empty() ? "" : (this->*part)(); !sentence.empty())
                sentences.push_back(std::move(sentence));
        }
        return sentences;
    }

private:
    std::string where() const
    {
        struct Counted {
            std::string_view noun;
            const Shape& from;
            Index stride;
            Index size;
        };
        const Nouns& nouns = nounsOf(m_problem);
        const auto axes =
            std::to_array<Counted>({{nouns.image, m_planes, m_problem.filters, m_problem.batch},
                                    {nouns.channel, m_planes, 1, m_problem.filters},
                                    {"slice", m_pixels, m_outputs[1] * m_outputs[2], m_outputs[0]},
                                    {"row", m_pixels, m_outputs[2], m_outputs[1]},
                                    {"column", m_pixels, 1, m_outputs[2]}});
        std::vector<std::string> limits;
        std::vector<std::string> crowds;
        for (const Counted& axis : axes) {
            Shape counts(size_t(axis.size));
            for (size_t i = 0; i < axis.from.size(); ++i)
                counts[i / size_t(axis.stride) % counts.size()] += axis.from[i];
            Shape used;
            for (size_t i = 0; i < counts.size(); ++i) {
                if (counts[i] > 0)
                    used.push_back(Index(i));
            }
            // A few wrong outputs use few coordinates, whatever their cause.
            const double byChance =
                double(axis.size)
                * (1 - std::pow(1 - 1 / double(axis.size), double(m_wrong.size())));
            if (std::ssize(used) < axis.size
                && (double(used.size()) < 0.7 * byChance || byChance > double(axis.size) - 0.01))
                limits.push_back(periodOf(counts)
                                     ? fmt::format("{}s {}", axis.noun, *periodOf(counts))
                                     : setText(axis.noun, used));
            if (const Shape crowded = crowdedIn(counts); !crowded.empty())
                crowds.push_back(setText(axis.noun, crowded));
        }
        if (const auto period = limits.empty() && m_wrong.size() >= m_pixels.size()
                                    ? periodOf(m_pixels)
                                    : std::nullopt)
            limits.push_back("flat pixels " + *period);
        Index spacing = 0;
        for (const Index output : m_wrong)
            spacing = std::gcd(spacing, output - m_wrong[0]);
        if (limits.empty() && spacing > 1 && m_wrong.size() >= 12
            && m_problem.gradient != Gradient::Weights)
            limits.push_back(
                fmt::format("flat elements {} of every {}", m_wrong[0] % spacing, spacing));

        const std::string first = elementText(m_problem, Role::Output, m_wrong[0]);
        if (m_wrong.size() == 1)
            return fmt::format("The one output at fault is {}.", first);
        const std::string count = countText(std::ssize(m_wrong));
        if (!limits.empty())
            return fmt::format("The {} outputs at fault are all in {}; the first is {}.", count,
                               fmt::join(limits, ", and "), first);
        if (10 * std::ssize(m_wrong) > 9 * m_actual.size())
            return fmt::format("Nearly every output is at fault, in every {}.", nouns.channel);
        return fmt::format("The {} outputs at fault are {}; the first is {}.", count,
                           crowds.empty()
                               ? "spread about evenly along each axis"
                               : fmt::format("most frequent in {}", fmt::join(crowds, ", and ")),
                           first);
    }

    std::string border() const
    {
        std::array<std::vector<bool>, SpatialAxes> padded;
        for (size_t a = 0; a < SpatialAxes; ++a) {
            const Axis& axis = m_problem.axes[a];
            for (Index at = 0; at < m_outputs[a]; ++at)
                padded[a].push_back(inputCoordinate(m_problem, axis, at, 0) == NoInput
                                    || inputCoordinate(m_problem, axis, at, axis.kernel - 1)
                                           == NoInput);
        }
        std::array<double, 2> pixels{};
        std::array<Index, 2> wrong{};
        for (size_t pixel = 0; pixel < m_pixels.size(); ++pixel) {
            const size_t row = pixel / size_t(m_outputs[2]);
            const bool onBorder = padded[0][row / size_t(m_outputs[1])]
                                  || padded[1][row % size_t(m_outputs[1])]
                                  || padded[2][pixel % size_t(m_outputs[2])];
            pixels[onBorder ? 1 : 0] += 1 / double(m_pixels.size());
            wrong[onBorder ? 1 : 0] += m_pixels[pixel];
        }
        const auto isTelling = [&](size_t side) {
            return wrong[1 - side] == 0 && std::pow(pixels[side], double(m_wrong.size())) < 0.01;
        };
        if (m_problem.op == Op::ConvTranspose)
            return "";
        return isTelling(1)   ? "All of them are on the border, where the window meets padding."
               : isTelling(0) ? "All of them are in the interior; where the window meets padding, "
                                "every output is right."
                              : "";
    }

    std::string specialValues() const
    {
        std::array<Index, 3> counts{};
        for (const Index output : m_wrong) {
            const double value = m_actual.atAddress(output);
            counts[0] += value == 0 ? 1 : 0;
            counts[1] += std::isnan(value) ? 1 : 0;
            counts[2] += std::isinf(value) ? 1 : 0;
        }
        // Under an activation, many of any wrong outputs are 0.
        if (m_problem.activation != Activation::None && 10 * counts[0] < 9 * std::ssize(m_wrong))
            counts[0] = 0;
        std::vector<std::string> parts;
        for (size_t i = 0; i < counts.size(); ++i) {
            if (counts[i] > 0)
                parts.push_back(
                    fmt::format("{} {}",
                                counts[i] == std::ssize(m_wrong)
                                    ? "all hold"
                                    : countText(counts[i]) + (counts[i] == 1 ? " holds" : " hold"),
                                std::array{"0", "NaN", "an infinity"}[i]));
        }
        return parts.empty() ? "" : fmt::format("Of them, {}.", fmt::join(parts, ", and "));
    }

    /// Whether the wrong values are right ones from elsewhere.
    std::string movedValues() const
    {
        constexpr size_t Probes = 12;
        const DType type = m_actual.type();
        const double tolerance = std::max(64 * unitRoundoff(DType::F32), 2 * unitRoundoff(type))
                                 * (isFloat(type) ? 1 : 0);
        std::map<Index, size_t> votes;
        size_t probes = 0;
        size_t found = 0;
        double byChance = 0;
        for (const Index output : m_probes) {
            const double value = m_actual.atAddress(output);
            if (!std::isnormal(value) || ++probes > Probes)
                continue;
            const double room = tolerance * std::abs(value);
            Index hits = 0;
            Index nearby = 0;
            for (Index i = 0, size = m_actual.size(); i < size; ++i) {
                const double distance = std::abs(m_expected[i] - value);
                nearby += distance <= 100 * room + (isFloat(type) ? 0 : 50) ? 1 : 0;
                if (distance <= room && i != output && ++hits <= 4096)
                    ++votes[i - output];
            }
            found += hits > 0 ? 1 : 0;
            byChance += 1 - std::exp(-double(nearby - (hits > 0 ? 1 : 0)) / 100);
        }
        probes = std::min(probes, Probes);
        const auto best =
            std::ranges::max_element(votes, {}, [](const auto& entry) { return entry.second; });
        if (probes >= 6 && best != votes.end() && 3 * best->second >= 2 * probes) {
            const Index distance = std::abs(best->first);
            const auto pixels = std::ssize(m_pixels);
            const Nouns& nouns = nounsOf(m_problem);
            const auto units =
                std::to_array<Named<Index>>({{nouns.image, pixels * m_problem.filters},
                                             {nouns.channel, pixels},
                                             {"row", m_outputs[2]},
                                             {"element", 1}});
            const auto [noun, unit] = *std::ranges::find_if(
                units, [&](const auto& each) { return distance % each.value == 0; });
            return fmt::format("Their values are shifted: most hold what belongs {} {}{} {}.",
                               distance / unit, noun, distance == unit ? "" : "s",
                               best->first > 0 ? "later" : "earlier");
        }
        return probes >= 2 && double(found) - byChance > 0.6 * double(probes)
                   ? "Their values are permuted: most are right values of other outputs."
                   : "";
    }

    std::string size() const
    {
        std::vector<double> errors;
        std::map<Index, std::vector<double>> byFilter;
        double squares = 0;
        for (const Index output : m_probes) {
            if (const double error = m_actual.atAddress(output) - m_expected[output];
                std::isfinite(error)) {
                errors.push_back(std::abs(error));
                byFilter[m_problem.filterOf(output)].push_back(error);
            }
        }
        const auto zero =
            double(m_problem.requantization ? m_problem.requantization->outputZeroPoint : 0);
        const Index looked = std::min(m_actual.size(), MostProbes);
        for (Index i = 0; i < looked; ++i) {
            const double value = m_expected[scattered(i, m_actual.size())] - zero;
            squares += std::isfinite(value) ? value * value / double(looked) : 0;
        }
        if (errors.empty() || squares == 0)
            return "";
        std::ranges::sort(errors);
        const double typical = errors[errors.size() / 2];
        const auto isConstant = [&](const auto& entry) {
            return std::ranges::max(entry.second) - std::ranges::min(entry.second)
                   <= 0.01 * typical;
        };
        const bool offset =
            errors.size() >= byFilter.size() + 3 && std::ranges::all_of(byFilter, isConstant);
        const double term = std::sqrt(squares / double(m_problem.termCount()));
        return fmt::format(
            "A typical error is {:.3g}{}, where a typical output is {:.3g} and one "
            "term about {:.2g}.",
            typical,
            offset ? fmt::format(", the same throughout each {}", nounsOf(m_problem).channel) : "",
            std::sqrt(squares), term);
    }

    const Problem& m_problem;
    const Tensor& m_actual;
    const double* m_expected;
    Extents m_outputs;
    /// How many outputs are wrong at each pixel, and in each image's channel.
    Shape m_pixels;
    Shape m_planes;
    Shape m_wrong;
    Shape m_probes;
};

bool isConstant(const Tensor& tensor)
{
    const std::span<const std::byte> bytes = tensor.bytes();
    const auto each = size_t(traits(tensor.type()).bytes);
    return tensor.size() > 1
           && std::memcmp(bytes.data(), bytes.data() + each, bytes.size() - each) == 0;
}

} // namespace

std::vector<std::string> structureOf(const Problem& problem, const Tensor& actual,
                                     const Tensor& expected, const Tensor& wrong)
{
    return ErrorShape(problem, actual, expected, wrong).describe();
}

std::vector<std::string> blindSpotsOf(const Case& data)
{
    const Problem& problem = data.problem;
    std::vector<std::string> spots;
    if (isConstant(data.input))
        spots.push_back(fmt::format(
            "{} is constant, so a mistake in its layout, or in a stride or "
            "an offset, may not show.",
            problem.gradient == Gradient::None ? "The input" : tensorName(problem, Role::Input)));
    if (problem.gradient == Gradient::Weights) {
        if (isConstant(data.weights))
            spots.emplace_back("dy is constant, as after sum().backward(), so a mistake in its "
                               "index would not show.");
        return spots;
    }
    if (isConstant(data.weights)) {
        spots.emplace_back("The weights are all the same, so a flipped kernel or a mistake in "
                           "their layout would not show.");
        return spots;
    }
    const WeightIndex index(problem);
    const Index taps = volume(problem.kernelExtents());
    bool symmetric = taps > 1;
    for (Index element = 0, size = data.weights.size(); symmetric && element < size; ++element) {
        WeightPlace place = index.place(element);
        place.tap = taps - 1 - place.tap;
        symmetric = data.weights.at(element) == data.weights.at(index.element(place));
    }
    if (symmetric)
        spots.emplace_back("The kernel is symmetric, so a flipped one would give the same output.");
    return spots;
}

} // namespace convscope

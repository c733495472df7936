#include "reference/Reference.h"

#include "problem/Epilogue.h"
#include "reference/Definition.h"
#include "reference/Sums.h"
#include "tensor/InputError.h"

#include <algorithm>
#include <cmath>

namespace convscope {
namespace {

bool hasNarrowAccumulator(const Problem& problem)
{
    return isFloat(problem.types.accumulator) && traits(problem.types.accumulator).bytes < 4;
}

double biasOf(const Case& data, Index filter)
{
    return data.bias ? data.bias->at(filter) : 0;
}

/// One output's products, with padding left out. The bias is apart.
struct Products {
    std::vector<double> channelOuter;
    std::vector<double> tapOuter;
    double bias = 0;
    bool paddingMeetsNonFinite = false;
};

Products productsOf(const Case& data, Index output)
{
    const Problem& problem = data.problem;
    const Index filter = problem.filterOf(output);
    const std::vector<RequiredTerm> terms = requiredTerms(problem, output);
    Products products{.bias = biasOf(data, filter)};
    std::vector<double> values(terms.size());
    products.channelOuter.reserve(terms.size());
    for (size_t i = 0; i < terms.size(); ++i) {
        const double w =
            data.weights.at(terms[i].weight) - double(problem.weightsZeroPoint(filter));
        if (terms[i].input == NoInput) {
            products.paddingMeetsNonFinite |= !std::isfinite(w);
            continue;
        }
        values[i] = w * (data.input.at(terms[i].input) - double(problem.inputZeroPoint));
        products.channelOuter.push_back(values[i]);
    }
    const auto taps = size_t(volume(problem.kernelExtents()));
    products.tapOuter.reserve(terms.size());
    for (size_t tap = 0; tap < taps; ++tap) {
        for (size_t i = tap; i < terms.size() && terms[i].input != NoInput; i += taps)
            products.tapOuter.push_back(values[i]);
    }
    return products;
}

struct Totals {
    double sum = 0;
    double magnitude = 0;
};

Totals totalsOf(const Products& products)
{
    Totals totals;
    for (const double product : products.channelOuter) {
        totals.sum += product;
        totals.magnitude += std::abs(product);
    }
    return totals;
}

double outputRounding(const Problem& problem, double expected)
{
    const DType output = problem.types.output;
    return unitRoundoff(output) * std::abs(expected) + traits(output).smallestStep;
}

bool isFinite(const Tensor& tensor)
{
    constexpr Index Piece = 1024;
    std::array<double, Piece> values{};
    for (Index first = 0, count = tensor.size(); first < count; first += Piece) {
        tensor.read(first, std::span(values).first(size_t(std::min(Piece, count - first))));
        if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
            return false;
    }
    return true;
}

/// Turns runs of sums into expected outputs and their first bounds.
class Finisher {
public:
    Finisher(const Case& data, const Reference& reference)
        : m_data(data)
        , m_expected(reference.expected.data<double>())
        , m_bounds(reference.bounds.data<double>())
        , m_accumulator(traits(data.problem.types.accumulator))
        , m_output(traits(data.problem.types.output))
        , m_accumulatorRoundoff(unitRoundoff(data.problem.types.accumulator))
        , m_outputRoundoff(unitRoundoff(data.problem.types.output))
        , m_exactSums(data.hasExactSums())
        , m_finiteWeights(reference.finiteWeights)
    {
    }

    void operator()(const SumRun& run) const
    {
        if (m_data.problem.isInteger())
            finishIntegers(run);
        else
            finishFloats(run);
    }

private:
    void finishIntegers(const SumRun& run) const
    {
        const auto bias = Index(biasOf(m_data, run.filter));
        for (size_t i = 0; i < run.sums.size(); ++i) {
            if (run.magnitudes[i] >= 0x1p52)
                refuse("a sum of {} terms is too large to check exactly", run.termCounts[i]);
            const Index output = run.firstOutput + Index(i);
            m_expected[output] =
                double(integerOutput(m_data.problem, run.filter, Index(run.sums[i]) + bias));
            m_bounds[output] = 0;
        }
    }

    void finishFloats(const SumRun& run) const
    {
        double* __restrict const expected = m_expected + run.firstOutput;
        double* __restrict const bounds = m_bounds + run.firstOutput;
        const double bias = biasOf(m_data, run.filter);

        const Activation activation = m_data.problem.activation;
        const double lowest = activated(activation, -HUGE_VAL);
        const double highest = activated(activation, HUGE_VAL);
        // The general bound is too loose for a 16-bit sum, so every such output is reconsidered.
        const double summing = hasNarrowAccumulator(m_data.problem) ? 0 : m_accumulatorRoundoff;
        const double storing = m_outputRoundoff;
        const double outputStep = m_output.smallestStep;
        const double accumulatorStep = m_accumulator.smallestStep;
        const auto finish = [=](size_t i, Totals totals, double n, double rootOfN) {
            const double r = totals.sum + bias;
            const double m = totals.magnitude + std::abs(bias);

            const double value = r < lowest ? lowest : r > highest ? highest : r;
            const double bound = summingBound(summing, n, rootOfN, m, r) + storing * std::abs(value)
                                 + outputStep + (m < Tiny ? n : 0) * accumulatorStep;
            expected[i] = value;
            bounds[i] = bound < HUGE_VAL ? bound : 0;
        };
        for (size_t i = 0; i < run.sums.size(); ++i)
            finish(i, {run.sums[i], run.magnitudes[i]}, run.termCounts[i], run.termRoots[i]);

        // The fast sum multiplies padding, which makes a NaN of a weight that is not finite.
        for (size_t i = 0; !m_finiteWeights && i < run.sums.size(); ++i) {
            if (std::isnan(run.sums[i]))
                finish(i, totalsOf(productsOf(m_data, run.firstOutput + Index(i))),
                       run.termCounts[i], run.termRoots[i]);
        }
        for (size_t i = 0; m_exactSums && i < run.sums.size(); ++i) {
            if ((run.magnitudes[i] + std::abs(bias)) * m_accumulatorRoundoff <= 1)
                bounds[i] = std::abs(expected[i]) * storing <= 1
                                ? 0
                                : outputRounding(m_data.problem, expected[i]);
        }
    }

    /// Below this, products may underflow in f32, each losing up to the type's smallest step.
    static constexpr double Tiny = 0x1p-100;

    const Case& m_data;
    double* m_expected;
    double* m_bounds;
    DTypeTraits m_accumulator;
    DTypeTraits m_output;
    double m_accumulatorRoundoff;
    double m_outputRoundoff;
    bool m_exactSums;
    bool m_finiteWeights;
};

/// A kernel that multiplies by the ratio in f32 may break a near tie the other way.
std::optional<double> reconsiderInteger(const Case& data, Index output, double actual,
                                        double expected)
{
    const Problem& problem = data.problem;
    if (!problem.requantization || std::abs(actual - expected) != 1)
        return std::nullopt;
    const Index filter = problem.filterOf(output);
    int exponent = 0;
    if (std::frexp(rescaleRatio(*problem.requantization, filter), &exponent) == 0.5)
        return std::nullopt;
    const Products products = productsOf(data, output);
    const auto sum = Index(totalsOf(products).sum + products.bias);
    for (const double ratioError : {-0x1p-22, 0x1p-22}) {
        if (double(integerOutput(problem, filter, sum, ratioError)) == actual)
            return 1;
    }
    return std::nullopt;
}

} // namespace

double orderedError(DType accumulator, std::span<const double> products, double bias)
{
    const bool narrow = traits(accumulator).bytes < 4;
    double sum = 0;
    double replayed = 0;
    double worstCase = 0;
    double squares = 0;
    for (const double product : products) {
        sum += product;
        const double partial = std::max(std::abs(sum), std::abs(sum + bias));
        worstCase += partial + std::abs(product);
        squares += partial * partial + product * product;
        if (narrow)
            replayed = roundedTo(accumulator, replayed + product);
    }
    if (!narrow)
        return unitRoundoff(accumulator) * worstCase;
    // The worst case of a 16-bit sum is as large as the sum, and would excuse any mistake. Take
    // independent roundings instead, plus what this order loses systematically.
    const double systematic = std::isfinite(replayed) ? std::abs(replayed - sum) : 0;
    return unitRoundoff(accumulator) * std::min(worstCase, 4 * std::sqrt(squares)) + systematic;
}

Reference computeReference(const Case& data)
{
    const Shape shape = data.problem.outputShape();
    Reference reference{Tensor(DType::F64, shape), Tensor(DType::F64, shape)};
    reference.finiteWeights = isFinite(data.weights);
    computeSums(data, Finisher(data, reference));
    return reference;
}

bool agrees(double actual, double expected, double bound, DType output)
{
    if (std::abs(actual - expected) <= bound || actual == expected)
        return true;
    if (std::isinf(actual) && std::isfinite(expected))
        return roundedTo(output, expected + std::copysign(bound, actual)) == actual;
    return std::isnan(actual) && std::isnan(expected);
}

std::optional<double> reconsider(const Case& data, const Reference& reference, Index output,
                                 double actual)
{
    const Problem& problem = data.problem;
    const double expected = reference.expected.data<double>()[output];
    const double bound = reference.bounds.data<double>()[output];
    if (problem.isInteger())
        return reconsiderInteger(data, output, actual, expected);

    if (!reference.finiteWeights && productsOf(data, output).paddingMeetsNonFinite) {
        // Multiplying the padding gives NaN, and an activation's max() may turn that into 0.
        if (std::isnan(actual) || (actual == 0 && problem.activation != Activation::None))
            return bound;
    }

    // A library may store the sum, and then add the bias to what it stored.
    const double storing = traits(problem.types.output).bytes < 4 && data.bias
                               ? unitRoundoff(problem.types.output)
                               : 0;
    const double bias = biasOf(data, problem.filterOf(output));
    const double twice = bound == 0 ? 0 : storing * std::abs(expected - bias);
    if (std::abs(actual - expected) <= bound + twice)
        return bound + twice;
    // The bound from partial sums is at most sqrt(n) times the first, so most wrong outputs
    // need no second look.
    const auto n = double(problem.termCount() + 1);
    const bool near = std::abs(actual - expected) <= (std::sqrt(n) + 1) * bound + twice;
    if (!near && (bound == 0 || !hasNarrowAccumulator(problem)))
        return std::nullopt;

    const Products products = productsOf(data, output);
    const double wider =
        outputRounding(problem, expected) + twice
        + std::max(orderedError(problem.types.accumulator, products.channelOuter, products.bias),
                   orderedError(problem.types.accumulator, products.tapOuter, products.bias));
    const bool admitted =
        std::isfinite(wider) && agrees(actual, expected, wider, problem.types.output);
    return admitted ? std::optional(wider) : std::nullopt;
}

} // namespace convscope

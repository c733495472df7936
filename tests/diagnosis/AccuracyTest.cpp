// How often diagnosis is right. `./dev test` runs a sample, and `./dev accuracy` the full trials.
#include "diagnosis/Causes.h"
#include "diagnosis/Diagnosis.h"
#include "diagnosis/Faults.h"
#include "io/Descriptor.h"
#include "support/Catch.h"

#include <iostream>

namespace convscope {
namespace {

std::string idsOf(const Diagnosis& diagnosis)
{
    std::string text;
    for (const Explanation& explanation : diagnosis.explanations) {
        for (const Cause& cause : explanation.causes)
            text += ' ' + cause.id;
        text += explanation.confirmed ? ";" : "?";
    }
    return text;
}

struct Tally {
    std::string_view what;
    Index trials = 0;
    Index good = 0;

    void add(bool isGood, Index seed, const Case& data, const std::string& detail)
    {
        ++trials;
        good += isGood ? 1 : 0;
        if (!isGood)
            std::cout << "  seed " << seed << ", " << nameIn(OpNames, data.problem.op) << ' '
                      << descriptorOf(data.problem) << ' ' << traits(data.problem.types.input).name
                      << " to " << traits(data.problem.types.output).name << ": " << detail << '\n';
    }

    double share() const
    {
        std::cout << what << ": " << good << " of " << trials << '\n';
        return double(good) / double(trials);
    }
};

double shareNamed(size_t together, Index first, Index count)
{
    // The last two faults are kernels of their own, which take no second mistake.
    const Index lastSwitch = std::ssize(faults()) - 3;
    Tally tally{together == 1 ? "single faults named" : "pairs named"};
    for (Index seed = first; tally.trials < count; ++seed) {
        Draw draw(seed);
        std::vector<Fault> planted{faults()[size_t(seed % std::ssize(faults()))]};
        if (together == 2)
            planted.push_back(faults()[size_t(draw.between(0, lastSwitch))]);
        // Two of one cause are one mistake.
        if (together == 2
            && (planted[0].cause == planted[1].cause || seed % std::ssize(faults()) > lastSwitch))
            continue;
        const std::optional<FaultyKernel> kernel = kernelWith(planted, draw);
        REQUIRE((kernel || together == 2));
        if (!kernel)
            continue;
        const Diagnosis diagnosis = diagnose(kernel->data, judge(kernel->data, kernel->output()));
        const bool named = std::ranges::any_of(diagnosis.explanations, [&](const Explanation& e) {
            return e.confirmed && std::ranges::all_of(planted, [&](const Fault& fault) {
                       return std::ranges::count(e.causes, fault.cause, &Cause::id) > 0;
                   });
        });
        std::string detail;
        for (const Fault& fault : planted)
            detail += std::string(fault.cause) + ' ';
        tally.add(named, seed, kernel->data, detail + "gave" + idsOf(diagnosis));
    }
    return tally.share();
}

Tensor scaled(const Tensor& tensor, double factor, double offset)
{
    Values values = valuesOf(tensor);
    for (double& value : values)
        value = (value + offset) * factor;
    return Tensor::fromValues(tensor.type(), tensor.shape(), values);
}

double shareMatched(Index first, Index count)
{
    Tally tally{"correct outputs that match"};
    for (Index seed = first; seed < first + count; ++seed) {
        Draw draw(seed);
        Case data = ordinaryCase(draw);
        if (!data.problem.isInteger()) {
            const DType type = std::array{DType::F64, DType::F32, DType::F16,
                                          DType::BF16}[size_t(draw.between(0, 3))];
            data.problem.types = {type, type, type, type, type == DType::F64 ? type : DType::F32};
            // Some have long sums.
            data.problem.channels *= data.problem.rank == 1 ? draw.between(1, 60) : 1;
            data = generatedCase(data.problem, seed);
            const Index reach = type == DType::F16 ? 1 : 12;
            data.input = scaled(data.input, std::pow(10, draw.between(-reach, reach)),
                                double(draw.between(0, 2)));
            data.weights = scaled(data.weights, std::pow(10, draw.between(-reach, reach)), 0);
        }
        FaultyKernel kernel(data);
        kernel.order = FaultyKernel::Order(draw.between(0, 4));
        tally.add(judge(data, kernel.output()).mismatches == 0, seed, data, "mismatch");
    }
    return tally.share();
}

/// In one of eight ways that are not in the catalogue.
Tensor spoiledOutput(const Case& data, Index way, Draw& draw)
{
    FaultyKernel kernel(data);
    const auto any = [&](Values& values) -> double& {
        return values[size_t(draw.between(0, std::ssize(values) - 1))];
    };
    for (Index i = way < 2 ? draw.between(2, 6) : 0; i > 0; --i) {
        Values& operand = way == 0 ? kernel.input : kernel.weights;
        std::swap(any(operand), any(operand));
    }
    Values values = valuesOf(kernel.output());
    const Values right = values;
    const double size = std::ranges::max(right) - std::ranges::min(right);
    for (Index i = way == 2 ? draw.between(1, 5) : 0; i > 0; --i)
        any(values) += size * double(draw.between(5, 40)) / 100;
    const double noise = std::pow(10, -draw.between(3, 7));
    for (size_t i = 0; i < values.size(); ++i) {
        const double next = right[(i + 1) % right.size()];
        values[i] = way == 3   ? right[i] + size * noise * double(draw.between(-1000, 1000))
                    : way == 4 ? (3 * right[i] + next) / 4
                    : way == 5 ? right[i] * (1 + std::abs(right[i]) / size / 2)
                    : way == 6 ? (draw.between(0, 9) == 0 ? next : right[i])
                    : way == 7 ? right[(i * 7 + 3) % right.size()]
                               : values[i];
    }
    return Tensor::fromValues(data.problem.types.output, data.problem.outputShape(), values);
}

double shareUnconfirmed(Index first, Index count)
{
    Tally tally{"other faults that get no confirmed cause"};
    for (Index seed = first; tally.trials < count; ++seed) {
        Draw draw(seed);
        const Case data = ordinaryCase(draw);
        const Judgement judgement = judge(data, spoiledOutput(data, seed % 8, draw));
        if (judgement.mismatches == 0)
            continue;
        const Diagnosis diagnosis = diagnose(data, judgement);
        tally.add(!diagnosis.confirmed(), seed, data,
                  "way " + std::to_string(seed % 8) + " gave" + idsOf(diagnosis));
    }
    return tally.share();
}

} // namespace

TEST_CASE("the generator has every cause of a forward pass", "[diagnosis]")
{
    for (const CauseKind& kind : causeKinds())
        CHECK(std::ranges::count(faults(), kind.name, &Fault::cause)
              == (kind.has(CauseKind::OfGradient) ? 0 : 1));
}

TEST_CASE("a sample of the accuracy trials", "[diagnosis]")
{
    CHECK(shareNamed(1, 0, 4 * std::ssize(faults())) >= 0.98);
    CHECK(shareNamed(2, 0, 60) >= 0.85);
    CHECK(shareMatched(0, 100) == 1);
    CHECK(shareUnconfirmed(0, 48) == 1);
}

TEST_CASE("the accuracy trials, from the seed that --rng-seed gives", "[.accuracy]")
{
    const Index first = Catch::rngSeed();
    CHECK(shareNamed(1, first, 35 * std::ssize(faults())) >= 0.98);
    CHECK(shareNamed(2, first, 500) >= 0.85);
    CHECK(shareMatched(first, 1000) == 1);
    CHECK(shareUnconfirmed(first, 1000) == 1);
}

} // namespace convscope

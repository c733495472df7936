#include "debugger/DiagnosisText.h"
#include "debugger/Opening.h"
#include "diagnosis/Causes.h"
#include "diagnosis/Faults.h"
#include "diagnosis/replay/Sampler.h"
#include "diagnosis/replay/Whole.h"
#include "support/Runs.h"

namespace convscope {
namespace {

Run dumpOf(Case data, const Values& output, const Progress& progress = {})
{
    data.actual = Tensor::fromValues(data.problem.types.output, data.problem.outputShape(), output);
    return runPath(data, {.progress = progress}, validatedDevices());
}

Run dumpOf(const FaultyKernel& kernel)
{
    return dumpOf(kernel.data, valuesOf(kernel.output()));
}

std::string causeOf(const Run& run)
{
    return run.diagnosis.confirmed() ? run.diagnosis.confirmed()->causes[0].id : "";
}

} // namespace

TEST_CASE("a cause gives its fitted values and its evidence", "[diagnosis]")
{
    FaultyKernel kernel(caseOf("mb1ic4ih28oc8kh3sh2", {{"pads", "0,0,1,1"}}));
    kernel.believed.axes[1].padBefore = kernel.believed.axes[2].padBefore = 1;
    const Run run = dumpOf(kernel);
    CHECK(run.verdict() == Verdict::Mismatch);
    CHECK_THAT(diagnosisSummary(run), mentions("1,1,0,0") && mentions("0,0,1,1")
                                          && mentions("reproduces all 1,568 outputs"));
    const TermReport terms = termsThrough(*run.diagnosis.confirmed(), run.data, 0);
    CHECK(terms.missing == 36);
    CHECK(terms.extra == 16);
}

TEST_CASE("a lower precision is rounding, and a mistake on top of it is not", "[diagnosis]")
{
    FaultyKernel kernel(caseOf("mb1ic8ih12oc4kh3ph1"));
    kernel.operand = [](double value) { return roundedTo(DType::BF16, value); };
    const Run rounded = dumpOf(kernel);
    CHECK(rounded.verdict() == Verdict::Rounding);
    CHECK_THAT(diagnosisSummary(rounded), mentions("With --precision bf16 it would match"));

    kernel.data.problem.precision = Precision::Bf16;
    CHECK(dumpOf(kernel).verdict() == Verdict::Match);
    kernel.droppedTaps = {8};
    CHECK(causeOf(dumpOf(kernel)) == "taps-dropped");
    kernel.data.problem.precision = Precision::Full;
    CHECK(dumpOf(kernel).verdict() == Verdict::Mismatch);
}

TEST_CASE("errors that crowd in some rows are not called even", "[diagnosis]")
{
    const Case data = caseOf("mb1ic2ih20oc4kh3ph1");
    Values output = valuesOf(computeReference(data).expected);
    for (size_t i = 0; i < output.size(); ++i)
        output[i] += i % 20 == 19 || i / 20 % 20 == 7 ? 1 + double(i % 7) : 0;
    CHECK_THAT(diagnosisSummary(dumpOf(data, output)),
               mentions("most frequent in row 7, and column 19"));
}

TEST_CASE("products in f16 with an f32 sum are rounding", "[diagnosis]")
{
    const std::string type = GENERATE("f16", "f32");
    const Case data = caseOf("mb1ic64ih6oc4kh1", {{"dtype", type}});
    const auto half = [](double value) { return roundedTo(DType::F16, value); };
    Values output;
    for (Index i = 0; i < 4 * 36; ++i) {
        float sum = 0;
        for (Index c = 0; c < 64; ++c)
            sum += float(half(half(data.input.at(c * 36 + i % 36))
                              * half(data.weights.at(i / 36 * 64 + c))));
        output.push_back(sum);
    }
    const Run run = dumpOf(data, output);
    CHECK(run.verdict() == Verdict::Rounding);
    CHECK_THAT(diagnosisSummary(run), mentions("Each product"));
    output[7] += 0.05;
    CHECK(dumpOf(data, output).verdict() == Verdict::Mismatch);
}

TEST_CASE("a mistake that explains only a part is not confirmed", "[diagnosis]")
{
    FaultyKernel kernel(caseOf("mb1ic4ih10oc4kh3ph1"));
    kernel.flipped = {false, true, true};
    Values output = valuesOf(kernel.output());
    for (size_t i = 300; i < 400; ++i)
        output[i] *= output[i];
    const Run run = dumpOf(kernel.data, output);
    REQUIRE(run.diagnosis.explanations.size() == 1);
    CHECK_FALSE(run.diagnosis.confirmed());
    CHECK(run.diagnosis.explanations[0].explains == 0.75);
    CHECK_THAT(diagnosisSummary(run), mentions("300 of the 400") && mentions("channel 3"));
}

TEST_CASE("an all-zero output confirms nothing if a mistake could have clamped it", "[diagnosis]")
{
    Case data = caseOf("mb1ic4ih10oc3kh3", {{"activation", "relu"}}, Fill::Random, true);
    data.bias = Tensor::fromValues(DType::F32, {3}, Values(3, -0.5));
    const Run run = dumpOf(data, Values(192));
    REQUIRE(run.judgement.mismatches > 0);
    CHECK_FALSE(run.diagnosis.confirmed());
    CHECK(run.diagnosis.explanations.at(0).causes[0].id == "unwritten");

    data.bias = Tensor::fromValues(DType::F32, {3}, Values(3, 0.5));
    CHECK(causeOf(dumpOf(data, Values(192))) == "unwritten");
}

TEST_CASE("with no cause, the error's structure is told", "[diagnosis]")
{
    const Case data = caseOf("mb1ic4ih12oc5kh3ph1");
    const Values right = valuesOf(FaultyKernel(data).output());
    const auto spoiledAt = [&](auto isSpoiled) {
        Values output = right;
        for (size_t i = 0; i < output.size(); ++i)
            output[i] += isSpoiled(i) ? 1 + std::sin(i) / 2 : 0;
        return diagnosisSummary(dumpOf(data, output));
    };
    CHECK_THAT(spoiledAt([](size_t i) { return i % 4 == 3; }), mentions("columns 3 of every 4"));
    CHECK_THAT(spoiledAt([](size_t i) { return i % 7 == 2; }), mentions("elements 2 of every 7"));
    CHECK_THAT(spoiledAt([](size_t i) { return i % 144 < 12; }), mentions("on the border"));
    Values shifted = right;
    std::ranges::rotate(shifted, shifted.begin() + 5);
    CHECK_THAT(diagnosisSummary(dumpOf(data, shifted)), mentions("5 elements later"));
}

TEST_CASE("data that cannot show a mistake says so", "[diagnosis]")
{
    const Case data = caseWith("mb1ic1ih6oc1kh3", {2}, {1, 2, 1, 2, 4, 2, 1, 2, 1});
    CHECK_THAT(diagnosisText(dumpOf(FaultyKernel(data))),
               mentions("input is constant") && mentions("kernel is symmetric"));
}

TEST_CASE("cancelling keeps the verdict and names nothing", "[diagnosis]")
{
    FaultyKernel kernel(caseOf("mb1ic4ih10oc4kh3ph1"));
    kernel.flipped = {false, true, true};
    const Run run = dumpOf(kernel.data, valuesOf(kernel.output()),
                           [](std::string_view, double) { return false; });
    CHECK(run.verdict() == Verdict::Mismatch);
    CHECK(run.diagnosis.explanations.empty());
    CHECK_THAT(diagnosisSummary(run), mentions("cancelled"));
}

TEST_CASE("every gallery fault gets its cause or its finding, and its line", "[diagnosis]")
{
    const std::map<std::string, std::pair<std::string, std::string>> expected{
        {"row-tile", {"tile-row-crossing", "inputs["}},
        {"unchecked-pixel", {"out-of-bounds", "outputs["}},
        {"unchecked-bias", {"out-of-bounds", "biases[k]"}},
        {"missing-barrier", {"race", "lds["}},
        {"unstaged-rows", {"uninitialized-read", "lds["}},
        {"early-return", {"divergent-barrier", "barrier()"}},
        {"repeated-pixel", {"repeated-output", "fma("}},
        {"unstored-edge", {"unwritten", "outputs["}},
        {"unsigned-countdown", {"endless-loop", "n >= 0"}},
        {"first-tile-pad", {"out-of-bounds", "ops.load(cell"}},
        {"phase-length", {"out-of-bounds", "ops.load(cell"}},
        {"double-rounding", {"requantize-rounding", "requantize"}},
        {"zero-padding", {"pad-value", "padding"}},
        {"relu6-ceiling", {"activation", "outputRange"}},
        {"narrow-accumulator", {"accumulator-overflow", "narrow"}},
        {"mk4-as-dot", {"weights-layout", "ops.load"}},
    };
    for (const Path& path : builtInPaths()) {
        if (!path.isFaulty())
            continue;
        const std::string name(path.name);
        CAPTURE(name);
        const Run run = runOn(loadCase({std::string(path.example), path.exampleFlags}), name);
        const auto& [id, code] = expected.at(name.substr(name.find('/') + 1));
        const bool found = run.inspection.hasErrors();
        CHECK_THAT(run.diagnosis.confirmed() ? causeOf(run) : errorsOf(run.inspection),
                   mentions(id));
        REQUIRE((found || run.departure));
        CHECK_THAT(sourceOf(run, found ? run.inspection.findings[0].line : run.departure->line),
                   mentions(code));
    }
}

TEST_CASE("a whole replay gives what the plain loop gives", "[diagnosis]")
{
    Index compared = 0;
    for (Index seed = 0; seed < 30; ++seed) {
        Draw draw(seed);
        const Case data = draw.anyCase();
        const Problem& problem = data.problem;
        const Judgement judgement =
            judge(data, sentinelTensor(problem.types.output, Layout(problem.outputShape())));
        if (judgement.mismatches == 0)
            continue;
        const Evidence evidence(data, judgement);
        for (const CauseKind& kind : causeKinds()) {
            Mistakes mistakes;
            if (kind.propose)
                kind.propose(evidence, mistakes);
            if (mistakes.empty())
                continue;
            const Mistake& mistake = mistakes[size_t(draw.between(0, std::ssize(mistakes) - 1))];
            Replay replay = evidence.stated;
            mistake.apply(replay);
            const Rerun rerun = rerunOf(replay, sumsOf(replay), evidence.actual);
            for (int i = 0; i < 8; ++i, ++compared) {
                const Index output = draw.between(0, evidence.actual.size() - 1);
                CAPTURE(seed, mistake.text, output);
                const Replayed plain = Sampler().value(replay, output);
                REQUIRE((plain.isOpen
                         || agrees(rerun.values.at(output), plain.value, plain.bound, DType::F64)));
            }
        }
    }
    CHECK(compared > 2000);
}

} // namespace convscope

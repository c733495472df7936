#include "debugger/RowShader.h"
#include "problem/Backward.h"
#include "problem/Fill.h"
#include "report/Reporting.h"

namespace convscope {
namespace {

/// Any problem or either gradient of one, with any fill. Some operands have no seed to tell.
Case caseForScript(Index seed)
{
    Draw draw(seed);
    Problem problem = draw.anyCase().problem;
    if (const auto gradient = Gradient(draw.between(0, 2));
        problem.op == Op::Conv && gradient != Gradient::None) {
        problem.hasBias = false;
        problem.activation = Activation::None;
        problem.mode = gradient == Gradient::Weights ? Mode::Correlation : problem.mode;
        if (gradient == Gradient::Data) {
            problem.weightsZeroPoints.resize(1);
            if (problem.requantization)
                problem.requantization->weightsScales.resize(1);
        }
        problem = backwardOf(problem, gradient);
    }
    Case data = generatedCase(problem, seed);
    const bool sumsInHalves =
        isFloat(problem.types.input) && traits(problem.types.accumulator).bytes < 4;
    const Generator generator{
        Fill(sumsInHalves || draw.between(0, 1) == 0 ? 0 : draw.between(1, 4)), seed};
    for (const Role role : data.operandRoles()) {
        (role == Role::Input     ? data.input
         : role == Role::Weights ? data.weights
                                 : *data.bias) = generateOperand(problem, role, generator);
        if (draw.between(0, 2) > 0)
            data.generated[role] = generator;
    }
    return data;
}

/// scripts.py sets each script against convscope's operands, its reference and a correct output.
void checkScripts(std::string_view formatName, Index count, const char* python)
{
    const Folder folder;
    const ReportFormat& format = reportFormatNamed(formatName);
    Index written = 0;
    for (Index seed = 0; written < count; ++seed) {
        const Run run = runOn(caseForScript(seed), "direct");
        if (!format.whyNot(run).empty())
            continue;
        ++written;
        const std::string name = std::to_string(seed);
        const Problem& problem = run.data.problem;
        ReportRequest request{std::make_shared<const Run>(run)};
        request.trace = folder / (name + " \"'\\.convtrace");
        if (scriptNeedsTrace(run.data))
            saveTrace(request.trace, run, {});
        folder.write(name + ".py", makeReport(request, format));
        for (const Role role : run.data.operandRoles())
            folder.save(
                fmt::format("{}.operand.{}.{}.npy", name, int(role), tensorName(problem, role)),
                usersOperand(run.data, role).rowMajor(DType::F64));
        const AxisOrder order = usersOutputOrder(problem);
        folder.save(name + ".expected.npy", run.judgement.reference.expected.stored(order));
        folder.save(name + ".actual.npy", run.judgement.actual.rowMajor(DType::F64).stored(order));
    }
    CHECK_THAT(pythonPrints({PROJECT_ROOT "/tests/report/scripts.py", folder / ""}, 0, python),
               mentions(fmt::format("{} scripts are right", count)));
}

} // namespace

TEST_CASE("the NumPy script of any problem has its operands and its reference", "[report]")
{
    checkScripts("numpy", 200, "/usr/bin/python3");
}

TEST_CASE("so has the PyTorch script", "[.pytorch]")
{
    const char* const python = std::getenv("CONVSCOPE_PYTORCH_PYTHON");
    REQUIRE(python);
    checkScripts("pytorch", 300, python);
}

TEST_CASE("a script fails on the output that was reported", "[report]")
{
    const Folder folder;
    const std::string script = folder / "bug.py";
    const std::vector<std::string> words{"report",           "example:cat", "--path",
                                         "gallery/row-tile", "-o",          script};
    CHECK_THAT(convscope(words).out, mentions("bug.convtrace"));
    CHECK_THAT(pythonPrints({script}), mentions("Match: all 37632"));
    CHECK_THAT(convscope(words).err, mentions("not overwritten"));

    folder.write("bug.py", edited(contentsOf(script), "return reference(x, w, b)[0]",
                                  "return from_trace('actual')"));
    CHECK_THAT(pythonPrints({script}, 1), mentions("Mismatch: 8064 of 37632"));
    std::filesystem::remove(folder / "bug.convtrace");
    CHECK_THAT(pythonPrints({script}, 2), mentions("Put 'bug.convtrace' beside this script"));
}

TEST_CASE("names stay comments in a script, and NaN and infinity are values", "[report]")
{
    const Folder folder;
    Run run = runOn(caseWith("mb1ic1iw6oc1kw2", {1, NAN, 0.1, HUGE_VAL, 3e38, -0.0}, {2, 1e-40}),
                    "direct");
    run.path = "\nraise SystemExit(9)\rraise SystemExit(9)\n# coding: rot13 " + AwkwardText;
    const std::string script = reportAs("numpy", {std::make_shared<const Run>(run)});
    CHECK_THAT(pythonPrints({folder.write("a.py", script)}), mentions("Match: all 5"));
}

} // namespace convscope

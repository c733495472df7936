// Each check on small shaders: a broken one that it must report, and a twin that it must not.
#include "analysis/checks/Sample.h"
#include "reference/Definition.h"
#include "support/Runs.h"
#include "support/Shaders.h"

#include <set>

namespace convscope {
namespace {

Inspection inspectShader(const char* body, const CheckSettings& settings = {})
{
    const Case data = caseOf("mb1ic1iw80oc1kw1");
    const auto program = bindShader(
        shaderOf("shared float s[64]; shared vec4 q[80]; shared int n;", body, data), data);
    return Inspector(*program, data, settings).result();
}

std::string kindsFor(const char* body)
{
    std::string kinds;
    for (const Finding& finding : inspectShader(body).findings)
        kinds += fmt::format("{}{}:{} ", finding.isError ? "" : "note ",
                             nameIn(FindingNames, finding.kind), finding.line.number);
    return kinds;
}

/// A correct program whose full-speed runs, unlike its steps, spoil one output.
class Unsteady final : public Program {
public:
    Unsteady(const Case& data, std::vector<double> errors)
        : m_inner(findPath("direct").make(data, {}))
        , m_errors(std::move(errors))
    {
    }

    const ProgramInfo& info() const override { return m_inner->info(); }
    std::unique_ptr<Unit> startUnit(Index stage, Index unit, Tracing tracing) const override
    {
        return m_inner->startUnit(stage, unit, tracing);
    }
    std::string unitName(Index stage, Index unit) const override
    {
        return m_inner->unitName(stage, unit);
    }
    Index writerOf(Index output) const override { return m_inner->writerOf(output); }

    Execution run() const override
    {
        Execution execution = m_inner->run();
        execution.output.set(21, execution.output.at(21) * (1 + m_errors.at(m_runs++)));
        execution.onDevice = true;
        return execution;
    }

private:
    std::unique_ptr<Program> m_inner;
    std::vector<double> m_errors;
    mutable size_t m_runs = 0;
};

} // namespace

TEST_CASE("atomics and subgroup barriers order only what they promise to", "[analysis]")
{
    const char* const cleared = "if (t == 0) n = 0; barrier();\n";
    const auto after = [&](const char* body) {
        return kindsFor((std::string(cleared) + body).c_str());
    };
    CHECK(after("atomicAdd(n, 1); barrier();\nr = n;").empty());
    CHECK(after("atomicAdd(n, 1);\nr = n;") == "race:9 race:10 ");
    CHECK(after("int old = n; while (atomicCompSwap(n, old, old + 1) != old) old = n - 0 * t;")
              .find("race")
          != std::string::npos);
    CHECK(after("int old; do old = n; while (atomicCompSwap(n, old, old + 1) != old);").empty());
    CHECK(kindsFor("if (t == 0) n = 0;\natomicAdd(n, 1);") == "race:9 ");
    CHECK(kindsFor("atomicAdd(n, 1); barrier();\nr = n;") == "uninitialized-read:8 ");

    CHECK(kindsFor("s[t] = v; subgroupBarrier();\nr = s[t ^ 1]; subgroupBarrier();\ns[t] = r;")
              .empty());
    CHECK(kindsFor("s[t] = v; subgroupBarrier();\nr = s[t ^ 1];\ns[t] = r;") == "race:10 ");
    CHECK(kindsFor("s[t] = v; subgroupBarrier();\nr = s[39 - t];") == "race:8 race:9 ");
}

TEST_CASE("a local variable that is unset, or indexed past its end", "[analysis]")
{
    CHECK(kindsFor("float sum = 0;\nsum += v; r = sum;").empty());
    CHECK(kindsFor("float sum;\nsum += v; r = sum;") == "uninitialized-read:9 ");
    CHECK_THAT(inspectShader("float a[2]; a[t % 2] = v;\nr = a[0];").findings.at(0).text,
               mentions("Thread 1 of workgroup (0, 0, 0) reads a, which has not been set"));
    CHECK(kindsFor("vec2 half_; half_.x = v; vec2 copy = half_; r = copy.x;").empty());
    CHECK(kindsFor("float a[3] = float[](1, 2, 3);\nr = a[t % 3];").empty());
    CHECK(kindsFor("float a[3] = float[](1, 2, 3);\nr = a[t % 4];") == "out-of-bounds:9 ");
}

TEST_CASE("races in LDS", "[analysis]")
{
    CHECK(kindsFor("s[t] = v; barrier();\nr = s[39 - t];").empty());
    CHECK(kindsFor("s[t] = v;\nr = s[t];").empty());
    CHECK(kindsFor("s[t] = v;\nr = s[t ^ 1];") == "race:9 ");
    // The cell is written, but by a subgroup that has yet to run, so this is no unwritten read.
    CHECK(kindsFor("s[t] = v;\nif (t == 0) r = s[39];") == "race:8 ");
    CHECK(kindsFor("s[t] = v; barrier(); r = s[39 - t];\ns[t] = r;") == "race:8 race:9 ");
    CHECK(kindsFor("s[0] = v;") == "race:8 ");

    CHECK(kindsFor("s[0] = w[0];\nr = s[0];") == "note same-value-race:8 ");
    CHECK(kindsFor("if (t > 0) s[0] = w[0];\nr = s[0];")
          == "race:8 race:9 note same-value-race:8 ");
    CHECK(kindsFor("if (t == 0) s[0] = 1;\nif (t == 0) s[0] = 2;\nif (t == 1) s[0] = 2;")
          == "race:10 ");

    const Finding race = inspectShader("s[t] = v;\nr = s[t ^ 1];").findings.at(0);
    CHECK(race.count == 80);
    CHECK(race.lanes == std::vector<int>{0, 1});
    CHECK(race.address == 1);
}

TEST_CASE("races in global memory, within and between groups", "[analysis]")
{
    CHECK(kindsFor("y[i] = 1; barrier(); r = y[i - t + 39 - t]; barrier();").empty());
    CHECK(kindsFor("y[i ^ 1] = v + 1;") == "race:9 ");
    CHECK(kindsFor("if (i == 40) y[0] = v + 1;") == "race:8 ");
    CHECK(kindsFor("if (i == 40) y[0] = 0;") == "note same-value-race:8 ");
    CHECK_THAT(inspectShader("if (i == 40) y[0] = v + 1;").findings.at(0).text,
               mentions("workgroup (1, 0, 0)") && mentions("workgroup (0, 0, 0)"));
    CHECK(errorsOf(inspectShader("if (i == 40) r = y[0] * 0;")) == "race uninitialized-read");
}

TEST_CASE("a masked load is out of bounds, and a clamped one is not", "[analysis]")
{
    CHECK(kindsFor("r = mix(0.0, x[i - 1], i > 0);") == "out-of-bounds:8 ");
    CHECK(kindsFor("r = mix(0.0, x[max(i - 1, 0)], i > 0);").empty());
    CHECK(kindsFor("if (i > 0) r = x[i - 1];").empty());
    CHECK(kindsFor("s[t + 25] = v;") == "out-of-bounds:8 ");
    CHECK(inspectShader("y[i + 80] = v;").findings.at(0).count == 80);
}

TEST_CASE("an unwritten load is an error only if it reaches a result", "[analysis]")
{
    CHECK(kindsFor("r = s[t] * 0;") == "uninitialized-read:8 ");
    CHECK(kindsFor("r = y[i] + v;") == "uninitialized-read:8 ");
    CHECK(kindsFor("if (t < 39) s[t] = v; barrier();\nr = s[t];") == "uninitialized-read:9 ");
    CHECK(kindsFor("if (t < 39) s[t] = v; barrier();\nr = mix(0.0, s[t], t < 39);")
          == "note uninitialized-read:9 ");
}

TEST_CASE("barriers that diverge and loops that never end", "[analysis]")
{
    CHECK(kindsFor("if (t < 5) barrier();") == "divergent-barrier:8 ");
    CHECK(kindsFor("if (t >= 32) return;\nbarrier();") == "divergent-barrier:9 ");
    CHECK(kindsFor("if (t < 32) return;\nbarrier();") == "divergent-barrier:9 ");
    CHECK(kindsFor("if (t < 32) barrier();\nelse barrier();") == "divergent-barrier:8 ");
    CHECK(kindsFor("if (i >= 40) barrier();").empty());
    CHECK(kindsFor("while (i == 77) {}") == "endless-loop:8 ");
    CHECK(kindsFor("while (width > 0)\nfor (int n = 0; n < 5000; ++n) {}") == "endless-loop:8 ");
    CHECK(kindsFor("for (int n = 0; n < 9; ++n)\nwhile (n == 5) {}") == "endless-loop:9 ");
    CHECK(inspectShader("while (i == 77) {}").findings.at(0).lanes == std::vector<int>{37});
    CHECK(kindsFor("for (int n = 0; n < 100000; ++n) r += 1;").empty());
}

TEST_CASE("a vector access is served a quarter of a wave at a time", "[analysis]")
{
    CHECK(inspectShader("q[t] = vec4(v);").bankSites.at(0).degree == 1);
    CHECK(inspectShader("q[2 * t] = vec4(v);").bankSites.at(0).degree == 2);
    CHECK(inspectShader("q[t].x = v;").bankSites.at(0).degree == 4);
}

TEST_CASE("unwritten outputs are found in a sample, from the sentinel", "[analysis]")
{
    const Case data = caseOf("mb1ic1iw400000oc1kw1");
    const std::shared_ptr program =
        bindShader(shaderOf("", "if (i == 123457) return; r = v * w[0];", data), data);
    const Run run = runProgram(data, program, {}, validatedDevices());
    CHECK_FALSE(run.inspection.isComplete());
    CHECK(errorsOf(run.inspection) == "unwritten-output");
    CHECK(run.inspection.findings[0].output == 123457);
}

TEST_CASE("a group outside the sample that cannot finish is still found by the interpreter",
          "[analysis]")
{
    const Case data = caseOf("mb1ic1iw400000oc1kw1");
    const std::shared_ptr program =
        bindShader(shaderOf("", "if (i == 123457) barrier();", data), data);
    const Run run = runProgram(data, program, {.interpret = true}, validatedDevices());
    CHECK(run.heldBack);
    CHECK(run.inspection.findings.at(0).position->unit == 123457 / 40);
}

TEST_CASE("a device that disagrees, and outputs that vary, are told from rounding", "[analysis]")
{
    const Case data = caseOf("mb1ic8ih5oc2kh1");
    const auto runWith = [&](const Values& errors) {
        return runProgram(data, std::make_shared<Unsteady>(data, errors),
                          {.checks = {.repeat = std::ssize(errors)}}, validatedDevices());
    };
    CHECK(runWith({1e-7, 0, -1e-7}).isGood());
    CHECK(errorsOf(runWith({0.5}).inspection) == "device-disagrees");
    CHECK(runWith({0.5}).inspection.findings.at(0).output == 21);

    const Run varying = runWith({0, 0.5, 0, 0.25});
    Values map(50);
    map[21] = 2;
    CHECK(varying.judgement.mismatches == 0);
    CHECK(errorsOf(varying.inspection) == "varies-between-runs");
    CHECK(valuesOf(varying.variation.value()) == map);
}

TEST_CASE("a sample has the grid's corners and reaches along every axis", "[analysis]")
{
    const Shape grid{3, 4, 50};
    const UnitSample sample = sampleOf(grid, 40);
    CHECK(std::set(sample.corners.begin(), sample.corners.end())
          == std::set<Index>{0, 49, 150, 199, 400, 449, 550, 599});
    std::set<Index> planes;
    for (const Index unit : sample.spread)
        planes.insert(unit / 50);
    CHECK(planes.size() == 12);
}

TEST_CASE("the useful multiply-adds are the required terms that meet an input", "[analysis]")
{
    for (Index seed = 0; seed < 60; ++seed) {
        const Problem problem = Draw(seed).anyCase().problem;
        double terms = 0;
        for (Index output = 0; output < elementCount(problem.outputShape()); ++output) {
            for (const RequiredTerm& term : requiredTerms(problem, output))
                terms += term.input == NoInput ? 0 : 1;
        }
        REQUIRE(usefulMultiplyAdds(problem) == terms);
    }
}

} // namespace convscope

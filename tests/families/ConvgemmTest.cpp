#include "io/Descriptor.h"
#include "spirv/ShaderProgram.h"
#include "support/Runs.h"

namespace convscope {
namespace {

constexpr Index GridSize = 16384;

/// CLBlast's grid. Each bit of `index` picks one of an argument's two values.
Problem gridProblem(Index index)
{
    const auto next = [&index](Index first, Index second) {
        return (std::exchange(index, index / 2) & 1) != 0 ? second : first;
    };
    Problem problem{.batch = next(1, 3),
                    .channels = next(1, 2),
                    .filters = next(1, 6),
                    .mode = Mode(next(0, 1))};
    for (Axis& axis : problem.usedAxes()) {
        axis = {next(7, 64), next(1, 3), next(1, 3), next(1, 2), next(0, 1)};
        axis.padAfter = axis.padBefore;
    }
    return problem;
}

/// That grid never fills a tile, so these have enough channels and filters for LDS and for
/// interior groups, with and without a remainder and an edge.
Problem deepProblem(Index index)
{
    Problem problem = gridProblem(index);
    problem.channels = problem.channels == 1 ? 32 : 37;
    problem.filters = problem.filters == 1 ? 32 : 35;
    for (Axis& axis : problem.usedAxes())
        axis.input = axis.input == 64 ? 24 : 8;
    return problem;
}

void checkGrid(const std::vector<Problem>& problems)
{
    // Only the mode changes what is compiled.
    std::map<std::pair<std::string, Mode>, Shader> shaders;
    for (const Problem& problem : problems) {
        const Case data = generatedCase(problem, 42);
        CAPTURE(descriptorOf(problem), int(problem.mode));
        REQUIRE(judge(data, findPath("direct").make(data, {})->run().output).mismatches == 0);
        for (const char* path : {"convgemm", "convgemm-im2col"}) {
            Shader& shader = shaders[{path, problem.mode}];
            if (shader.passes.empty())
                shader =
                    dynamic_cast<const ShaderProgram&>(*findPath(path).make(data, {})).shader();
            CAPTURE(path);
            REQUIRE(judge(data, execute(*bindShader(shader, data), {}, validatedDevices()).output)
                        .mismatches
                    == 0);
        }
    }
}

} // namespace

TEST_CASE("a sample of the convgemm grid", "[families]")
{
    Draw draw(7);
    std::vector<Problem> problems;
    for (int i = 0; i < 160; ++i)
        problems.push_back((i % 4 == 0 ? deepProblem : gridProblem)(draw.between(0, GridSize - 1)));
    checkGrid(problems);
}

TEST_CASE("the whole convgemm grid", "[.][grid]")
{
    std::vector<Problem> problems;
    for (Index index = 0; index < GridSize; ++index) {
        problems.push_back(gridProblem(index));
        if (index % 17 == 0)
            problems.push_back(deepProblem(index));
    }
    checkGrid(problems);
}

TEST_CASE("only complete runs of k go through LDS", "[families]")
{
    const auto barriers = [](const Problem& problem, const Defines& defines) {
        const auto program = findPath("convgemm").make(generatedCase(problem, 1), defines);
        return std::ranges::count(stepsOf(*program), StepKind::Barrier, &Step::kind);
    };
    const Problem deepestOfGrid = gridProblem(GridSize - 1);
    CHECK(barriers(deepestOfGrid, {}) == 0);
    CHECK(barriers(deepestOfGrid, {{"WGD", "16"}}) == 2);
    CHECK(barriers(deepestOfGrid, {{"WGD", "8"}, {"MDIMCD", "8"}, {"NDIMBD", "8"}}) == 4);
    CHECK(barriers(deepProblem(0), {}) == 2);

    const auto program = findPath("convgemm").make(caseOf("mb1ic36ih5iw7oc5kh1kw1"), {});
    CHECK(dynamic_cast<const ShaderProgram&>(*program).dispatch().passes[0].sharedBytes == 8192);
}

TEST_CASE("interior groups load vectors where the offset allows", "[families]")
{
    const auto widestLoad = [](const char* descriptor, const char* offset) {
        const Defines wide{{"MDIMCD", "8"},
                           {"NDIMBD", "8"},
                           {"VWMD", "4"},
                           {"VWND", "4"},
                           {"WEIGHTS_OFFSET", offset}};
        const auto program = findPath("convgemm").make(caseOf(descriptor), wide);
        size_t widest = 0;
        for (const Step& step : stepsOf(*program))
            widest = std::max(widest, step.kind == StepKind::Load ? step.accesses.size() / 32 : 0);
        return widest;
    };
    CHECK(widestLoad("mb1ic32ih8oc32kh1", "8") == 4);
    CHECK(widestLoad("mb1ic32ih8oc32kh1", "10") == 1);
    CHECK(widestLoad("mb1ic32ih8oc31kh1", "8") == 1);
}

TEST_CASE("a half sum sticks at 2048 where the case declares one", "[families]")
{
    for (const char* path : {"convgemm", "convgemm-im2col"}) {
        CHECK(outputOf(caseWith("mb1ic2050iw1oc1kw1", {1}, {1}, {{"dtype", "f16"}}), path)
              == Values{2050});
        CHECK(outputOf(caseWith("mb1ic2050iw1oc1kw1", {1}, {1},
                                {{"dtype", "f16"}, {"accumulator", "f16"}}),
                       path)
              == Values{2048});
    }
}

TEST_CASE("what the published libraries let through is refused", "[families]")
{
    const auto refusal = [](const char* descriptor) {
        return refusalOf([&] { caseOf(descriptor); });
    };
    CHECK_THAT(refusal("mb1ic1ih1iw1oc1kh1kw2"), mentions("larger than the padded input"));
    CHECK_THAT(refusal("g1mb1ic1ih2oc1kh3"), mentions("larger than the padded input"));
    CHECK_THAT(refusal("mb1ic1iw4oc1kw0"), mentions("kernel's width is 0"));
    CHECK_THAT(refusal("mb1ic1iw4oc1kw1sw0"), mentions("stride along the width is 0"));
    CHECK_THAT(refusal("mb1ic0iw4oc1kw1"), mentions("input channels is 0"));
}

TEST_CASE("the convgemm faults give their patterns and findings", "[families]")
{
    const Case pair = caseWith("mb1ic1ih1iw2oc1kh1kw1", {3, 5}, {2});
    CHECK(outputOf(pair, "gallery/repeated-pixel") == Values{6, 6});
    CHECK(outputOf(pair, "convgemm") == Values{6, 10});

    const Run edge = runOn(caseOf("mb1ic4ih10oc32kh3ph1"), "gallery/unstored-edge");
    CHECK(errorsOf(edge.inspection) == "unwritten-output");
    CHECK(edge.inspection.findings[0].count == 4 * 32);
    CHECK(edge.inspection.findings[0].output == 96);

    const Run endless = runOn(pair, "gallery/unsigned-countdown");
    CHECK(endless.heldBack);
    // The counter also indexes a local array.
    CHECK(errorsOf(endless.inspection) == "endless-loop out-of-bounds");
    CHECK_THAT(sourceOf(endless, endless.inspection.findings[0].line), mentions("n >= 0"));
}

} // namespace convscope

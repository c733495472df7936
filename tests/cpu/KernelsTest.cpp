#include "cpu/Kernels.h"

#include "analysis/Verdict.h"
#include "analysis/checks/Races.h"
#include "debugger/Paths.h"
#include "io/Descriptor.h"
#include "steps/UnitTrace.h"
#include "support/Cases.h"
#include "support/Catch.h"

namespace convscope {
namespace {

void checkKernel(std::string_view name, Index problems, const Defines& more = {})
{
    for (Index seed = 0; seed < problems; ++seed) {
        Draw draw(seed);
        auto [data, defines] = draw.trialFor(name);
        if (more.contains("dot")
            && (traits(data.problem.types.input).highest < 127
                || traits(data.problem.types.input).bytes > 1))
            continue;
        defines.insert(more.begin(), more.end());
        for (const std::string_view isa : instructionSets()) {
            CAPTURE(name, seed, isa, descriptorOf(data.problem));
            defines["isa"] = isa;
            const auto program = findPath(name).make(data, defines);
            const Tensor fast = program->run().output;
            REQUIRE(judge(data, fast).mismatches == 0);

            const Index units = program->info().stages[0].units();
            for (const Index unit : {draw.between(0, units - 1), units - 1}) {
                const UnitTrace trace(*program, 0, unit);
                const auto agrees = [&](const OutputWrite& write) {
                    return sameBits(write.stored.value, fast.at(write.element));
                };
                REQUIRE_FALSE(trace.outline().writes.empty());
                REQUIRE(std::ranges::all_of(trace.outline().writes, agrees));
            }
        }
    }
}

} // namespace

TEST_CASE("each kernel matches the reference, fast and traced to the bit, on every instruction set",
          "[cpu]")
{
    checkKernel("direct", 300);
    checkKernel("depthwise", 200);
    for (const char* path :
         {"im2col", "local", "matmul", "matmul-mk4", "matmul-mk4-dot", "matmul-mk8"})
        checkKernel(path, 70);
    checkKernel("matmul-mk4-dot", 70, {{"dot", "emulated"}});
}

TEST_CASE("sizes that span several tasks and slabs match too", "[cpu]")
{
    for (const char* path : {"im2col", "matmul", "matmul-mk4", "matmul-mk4-dot", "matmul-mk8"}) {
        const Case data = caseOf("mb2ic37ih7oc270kh3ph1",
                                 {{"dtype", path == std::string("im2col") ? "f32" : "int8"}});
        CHECK(judge(data, findPath(path).make(data, {})->run().output).mismatches == 0);
    }
    const Case deep = caseOf("g50mb3ic50ih61oc50kh3ph1");
    CHECK(judge(deep, makeDepthwise(deep, {})->run().output).mismatches == 0);
}

TEST_CASE("direct adds with channels outermost, in the declared accumulator", "[cpu]")
{
    Case data = caseOf("mb1ic2iw2oc1kw2", {}, Fill::Ones);
    data.weights = Tensor::fromValues(DType::F32, {1, 2, 2}, Values{0x1p24, 1, -0x1p24, 1});
    CHECK(makeDirect(data, {})->run().output.at(0) == 1);

    const Case ones =
        caseOf("mb1ic2050iw1oc1kw1", {{"dtype", "f16"}, {"accumulator", "f16"}}, Fill::Ones);
    CHECK(makeDirect(ones, {})->run().output.at(0) == 2048);
    const Case narrow = caseOf("mb2ic64ih6oc8kh3ph1", {{"dtype", "f16"}, {"accumulator", "f16"}});
    CHECK(judge(narrow, makeDirect(narrow, {})->run().output).mismatches == 0);
}

TEST_CASE("NaNs, infinities and activations pass through the kernels as the reference has them",
          "[cpu]")
{
    for (const char* activation : {"none", "relu", "relu6"}) {
        Case data = caseOf("g19mb1ic19ih9oc19kh3ph1", {{"activation", activation}});
        data.input.set(40, NAN);
        data.input.set(18 * 81 + 3, -INFINITY);
        data.weights.set(9, INFINITY);
        for (const auto make : {makeDirect, makeDepthwise, makeIm2col, makeMatmul})
            CHECK(judge(data, make(data, {})->run().output).mismatches == 0);
    }
}

TEST_CASE("f16 infinities and NaNs survive loads and stores on every instruction set", "[cpu]")
{
    const Case data = caseWith("g20mb1ic20iw1oc20kw1", {INFINITY, NAN, 60000, 1e-7, 1.001}, {3},
                               {{"dtype", "f16"}});
    for (const std::string_view isa : instructionSets())
        CHECK(judge(data, makeDepthwise(data, {{"isa", std::string(isa)}})->run().output).mismatches
              == 0);
}

} // namespace convscope

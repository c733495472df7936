#include "cpu/Kernels.h"

#include "analysis/Verdict.h"
#include "io/Descriptor.h"
#include "steps/UnitTrace.h"
#include "support/Cases.h"
#include "support/Catch.h"

namespace convscope {
namespace {

using Maker = std::unique_ptr<Program> (*)(const Case&, const Defines&);

void checkKernel(Maker make, std::string_view name, Index problems)
{
    for (Index seed = 0; seed < problems; ++seed) {
        Draw draw(seed);
        const Case data = draw.caseFor(name);
        for (const std::string_view isa : instructionSets()) {
            CAPTURE(seed, isa, descriptorOf(data.problem));
            const auto program = make(data, {{"isa", std::string(isa)}});
            const Tensor fast = program->run().output;
            REQUIRE(judge(data, fast).mismatches == 0);

            const Index units = program->info().stages[0];
            for (const Index unit : {Index{0}, draw.between(0, units - 1), units - 1}) {
                const UnitTrace trace(*program, 0, unit);
                const auto sameBits = [&](const OutputWrite& write) {
                    return std::bit_cast<std::uint64_t>(write.stored.value)
                           == std::bit_cast<std::uint64_t>(fast.at(write.element));
                };
                REQUIRE_FALSE(trace.outline().writes.empty());
                REQUIRE(std::ranges::all_of(trace.outline().writes, sameBits));
            }
        }
    }
}

} // namespace

TEST_CASE("direct matches the reference, fast and traced to the bit, on every instruction set",
          "[cpu]")
{
    checkKernel(makeDirect, "direct", 400);
}

TEST_CASE("depthwise matches the reference, fast and traced to the bit, on every instruction set",
          "[cpu]")
{
    checkKernel(makeDepthwise, "depthwise", 150);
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

TEST_CASE("NaNs, infinities and activations pass through both kernels as the reference has them",
          "[cpu]")
{
    for (const char* activation : {"none", "relu", "relu6"}) {
        Case data = caseOf("g19mb1ic19ih9oc19kh3ph1", {{"activation", activation}});
        data.input.set(40, NAN);
        data.input.set(18 * 81 + 3, -INFINITY);
        data.weights.set(9, INFINITY);
        for (const Maker make : {makeDirect, makeDepthwise})
            CHECK(judge(data, make(data, {})->run().output).mismatches == 0);
    }
}

TEST_CASE("depthwise says why it declines", "[cpu]")
{
    const auto reason = [](const char* descriptor, const Flags& flags = {},
                           const Defines& variant = {}) {
        return refusalOf([&] { makeDepthwise(caseOf(descriptor, flags), variant); });
    };
    CHECK_THAT(reason("ic2ih8oc2kh3"), mentions("one filter for each channel"));
    CHECK_THAT(reason("g2ic2ih8oc2kh7"), mentions("not 7x7"));
    CHECK_THAT(reason("g2ic2ih8oc2kh3sh3"), mentions("not 3,3"));
    CHECK_THAT(reason("g2ic2ih8oc2kh3dh1"), mentions("dilations are 2,2"));
    CHECK_THAT(reason("g2ic2ih8oc2kh3", {{"dtype", "f16"}}), mentions("f32"));
    CHECK_THAT(reason("g2ic2ih8oc2kh3", {}, {{"isa", "mmx"}}), mentions("portable"));
}

} // namespace convscope

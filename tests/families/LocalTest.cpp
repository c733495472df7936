#include "support/Runs.h"

namespace convscope {

TEST_CASE("the ladder covers the filters in chunks of 4V, 2V, V and one", "[families]")
{
    for (const std::string_view isa : cpuInstructionSets()) {
        const auto programFor = [&](Index filters) {
            return findPath("local").make(
                caseOf(fmt::format("mb1ic1ih1oc{}kh1", filters), {{"op", "local"}}),
                {{"isa", std::string(isa)}});
        };
        const auto chunks = [&](Index filters) {
            const auto program = programFor(filters);
            const std::vector<Step> steps = stepsOf(*program);
            Shape counts;
            for (const char* rung : {"chunk of 4V", "chunk of 2V", "chunk of V", "single filter"})
                counts.push_back(std::ranges::count(steps, rung, &Step::name));
            return counts;
        };
        // For V of 4 and 8 the first is 29 and 57.
        const Index v = programFor(1)->info().stages[0].lanes;
        CHECK((v == 1 || chunks(7 * v + 1) == Shape{1, 1, 1, 1}));
        CHECK(chunks(2 * v) == Shape{0, 1, 0, 0});
        CHECK(chunks(6 * v) == Shape{1, 1, 0, 0});
    }
}

TEST_CASE("fused and unfused arithmetic differ by one rounding", "[families]")
{
    // The first channel leaves -(1 + 2^-11) in the sum, for every rung of the ladder.
    Values weights(2 * 113, 1 + 0x1p-12);
    std::fill_n(weights.begin(), 113, -(1 + 0x1p-11));
    const Case data = caseWith("mb1ic2iw1oc113kw1", {1, 1 + 0x1p-12}, weights, {{"op", "local"}});
    for (const std::string_view isa : cpuInstructionSets()) {
        CAPTURE(isa);
        CHECK(outputOf(data, "local", {{"isa", std::string(isa)}, {"fused", "0"}})
              == Values(113, 0));
        const bool fuses = isa != "sse4" && isa != "portable";
        CHECK(outputOf(data, "local", {{"isa", std::string(isa)}})
              == Values(113, fuses ? 0x1p-24 : 0));
    }
}

TEST_CASE("the transpose leaves the gaps between images alone", "[families]")
{
    const Case data = caseOf("g2mb3ic4ih3oc6kh2", {{"op", "local"}});
    const Tensor output = findPath("local").make(data, {{"batch_gap", "7"}})->run().output;
    const Index image = 6 * 2 * 2;
    CHECK(judge(data, output).mismatches == 0);
    for (Index address = 0; address < output.layout().span(); ++address)
        CHECK(holdsSentinel(output, address) == (address % (image + 7) >= image));
}

} // namespace convscope

#include "debugger/Comparison.h"
#include "support/Runs.h"

namespace convscope {

TEST_CASE("the order of work decides a float sum, and skipping decides a padded infinity",
          "[families]")
{
    const Values products{0x1p24, 1, -0x1p24, 1};
    CHECK(outputOf(caseWith("mb1ic2iw2oc1kw2", {1}, products), "direct") == Values{1});
    CHECK(outputOf(caseWith("mb1ic2iw2oc1kw2", {1}, products, {{"op", "local"}}), "local")
          == Values{1});
    CHECK(outputOf(caseWith("mb1ic2iw2oc1kw2", {1}, products), "lds") == Values{2});

    const Values weights{INFINITY, 2, 1};
    CHECK(outputOf(caseWith("mb1ic1iw1oc1kw3pw1", {3}, weights), "direct") == Values{6});
    CHECK(outputOf(caseWith("mb1ic1iw1oc1kw3pw1", {3}, weights, {{"op", "local"}}), "local")
          == Values{6});
    CHECK(std::isnan(outputOf(caseWith("mb1ic1iw1oc1kw3pw1", {3}, weights), "lds")[0]));
}

TEST_CASE("an lds group has 2S + 1 barriers and 16384 S multiply-adds", "[families]")
{
    const Run run = runOn(caseOf("mb1ic17ih2iw32oc32kh2kw1"), "lds");
    CHECK(std::ranges::count(stepsOf(*run.program), StepKind::Barrier, &Step::kind) == 2 * 4 + 1);
    CHECK(run.inspection.traffic.multiplyAdds == 16384 * 4);
    CHECK(run.inspection.traffic.bytes[Traffic::Global].loaded == 4 * 1024 * 4);
    CHECK(run.inspection.traffic.bytes[Traffic::Global].stored == 1024 * 4);
    CHECK(usefulShareOf(runOn(caseOf("mb1ic3ih1iw32oc32kh1kw1"), "lds")) == 3.0 / 16);
    CHECK(reuseOf(runOn(caseOf("mb1ic16ih1iw32oc32kh1kw1"), "lds")) == 16);
}

TEST_CASE("neighbouring threads read transposed weights one apart", "[families]")
{
    const auto distance = [](const char* transposed) {
        const auto program =
            findPath("lds").make(caseOf("mb1ic5ih3oc32kh3"), {{"TRANSPOSED", transposed}});
        const std::vector<Step> steps = stepsOf(*program);
        const auto loads = std::ranges::count(steps, StepKind::Load, &Step::kind);
        REQUIRE(loads > 2);
        const Step& weights = *std::next(std::ranges::find(steps, StepKind::Load, &Step::kind));
        return weights.accesses[1].address - weights.accesses[0].address;
    };
    CHECK(distance("1") == 1);
    CHECK(distance("0") == 5 * 3 * 3);
}

TEST_CASE("the bank model gives the published table for each write-out", "[families]")
{
    const Case data = caseOf("mb1ic16ih1iw32oc32kh1kw1");
    const auto degrees = [&](const char* writeOut, const BankModel& model = {}) {
        Shape result;
        for (const BankSite& site :
             runOn(data, "lds", {{"WRITE_OUT", writeOut}}, {.banks = model}).inspection.bankSites)
            result.push_back(site.degree);
        return result;
    };
    CHECK(degrees("padded") == Shape{1, 1, 1, 1, 1, 2});
    CHECK(degrees("unpadded") == Shape{1, 1, 1, 1, 4, 1});
    CHECK(degrees("swizzled") == Shape{1, 1, 1, 1, 1, 1});
    // A wave of 64 stages two rows of 32, which are 8 rows apart.
    CHECK(degrees("swizzled", {32, 64})[0] == 2);
    CHECK(degrees("swizzled", {16, 32})[0] == 2);
    CHECK(degrees("swizzled", {16, 16})[0] == 1);

    const auto cyclesPerWave = [&](const char* writeOut) {
        const std::vector<BankSite> sites =
            runOn(data, "lds", {{"WRITE_OUT", writeOut}}).inspection.bankSites;
        return (sites[4].cycles + sites[5].cycles) / 2;
    };
    CHECK(cyclesPerWave("padded") == 48);
    CHECK(cyclesPerWave("unpadded") == 80);

    const Run padded = runOn(data, "lds");
    CHECK(padded.isGood());
    CHECK(findingOf(padded, FindingKind::BankConflict).lanes == std::vector<int>{0, 26});
    CHECK(runOn(data, "lds-wide").inspection.findings.empty());
}

TEST_CASE("gallery/row-tile fails as published", "[families]")
{
    Case tiny = caseOf("mb1ic1ih2iw1oc1kh1kw1", {}, Fill::Ones, true);
    tiny.input = Tensor::fromValues(DType::F32, {1, 1, 2, 1}, Values{3, 5});
    tiny.weights.set(0, 2);
    CHECK(outputOf(tiny, "gallery/row-tile") == Values{7, 1});
    CHECK(outputOf(tiny, "lds") == Values{7, 11});

    const auto wrong = [](const char* descriptor) {
        return runOn(caseOf(descriptor), "gallery/row-tile").judgement.mismatches;
    };
    CHECK(wrong("mb1ic1ih2iw16oc1kh1kw1") == 16);
    CHECK(wrong("mb1ic1ih2iw48oc1kh1kw1") == 16);
    CHECK(wrong("mb1ic1ih32iw33oc1kh1kw1") == 496);
    CHECK(wrong("mb1ic2ih64oc3kh3ph1") == 0);
}

TEST_CASE("gallery/unchecked-pixel stores past the end, and races with the next plane",
          "[families]")
{
    const Run one = runOn(caseOf("mb1ic1ih1oc1kh1"), "gallery/unchecked-pixel");
    CHECK(errorsOf(one.inspection) == "out-of-bounds");
    CHECK(findingOf(one, FindingKind::OutOfBounds).count == 31);

    const Run two = runOn(caseOf("mb1ic1ih1iw33oc2kh1kw1"), "gallery/unchecked-pixel");
    CHECK(findingOf(two, FindingKind::Race).count == 31);
    CHECK_THAT(sourceOf(two, findingOf(two, FindingKind::Race).line), mentions("outputs["));
    CHECK(runOn(caseOf("mb2ic1ih8oc2kh1"), "gallery/unchecked-pixel").isGood());
}

TEST_CASE("gallery/unchecked-bias reads entries 1 to 31, and still matches", "[families]")
{
    const Run run =
        runOn(caseOf("mb1ic1ih1oc1kh1", {}, Fill::Random, true), "gallery/unchecked-bias");
    CHECK(run.judgement.mismatches == 0);
    CHECK(errorsOf(run.inspection) == "out-of-bounds");
    CHECK(findingOf(run, FindingKind::OutOfBounds).count == 31 * 8);
    CHECK(runOn(caseOf("mb1ic1ih1oc32kh1", {}, Fill::Random, true), "gallery/unchecked-bias")
              .isGood());
}

TEST_CASE("the other lds faults give their findings, at their lines", "[families]")
{
    const Case data = caseOf("mb1ic3ih8oc12kh3ph1");
    const Run race = runOn(data, "gallery/missing-barrier");
    CHECK(errorsOf(race.inspection).starts_with("race"));
    CHECK_THAT(sourceOf(race, race.inspection.findings[0].line), mentions("lds["));

    const Run unstaged = runOn(data, "gallery/unstaged-rows");
    CHECK(errorsOf(unstaged.inspection).starts_with("uninitialized-read"));
    CHECK(unstaged.inspection.findings[0].address == 3 * 32);
    CHECK_THAT(sourceOf(unstaged, unstaged.inspection.findings[0].line),
               mentions("pixels = vec4(lds["));

    const Run early = runOn(data, "gallery/early-return");
    CHECK(early.heldBack);
    CHECK(errorsOf(early.inspection) == "divergent-barrier");
    CHECK(early.inspection.findings[0].lanes == std::vector<int>{0, 24});
}

} // namespace convscope

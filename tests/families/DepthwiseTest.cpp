#include "cpu/ops/Requantize.h"
#include "problem/Epilogue.h"
#include "support/Runs.h"

namespace convscope {
namespace {

Flags qasymm8(Flags more = {})
{
    more.merge(Flags{{"dtype", "uint8"},
                     {"input_scale", "0.5"},
                     {"weights_scale", "0.5"},
                     {"output_scale", "1"}});
    return more;
}

Index scratchSize(const Case& data, std::string_view name, const Defines& defines = {})
{
    const auto program = findPath("depthwise").make(data, defines);
    const UnitTrace trace(*program, 0, 0);
    const Buffer& buffer = *std::ranges::find(trace.outline().buffers, name, &Buffer::name);
    return name == "packed parameters" ? buffer.size * traits(buffer.type).bytes : buffer.size;
}

/// With inputs 1, 10, 100... and weights of 1, each digit of an output counts one input.
Case digits(const std::string& descriptor, const Flags& flags)
{
    return caseWith(descriptor, {1, 10, 100, 1000, 10000, 100000}, {1}, flags);
}

} // namespace

TEST_CASE("each type has the published tiles", "[families]")
{
    const auto inputEdges = [](const Flags& flags, const Defines& defines = {}) {
        Shape edges;
        for (const char* kernel : {"kh3", "kh3sh2", "kh5", "kh5sh2"})
            edges.push_back(Index(std::sqrt(scratchSize(
                caseOf(std::string("mb1ic1ih9oc1") + kernel, flags), "input pointers", defines))));
        return edges;
    };
    CHECK(inputEdges({}) == Shape{6, 7, 8, 9});
    CHECK(inputEdges({}, {{"tile", "2"}}) == Shape{4, 5, 6, 7});
    CHECK(inputEdges({}, {{"tile", "4"}})[1] == 9);
    CHECK(inputEdges({{"dtype", "f16"}}) == Shape{5, 7, 7, 9});
    CHECK(inputEdges(qasymm8()) == Shape{4, 5, 6, 7});
}

TEST_CASE("packed parameters take the published bytes for each channel", "[families]")
{
    const auto bytes = [](const Flags& flags) {
        return scratchSize(caseOf("g2mb1ic2ih4oc2kh3", flags), "packed parameters") / 2;
    };
    CHECK(bytes({}) == 40);
    CHECK(bytes({{"dtype", "f16"}}) == 20);
    CHECK(bytes(qasymm8()) == 13);
    CHECK(bytes(qasymm8({{"weights_scale", "0.5,0.25"}})) == 21);
}

TEST_CASE("fixed-point ratios have the published values", "[families]")
{
    struct Row {
        double ratio;
        int multiplier;
        int shift;
        std::map<int, Index> results;
    };
    for (const Row& row : {Row{0.25,
                               1073741824,
                               1,
                               {{1, 1}, {-1, 0}, {2, 1}, {-2, -1}, {5, 2}, {-5, -1}, {1000, 250}}},
                           Row{0.5, 1073741824, 0, {{1, 1}, {-1, 0}, {3, 2}, {-5, -2}}},
                           Row{0.1, 1717986918, 3, {{3, 0}, {5, 1}, {-5, -1}, {1000, 100}}}}) {
        CHECK(fixedPoint(row.ratio).multiplier == row.multiplier);
        CHECK(fixedPoint(row.ratio).exponent == -row.shift);
        for (const auto& [sum, result] : row.results)
            CHECK(scaledTwice(sum, fixedPoint(row.ratio)) == result);
    }
}

TEST_CASE("the kernels' integer rescaling agrees with the reference's at any ratio", "[families]")
{
    Draw draw(3);
    for (int i = 0; i < 20000; ++i) {
        const double ratio = std::ldexp(double(draw.between(1, 1 << draw.between(1, 20))),
                                        int(draw.between(-70, 30)));
        const auto sum = int(draw.between(INT32_MIN, INT32_MAX) >> draw.between(0, 31));
        const auto clamped = [](Index steps) { return std::clamp<Index>(steps, -300, 300); };
        CAPTURE(ratio, sum);
        REQUIRE(clamped(scaledOnce(sum, fixedPoint(ratio)))
                == clamped(rescaled(sum, ratio, Rounding::Single)));
        REQUIRE(clamped(scaledTwice(sum, fixedPoint(ratio)))
                == clamped(rescaled(sum, ratio, Rounding::Double)));
    }
}

TEST_CASE(
    "gallery/first-tile-pad reads before the input only when a pad is wider than a tile's step",
    "[families]")
{
    const Run run = runOn(digits("mb1ic1iw2oc1kw2", {{"pads", "3,0"}}), "gallery/first-tile-pad",
                          {{"tile", "2"}});
    CHECK(run.judgement.firstWrong == 2);
    CHECK(findingOf(run, FindingKind::OutOfBounds).address == -1);
    const Run published = runOn(digits("mb1ic1iw2oc1kw3pw1", {{"pads", "3,0"}}),
                                "gallery/first-tile-pad", {{"tile", "2"}});
    CHECK(published.judgement.firstWrong == 2);
    CHECK(findingOf(published, FindingKind::OutOfBounds).address == -1);
    CHECK(runOn(caseOf("mb1ic1ih9oc1kh5ph2"), "gallery/first-tile-pad", {{"tile", "2"}}).isGood());
}

TEST_CASE("gallery/phase-length makes one phase too long and another too short", "[families]")
{
    const Run three = runOn(digits("mb1ic1iw3oc1kw3dw1pw1", {}), "gallery/phase-length");
    CHECK(findingOf(three, FindingKind::OutOfBounds).address == 3);

    const Case five = digits("mb1ic1iw5oc1kw3dw1pw1", {});
    CHECK(outputOf(five, "depthwise") == Values{1010, 10101, 1010});
    CHECK(outputOf(five, "gallery/phase-length")[1] == 101);
    CHECK(findingOf(runOn(five, "gallery/phase-length"), FindingKind::OutOfBounds).address == 5);

    const Case strided = digits("mb1ic1iw3oc1kw3dw1pw2sw2", {});
    CHECK(outputOf(strided, "depthwise") == Values{101, 101});
    CHECK(outputOf(strided, "gallery/phase-length") == Values{101, 1});
    CHECK(runOn(caseOf("mb1ic1ih9oc1kh3dh1ph2"), "gallery/phase-length").isGood());
}

TEST_CASE("the quantised faults give their patterns", "[families]")
{
    const Case quarters = caseWith("mb1ic1iw2oc1kw1", {1, 5}, {1}, qasymm8());
    CHECK(outputOf(quarters, "depthwise") == Values{0, 1});
    CHECK(outputOf(quarters, "gallery/double-rounding") == Values{1, 2});
    CHECK(runOn(caseWith("mb1ic1iw2oc1kw1", {1, 5}, {1}, qasymm8({{"requantize", "double"}})),
                "gallery/double-rounding")
              .isGood());

    const Case negative = caseWith(
        "mb1ic1iw1oc1kw1", {88}, {1},
        qasymm8(
            {{"input_zero_point", "128"}, {"output_zero_point", "128"}, {"activation", "relu6"}}));
    CHECK(outputOf(negative, "depthwise") == Values{128});
    CHECK(outputOf(negative, "gallery/relu6-ceiling") == Values{118});

    const Case flat = caseWith("mb1ic1ih3oc1kh3ph1", {128}, {1},
                               {{"dtype", "uint8"}, {"input_zero_point", "128"}});
    CHECK(outputOf(flat, "depthwise") == Values(9, 0));
    CHECK(outputOf(flat, "gallery/zero-padding")
          == Values{-640, -384, -640, -384, 0, -384, -640, -384, -640});
    Session session(std::make_shared<const Run>(runOn(flat, "gallery/zero-padding")));
    session.selectOutput(0);
    CHECK(session.frame().terms->extra == 5);
    CHECK(session.frame().wording->did(session.frame().terms->rows[0]) == "the constant -128");
}

TEST_CASE("a faulty kernel stays inside its margins, whatever the problem", "[families]")
{
    // The recorder asserts that every pointer is inside one of our blocks.
    for (Index seed = 0; seed < 60; ++seed) {
        const auto [data, defines] = Draw(seed).trialFor("depthwise");
        for (const char* path : {"gallery/first-tile-pad", "gallery/phase-length"}) {
            const auto program = findPath(path).make(data, defines);
            const Tensor fast = program->run().output;
            const Index last = program->info().stages[0].units() - 1;
            for (const Index unit : {std::min<Index>(1, last), last / 2, last}) {
                const UnitTrace trace(*program, 0, unit);
                const OutputWrite& write = trace.outline().writes.at(0);
                REQUIRE((write.stored.value == fast.at(write.element)
                         || std::isnan(write.stored.value)));
            }
        }
    }
}

} // namespace convscope

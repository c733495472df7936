#include "io/Descriptor.h"

#include "support/Cases.h"
#include "support/Catch.h"

namespace convscope {

TEST_CASE("descriptors follow benchdnn's defaults", "[io]")
{
    const auto parse = [](const char* text) { return parseDescriptor(text, Op::Conv); };
    CHECK(parse("mb1ic3ih224oc64kh7sh2ph3").outputShape() == Shape{1, 64, 112, 112});
    CHECK(parse("ic3ih8oc4kh3").batch == 2);
    CHECK(parse("ic3ih8oc4kh3dh1").width().dilation == 2);
    CHECK(parse("ic3iw8oc4kw3").inputShape() == Shape{2, 3, 8});
    CHECK(parse("ic3id8oc4kd3").weightsShape() == Shape{4, 3, 3, 3, 3});
    CHECK(parse("ic1oc1ih8iw8kh3kw3sh2").outputShape() == Shape{2, 1, 3, 6});
    CHECK(parse("ic1oc1ih9ih8kh3oh8").height() == Axis{8, 3, 1, 1, 1, 1});
    CHECK(parse("ic1oc1ih8kh3sh2oh4").height() == Axis{8, 3, 2, 1, 0, 1});
    CHECK(parse("ic1oc1ih8kh3oh4ph0").height().padAfter == -2);
    CHECK(
        parse(" mb1_ic8oc4_ih16oh16kh1sh1dh0ph0_iw9ow9kw1sw1dw0pw0n\"res2a:3.x\"\r\n").outputShape()
        == Shape{1, 4, 16, 9});
    CHECK(parseDescriptor("ic1oc1ih4kh4sh2oh8", Op::ConvTranspose).height()
          == Axis{4, 4, 2, 1, 1, 1});
}

TEST_CASE("a bad descriptor is refused at the place where it goes wrong", "[io]")
{
    const auto refusal = [](const char* text) {
        return refusalOf([&] { parseDescriptor(text, Op::Conv); });
    };
    CHECK_THAT(refusal("ic1oc1ih8kh3kw5"), mentions("iw is missing"));
    CHECK_THAT(refusal("ic1ih8kh3"), mentions("oc is missing"));
    CHECK_THAT(refusal("ic1oc1__ih8kh3"), mentions("at \"_ih8kh3\""));
    CHECK_THAT(refusal("ic1oc1ih8kh3ph-1"), mentions("ph needs a whole number"));
    CHECK_THAT(refusal("ic1oc1ih8kh"), mentions("kh needs a whole number"));
    CHECK_THAT(refusal("ic1oc1id8kd3ih8kh3"), mentions("none for w"));
    CHECK_THAT(refusal("ic99999999999999999999oc1ih8kh3"), mentions("ic needs a whole number"));
}

TEST_CASE("a printed descriptor reads back as the same sizes", "[io]")
{
    CHECK(descriptorOf(caseOf("oc64ic3_kh7sh2ph3ih224mb1").problem) == "mb1ic3ih224oc64kh7sh2ph3");
    for (Index seed = 0; seed < 300; ++seed) {
        const Problem problem = Draw(seed).anyCase().problem;
        CAPTURE(descriptorOf(problem));
        Problem read = parseDescriptor(descriptorOf(problem), problem.op);
        REQUIRE(read.outputShape() == problem.outputShape());
        REQUIRE(read.weightsShape() == problem.weightsShape());
        for (size_t a = 0; a < SpatialAxes; ++a)
            read.axes[a].padAfter = problem.axes[a].padAfter;
        REQUIRE((read.axes == problem.axes));
    }
}

} // namespace convscope

#include "problem/Epilogue.h"
#include "support/Cases.h"
#include "support/Catch.h"

namespace convscope {

TEST_CASE("requantising twice gives the published values, and once ties to even", "[problem]")
{
    struct Row {
        double ratio;
        Index sum, twice, once;
    };
    for (const Row& row : {Row{0.25, 1, 1, 0},
                           {0.25, -1, 0, 0},
                           {0.25, 2, 1, 0},
                           {0.25, -2, -1, 0},
                           {0.25, 5, 2, 1},
                           {0.25, -5, -1, -1},
                           {0.25, 1000, 250, 250},
                           {0.5, 1, 1, 0},
                           {0.5, -1, 0, 0},
                           {0.5, 3, 2, 2},
                           {0.5, -5, -2, -2},
                           {0.1, 3, 0, 0},
                           {0.1, 5, 1, 0},
                           {0.1, -5, -1, 0},
                           {0.1, 1000, 100, 100},
                           {1, 77, 77, 77},
                           {3, -9, -27, -27}}) {
        CAPTURE(row.ratio, row.sum);
        CHECK(rescaled(row.sum, row.ratio, Rounding::Double) == row.twice);
        CHECK(rescaled(row.sum, row.ratio, Rounding::Single) == row.once);
    }
}

TEST_CASE("a quantised ReLU6 clamps at both ends", "[problem]")
{
    const Problem problem = caseOf("ic1ih1oc1kh1", {{"dtype", "uint8"},
                                                    {"activation", "relu6"},
                                                    {"input_scale", "0.1"},
                                                    {"weights_scale", "1"},
                                                    {"output_scale", "0.1"},
                                                    {"output_zero_point", "128"}})
                                .problem;
    CHECK(integerOutput(problem, 0, -10) == 128);
    CHECK(integerOutput(problem, 0, 7) == 135);
    CHECK(integerOutput(problem, 0, 100) == 188);
}

TEST_CASE("a problem that means nothing is refused with its field and values", "[problem]")
{
    const auto refusal = [](const char* descriptor, const Flags& flags = {}) {
        return refusalOf([&] { caseOf(descriptor, flags); });
    };
    CHECK_THAT(refusal("ic1ih4oc1kh3sh0"), mentions("stride along the height is 0"));
    CHECK_THAT(refusal("ic1ih4oc1kh3", {{"dilations", "1,0"}}),
               mentions("dilation along the width is 0"));
    CHECK_THAT(refusal("ic1ih4oc1kh0"), mentions("kernel's height is 0"));
    CHECK_THAT(refusal("ic1ih2oc1kh3"), mentions("larger than the padded input: its height is 3"));
    CHECK_THAT(refusal("ic1ih4oc1kh3sh2dh1"), mentions("height is 5 (3 taps, dilation 2)"));
    CHECK_THAT(refusal("g3ic4ih4oc3kh1"), mentions("group is 3"));
    CHECK_THAT(refusal("ic0ih4oc3kh1"), mentions("input channels is 0"));
    CHECK_THAT(refusal("ic1ih4oc1kh1", {{"pads", "-1,0,0,0"}}),
               mentions("leading pad along the height is -1"));
    CHECK_THAT(refusal("ic1ih2oc1kh1ph1", {{"op", "conv_transpose"}}),
               mentions("crop away all 2 outputs"));
    CHECK_THAT(refusal("mb4096ic4096ih4096oc64kh3"),
               mentions("too large for memory: input 4096x4096x4096x4096"));
    CHECK_THAT(refusal("ic1ih4oc1kh1", {{"input_zero_point", "3"}}), mentions("need integers"));
    CHECK_THAT(refusal("ic1ih4oc1kh1", {{"dtype", "uint4"}, {"input_zero_point", "16"}}),
               mentions("at most 15"));
    CHECK_THAT(refusal("ic1ih4oc1kh1", {{"dtype", "int8"}, {"output_scale", "1"}}),
               mentions("input_scale is missing"));
}

TEST_CASE("generated values follow the documented rule", "[problem]")
{
    // Worked out apart from the product, from the rule in docs/cases.md.
    CHECK(valuesOf(caseOf("mb1ic1iw6oc1kw1", {}, Fill::Integers).input)
          == Values{-1, 3, -3, 2, -2, 2});
    CHECK(caseOf("mb1ic1iw6oc1kw1", {{"dtype", "f64"}}).input.at(0) == -0.2636209686966611);

    const Case impulse = caseOf("mb1ic1ih3oc1kh3", {}, Fill::Impulse, true);
    CHECK(valuesOf(impulse.input) == Values{0, 0, 0, 0, 1, 0, 0, 0, 0});
    CHECK(valuesOf(impulse.weights) == Values{1, 2, 3, 4, 5, 6, 7, 8, 9});
    CHECK(impulse.bias->at(0) == 0);
}

} // namespace convscope

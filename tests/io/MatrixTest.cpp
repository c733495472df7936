#include "io/tensors/Matrix.h"

#include "analysis/Verdict.h"
#include "support/Cases.h"
#include "support/Catch.h"

namespace convscope {
namespace {

Case typedCase(const std::string& input, const std::string& weights, const std::string& actual)
{
    return loadCase({.flags = {{"input", input}, {"weights", weights}, {"actual", actual}}});
}

Index mismatchesOf(const Case& data)
{
    return judge(data, *data.actual).mismatches;
}

} // namespace

TEST_CASE("a matrix reads the same however it is typed, saved or printed", "[io]")
{
    for (const char* const text : {
             "1.5 -2; 0 1250",
             "3/2, -2; 0, 1250;",
             "[1.5 -2;\n 0 1250]",
             "{{1.5f, -2}, {0, +1.25e3},}",
             "\ufeff1.5,\u22122\r\n0,1250\r\n\r\n",
             "Title\nsep=;\n1,5;-2;\n;;\n0;1.250,0;\n",
             "1,5\t-2\n0\t1\u00a0250",
             "```\n\uff11.5\uff0c-2\n0,1250\n```",
             "1,5 -2\n0 1250",
             "\"1.5\",-2\n0,\"1,250.00\"",
             "# x\n,0,1\n0,1.5,-2\n1,0,1250",
             "0,1\n1.5,-2.0\n0.0,1250.0",
             "[[ 1.50e+00 -2.00e+00]\n [ 0.00e+00  1.25e+03]]",
             "Out[3]: array([[1.5, -2. ],\n   [0. , 1250. ]], dtype=float32)",
             "Parameter containing:\ntensor([[1.5000, -2.0000],\n [0.0000, 1250.0000]])",
             "tensor([[1.5, -2], [0, 1250]], device='cuda:0',\n dtype=torch.half, grad_fn=<Add>)",
         }) {
        CAPTURE(text);
        CHECK(looksLikeMatrix(text) != std::string_view(text).starts_with('`'));

        const Tensor matrix = *parseMatrix(text).stored;
        CHECK(matrix.shape() == Shape{2, 2});
        CHECK(valuesOf(matrix) == Values{1.5, -2, 0, 1250});
    }
    CHECK(valuesOf(*parseSpreadsheet("1,5;2,5").stored) == Values{1.5, 2.5});
    CHECK(parseMatrix("1,5;2,5").stored->shape() == Shape{2, 2});
    CHECK(parseMatrix("tensor([1, 2], dtype=torch.int8)").stored->type() == DType::I8);
    const Tensor odd = *parseMatrix("array([nan, -inf, True])").stored;
    CHECK((std::isnan(odd.at(0)) && odd.at(1) == -HUGE_VAL && odd.at(2) == 1));
}

TEST_CASE("a matrix that is incomplete or ambiguous is refused with the reason", "[io]")
{
    for (const auto& entry : std::map<std::string, std::string>{
             {"tensor([1., ..., 2.])", "np.save("},
             {"1 2 3; 4 5", "row 2 has 2"},
             {"[[1, 2], [3]]", "differ in length"},
             {"[1, [2]]", "differ in length"},
             {"[[1, 2], [3, 4]", "before its brackets close"},
             {"[1, 2]\n[3, 4]", "more brackets follow"},
             {"1,,3\n4,5,6", "line 1 has an empty cell"},
             {"1 2\n3 4x", "line 2: \"4x\" is not a number"},
             {"n/a,2\n3,4", "line 1: \"n/a\" is not a number"},
             {"1,234;5\n6;7", "decimals or thousands"},
             {"1,5;2.5\n6;7", "the same decimal mark"},
             {"0,05\n1,25", "has a comma in it"},
             {"array([300], dtype=uint8)", "uint8 does not hold"},
         })
        CHECK_THAT(refusalOf([&] { parseMatrix(entry.first); }), mentions(entry.second));
    for (const char* const text : {"x.npy", "2024/x", "mb1ic3ih8", "Conv2d(3, 8, kernel_size=3)"})
        CHECK_FALSE(looksLikeMatrix(text));
}

TEST_CASE("a matrix is a one-channel image, or folds into a shape that is known", "[io]")
{
    const Case data = typedCase("1 2 3; 4 5 6; 7 8 9", "1 0; 0 1", "6 8; 12 14");
    CHECK(data.input.shape() == Shape{1, 1, 3, 3});
    CHECK(data.input.type() == DType::F32);
    CHECK(mismatchesOf(data) == 0);
    CHECK(valuesOf(withOtherInput(data, "[[1, 2], [3, 4]]", {}).input) == Values{1, 2, 3, 4});
    CHECK(typedCase("[[[1, 2]], [[3, 4]]]", "[[[[1]], [[1]]]]", "4 6").input.shape()
          == Shape{1, 2, 1, 2});

    const auto folding = [](const char* input) {
        return caseOf("mb1ic2ih1iw3oc1kh1kw1", {{"input", input}, {"dtype", "int8"}}).input;
    };
    CHECK(valuesOf(folding("1 2 3; 4 5 6")) == Values{1, 2, 3, 4, 5, 6});
    CHECK_THAT(refusalOf([&] { folding("1 4; 2 5; 3 6"); }), mentions("must be 1x2x1x3"));
    CHECK_THAT(refusalOf([&] { folding("1 2 3; 4 5 6.5"); }), mentions("int8 does not hold"));
}

TEST_CASE("rounded digits give a verdict only where they decide it", "[io]")
{
    const std::string third = "0.333333343";
    const auto refusal = [&](const char* weights, const char* actual) {
        return refusalOf([&] { typedCase("1 2 3", weights, actual); });
    };
    CHECK(mismatchesOf(typedCase("1 2 3", third, "0.33333334 0.6666667 1.")) == 0);
    CHECK(mismatchesOf(typedCase(".1 .2 .3", ".7", ".07 .14 .21")) == 0);
    CHECK_THAT(refusal(third.c_str(), "tensor([0.3333, 0.6667, 1.0000])"),
               mentions("right as far as they go") && mentions("np.save("));
    CHECK_THAT(refusal("0.3333", "0.33333334 0.6666667 1."), mentions("too few digits"));
    CHECK_THAT(refusal("[-0.]", "[-0. -0.01 -0.01]"), mentions("too few digits"));
    // These agree exactly, but an error of 4e-5 would be printed the same.
    CHECK_THAT(refusal("0.25", "tensor([0.2500, 0.5000, 0.7500])"), mentions("could hide"));
    CHECK_THAT(refusal(third.c_str(), "tensor([0.3330, 0.6660, 0.9990])"),
               mentions("lower precision"));

    const Case spoiled = typedCase("1 2 3", third, "tensor([0.3333, 0.7667, 1.0000])");
    CHECK(mismatchesOf(spoiled) == 1);
    CHECK(spoiled.actual->at(1) == 0.7667F);
    CHECK_THAT(spoiled.notes.back(), mentions("(1) are given the reference's value"));
}

} // namespace convscope

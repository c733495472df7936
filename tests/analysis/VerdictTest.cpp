#include "analysis/Verdict.h"

#include "support/Cases.h"
#include "support/Catch.h"

namespace convscope {
namespace {

Tensor idealOutput(const Case& data)
{
    return computeReference(data).expected.rowMajor(data.problem.types.output);
}

/// One output that is the sum of `terms`, each a weight times 1.
Case sumOf(const std::vector<double>& terms, const Flags& flags = {})
{
    Case data = caseOf(fmt::format("mb1ic{}iw1oc1kw1", terms.size()), flags, Fill::Ones);
    data.weights = Tensor::fromValues(data.weights.type(), data.weights.shape(), terms);
    data.generated.clear();
    return data;
}

bool matches(const Case& data, const std::vector<double>& actual)
{
    return judge(data,
                 Tensor::fromValues(data.problem.types.output, data.problem.outputShape(), actual))
               .mismatches
           == 0;
}

} // namespace

TEST_CASE("an error the size of one term among 4,608 is found, and nothing else", "[analysis]")
{
    const Case data = caseOf("mb2ic512ih6oc4kh3ph1");
    Tensor actual = idealOutput(data);
    CHECK(judge(data, actual).mismatches == 0);
    for (const Index output : {200, 50})
        actual.set(output, actual.at(output) + (output == 50 ? 1 : 2) * 0.58 / std::sqrt(4608));
    const Judgement judgement = judge(data, actual);
    CHECK(judgement.mismatches == 2);
    CHECK(judgement.firstWrong == 50);
    CHECK(judgement.worst == 200);
    CHECK(judgement.mismatchesByFilter == Shape{0, 2, 0, 0});
}

TEST_CASE("a correct sum whose large terms cancel late passes on its partial sums", "[analysis]")
{
    // Each small term is just under half a unit in the last place of the running sum, and is lost.
    std::vector<double> terms(4096, 0.99 * 0x1p-24);
    terms.front() = 1;
    terms.back() = -1;
    const Case data = sumOf(terms);
    const Reference reference = computeReference(data);
    REQUIRE(reference.expected.at(0) > reference.bounds.at(0));
    CHECK(matches(data, {0}));
    CHECK_FALSE(matches(data, {-1e-4}));
}

TEST_CASE("NaNs and infinities must agree with the reference", "[analysis]")
{
    CHECK(matches(sumOf({1, NAN}), {NAN}));
    CHECK(matches(sumOf({1, INFINITY}), {INFINITY}));
    CHECK_FALSE(matches(sumOf({1, NAN}), {1}));
    CHECK_FALSE(matches(sumOf({1, INFINITY}), {-INFINITY}));
    CHECK_FALSE(matches(sumOf({1, INFINITY}), {3e38}));
    CHECK_FALSE(matches(sumOf({1, 2}), {NAN}));
    CHECK_FALSE(matches(sumOf({1, 2}), {INFINITY}));
    CHECK(matches(sumOf({60000, 60000}, {{"dtype", "f16"}}), {INFINITY}));
    CHECK_FALSE(matches(sumOf({30000, 30000}, {{"dtype", "f16"}}), {INFINITY}));
}

TEST_CASE("padding times an infinite weight may be skipped or multiplied", "[analysis]")
{
    Case data = caseOf("mb1ic1iw2oc1kw2", {{"pads", "1,0"}}, Fill::Ones);
    data.weights = Tensor::fromValues(DType::F32, {1, 1, 2}, Values{INFINITY, 3});
    CHECK(matches(data, {3, INFINITY}));
    CHECK(matches(data, {NAN, INFINITY}));
    CHECK_FALSE(matches(data, {4, INFINITY}));
    CHECK_FALSE(matches(data, {3, NAN}));
}

TEST_CASE("integers, and sums of an integer fill, are exact", "[analysis]")
{
    for (const Flags& flags : {Flags{{"dtype", "int16"}}, Flags{}}) {
        const Case data = caseOf("mb1ic64ih5oc2kh3", flags, Fill::Integers);
        Tensor actual = idealOutput(data);
        CHECK(judge(data, actual).mismatches == 0);
        actual.set(3, actual.at(3) + (flags.empty() ? 0x1p-15 : 1));
        CHECK(judge(data, actual).mismatches == 1);
    }
    CHECK(matches(sumOf({32767, 2}, {{"dtype", "int16"}, {"accumulator", "int16"}}), {-32767}));
}

TEST_CASE("requantising may break a near tie either way, but not an exact one", "[analysis]")
{
    const auto scaled = [](double sum, const char* scale) {
        return sumOf({sum}, {{"dtype", "int8"},
                             {"input_scale", scale},
                             {"weights_scale", "1"},
                             {"output_scale", "1"}});
    };
    CHECK(matches(scaled(25, "0.1"), {2}));
    CHECK(matches(scaled(25, "0.1"), {3}));
    CHECK_FALSE(matches(scaled(24, "0.1"), {3}));
    CHECK(matches(scaled(5, "0.5"), {2}));
    CHECK_FALSE(matches(scaled(5, "0.5"), {3}));
}

TEST_CASE("a declared precision admits rounded operands and nothing more", "[analysis]")
{
    const double third = float(1.0 / 3);
    for (const double actual : {third, 1365 * 0x1p-12}) {
        CHECK(matches(sumOf({third}, {{"precision", "tf32"}}), {actual}));
        CHECK(matches(sumOf({third}), {actual}) == (actual == third));
    }
    CHECK_FALSE(matches(sumOf({third}, {{"precision", "tf32"}}), {0.3333}));
}

TEST_CASE("a declared f16 accumulator may stall, but may not drop a tenth of its terms",
          "[analysis]")
{
    const Flags narrow{{"dtype", "f16"}, {"accumulator", "f16"}};
    CHECK(matches(sumOf(std::vector<double>(3000, 1), narrow), {2048}));
    CHECK_FALSE(matches(sumOf(std::vector<double>(3000, 1), {{"dtype", "f16"}}), {2048}));
    CHECK_FALSE(matches(sumOf(std::vector<double>(600, 1), narrow), {540}));
}

} // namespace convscope

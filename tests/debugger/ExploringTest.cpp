#include "debugger/Report.h"
#include "debugger/RowShader.h"
#include "debugger/exploring/Difference.h"
#include "debugger/exploring/Growth.h"
#include "debugger/exploring/Histogram.h"
#include "debugger/exploring/Navigation.h"
#include "problem/Backward.h"
#include "support/Runs.h"

namespace convscope {
namespace {

Session exploring(const Case& data, const PathRequest& path)
{
    return Session(std::make_shared<const Run>(runPath(data, path, validatedDevices())));
}

Growth growthAt(Session session, Index output)
{
    session.selectOutput(output);
    return growthOf(session.frame());
}

/// A copy of an input of ones, as a dump that has these values.
Case copyDumpedAs(const Values& actual)
{
    Case data = caseWith(fmt::format("g2mb1ic2iw{}oc2kw1", actual.size() / 2), {1}, {1});
    data.actual = Tensor::fromValues(DType::F32, data.problem.outputShape(), actual);
    return data;
}

std::string selectedText(Session& session)
{
    return elementText(session.run().data.problem, Role::Output, session.selection().element);
}

std::string focusText(Session& session)
{
    return elementText(session.run().data.problem, Role::Input, session.frame().inputFocus);
}

Index countOfStatus(const Growth& growth, TermStatus status)
{
    return std::ranges::count(growth.points, status,
                              [&](const GrowthPoint& point) { return growth.statusOf(point); });
}

} // namespace

TEST_CASE("marks are found in both directions and numbered", "[debugger]")
{
    Tensor marks(DType::U8, Shape{10'000});
    std::ranges::fill(marks.bytes(), std::byte{0});
    CHECK_FALSE(nextMarked(marks, 0, 1));
    for (const Index element : {0, 4095, 4096, 9999})
        marks.set(element, 1);
    CHECK(nextMarked(marks, 0, 1) == 4095);
    CHECK(nextMarked(marks, 9999, 1) == 0);
    CHECK(nextMarked(marks, 4096, -1) == 4095);
    CHECK(nextMarked(marks, 0, -1) == 9999);
    const MarkCounts counts(marks);
    CHECK(counts.total() == 4);
    CHECK(counts.numberOf(4096) == 3);
    CHECK(counts.numberOf(9999) == 4);
    CHECK_FALSE(counts.numberOf(1));
}

TEST_CASE("the selection moves along each axis and keeps the others", "[debugger]")
{
    Case data = caseOf("g2mb3ic4id3ih3iw3oc6kd1kh1kw1");
    const bool isDump = GENERATE(false, true);
    if (isDump)
        data.actual = runOn(data, "direct").judgement.actual;
    Session session = exploring(data, {isDump ? "actual" : "direct"});
    session.selectOutput(outputNamed(data.problem, "y[0, 1, 0, 2, 1]"));
    stepAlong(session, Dimension::Image, -1);
    stepAlong(session, Dimension::Group, 1);
    moveAlong(session, Dimension::Depth, 2);
    CHECK(selectedText(session) == "y[2,4,2,2,1]");

    moveAlong(session, Dimension::InputChannel, 0);
    CHECK(selectedText(session) == "y[2,1,2,2,1]");
    CHECK(focusText(session) == "x[2,0,2,2,1]");
    if (!isDump)
        CHECK(session.selection().position.step == session.frame().terms->rows[0].multiplied.step);
    stepAlong(session, Dimension::InputChannel, 1);
    stepAlong(session, Dimension::OutputChannel, 1);
    CHECK(selectedText(session) == "y[2,2,2,2,1]");
    CHECK(focusText(session) == "x[2,1,2,2,1]");
}

TEST_CASE("a backward pass is navigated by the forward problem's axes", "[debugger]")
{
    const bool ofData = GENERATE(true, false);
    const Case data = caseOf("mb2ic3iw4oc5kw1",
                             {{"op", ofData ? "conv_backward_data" : "conv_backward_weights"}});
    Session session = exploring(data, {"direct"});
    session.selectOutput(0);
    moveAlong(session, Dimension::InputChannel, 2);
    moveAlong(session, Dimension::OutputChannel, 4);
    moveAlong(session, Dimension::Image, 1);
    CHECK(selectedText(session) == (ofData ? "dx[1,2,0]" : "dw[4,2,0]"));
    CHECK(focusText(session) == (ofData ? "dy[1,4,0]" : "x[1,2,0]"));
    CHECK(coordinateOf(session.frame(), Dimension::Image).count == 2);
    CHECK(coordinateOf(session.frame(), Dimension::OutputChannel).count == 5);
    CHECK(outputNamed(data.problem, selectedText(session)) == session.selection().element);
}

TEST_CASE("a typed output is read or refused", "[debugger]")
{
    const Problem problem = caseOf("mb1ic1ih4oc2kh1").problem;
    CHECK(outputNamed(problem, "0, 1, 2, 3") == 27);
    CHECK(outputNamed(problem, "27") == 27);
    for (const char* text : {"0,2,0,0", "32", "-1", "1,1", ""})
        CHECK_THAT(refusalOf([&] { outputNamed(problem, text); }), mentions("y is 1x2x4x4"));
    CHECK_THAT(refusalOf([&] { outputNamed(problem, "0,a,0,0"); }), mentions("the index"));
}

TEST_CASE("a histogram puts each output in one bar", "[debugger]")
{
    Case data = copyDumpedAs({1, 1.5, 1, 1 + 0x1p-23, 1.5, NAN, HUGE_VAL, 1});
    std::ranges::fill(data.actual->bytes().last(4), Sentinel);
    const Run run = runOn(data, "actual");
    const Histogram histogram = *histogramOf(run, {Metric::Absolute});
    std::vector<std::string> texts;
    for (const HistogramBar& bar : histogram.bars) {
        if (bar.count() > 0)
            texts.push_back(barText(bar, Metric::Absolute));
    }
    CHECK(texts
          == std::vector<std::string>{
              "2 outputs are equal to the reference", "1 output is off by 1e-07 to 1.8e-07",
              "2 wrong outputs are off by 0.32 to 0.56", "1 wrong output is infinite",
              "1 wrong output is NaN", "1 wrong output is unwritten"});
    const size_t bar = *histogram.barOf(run, 4);
    CHECK(histogram.nextIn(run, bar, 0) == 1);
    CHECK(histogram.nextIn(run, bar, 1) == 4);
    CHECK(histogram.nextIn(run, bar, 4) == 1);

    const Histogram channel = *histogramOf(run, {Metric::OverBound, 0});
    CHECK_FALSE(channel.barOf(run, 4));
    CHECK(channel.bars[*channel.barOf(run, 3)].high <= 0);
    CHECK(channel.bars[*channel.barOf(run, 1)].low >= 0);
    CHECK(channel.bars[*channel.barOf(run, 1)].wrong == 1);
    CHECK_FALSE(histogramOf(run, {}, [](std::string_view, double) { return false; }));
}

TEST_CASE("a sum shows what its accumulator held, and not the exact sum", "[debugger]")
{
    const Case data = caseWith("mb1ic3iw1oc1kw1", {0x1p24, 1, -0x1p24}, {1});
    const Growth growth = growthAt(exploring(data, {"direct"}), 0);
    REQUIRE(growth.points.size() == 3);
    CHECK(growth.points[1].exact == 0x1p24 + 1);
    CHECK(growth.points[1].held == 0x1p24);
    CHECK(growth.points[2].held == 0);
    CHECK(growth.points[2].error == -1);
    CHECK(growth.required == 1);
    CHECK(growth.reachedAt({0, 0, growth.points[1].event.step}) == 2);
    CHECK_THAT(growth.text(1), mentions("w[0,1,0] × x[0,1,0] adds 1: held 16777216"));
}

TEST_CASE("every built-in path's sum ends at the required one", "[debugger]")
{
    for (const Path& path : builtInPaths()) {
        Draw draw(7);
        for (int trial = 0; trial < (path.isGpu() ? 2 : 8) && !path.isFaulty(); ++trial) {
            const auto [data, defines] = draw.trialFor(path.name);
            INFO(path.name << " on " << problemSummary(data.problem));
            const Index output = elementCount(data.problem.outputShape()) / 2;
            const Growth growth = growthAt(
                exploring(data,
                          {.name = std::string(path.name), .defines = defines, .interpret = true}),
                output);
            REQUIRE(growth.unit);
            double magnitude = 0;
            for (const GrowthPoint& point : growth.points)
                magnitude += std::abs(point.value);
            const GrowthPoint last =
                growth.points.empty() ? GrowthPoint{.held = 0} : growth.points.back();
            CHECK(std::abs(last.exact - growth.required) <= 1e-12 * magnitude);
            CHECK(last.held);
            CHECK(countOfStatus(growth, TermStatus::Right)
                  == std::ranges::count_if(growth.terms->rows, [](const TermRow& row) {
                         return row.input.has_value();
                     }));
            CHECK(std::ranges::is_sorted(
                growth.points, {}, [](const GrowthPoint& point) { return point.event.step; }));
            if (data.problem.types.output == data.problem.types.accumulator
                && data.problem.activation == Activation::None)
                CHECK(last.held == growth.run->judgement.actual.at(output));
        }
    }
}

TEST_CASE("a sum marks wrong terms, skipped ones and overflow", "[debugger]")
{
    const Case plane = caseOf("mb1ic3ih40oc12kh3ph1");
    const Growth crossed =
        growthAt(exploring(plane, {"gallery/row-tile"}), outputNamed(plane.problem, "0,2,21,0"));
    CHECK(countOfStatus(crossed, TermStatus::Missing) == 18);
    CHECK(countOfStatus(crossed, TermStatus::Extra) == 9);

    const Folder folder;
    const Growth shortened =
        growthAt(exploring(caseOf(RowProblem),
                           {.shader = writeRowShader(folder), .defines = {{"SHORT", "1"}}}),
                 15);
    REQUIRE(shortened.points.size() == 6);
    CHECK(shortened.points[4].kind == GrowthPoint::Skipped);
    CHECK(std::abs(shortened.points[3].exact + shortened.points[4].value + shortened.points[5].value
                   - shortened.required)
          < 1e-12);

    const Case large = caseWith("mb1ic4iw1oc1kw1", {127}, {127}, {{"dtype", "int8"}});
    const Growth wrapped = growthAt(exploring(large, {"gallery/narrow-accumulator"}), 0);
    REQUIRE(wrapped.points.size() == 4);
    CHECK(std::ranges::count(wrapped.points, true, &GrowthPoint::overflows) == 1);
    CHECK(wrapped.points[2].overflows);
    CHECK(wrapped.points[2].held == 3 * 127 * 127 - 65536);
}

TEST_CASE("a sum says when it is several partial sums, or has no steps", "[debugger]")
{
    const Folder folder;
    const std::string source = edited(
        edited(edited(RowSource, "float sum = 0,", "float sum = 0, sums[2] = float[](0, 0),"),
               "sum += ", "sums[c] += "),
        "= sum;", "= sums[0] + sums[1];");
    Case data = caseOf(RowProblem, {}, Fill::Ones);
    const Growth split = growthAt(exploring(data, {.shader = writeRowShader(folder, source)}), 5);
    REQUIRE(split.points.size() == 7);
    CHECK(split.points[4].held == 5);
    CHECK(split.points[4].partialSums == 2);
    CHECK(split.points[6].kind == GrowthPoint::Join);
    CHECK_THAT(split.description(), mentions("up to 2 partial sums"));

    data.actual = split.run->judgement.actual;
    const Growth dumped = growthAt(exploring(data, {}), 5);
    REQUIRE(dumped.points.size() == 6);
    CHECK(dumped.points[5].exact == 6);
    CHECK_FALSE(dumped.points[5].held);
    CHECK_THAT(dumped.description(), mentions("the order and the partial sums are not known"));
}

TEST_CASE("two runs differ by rounding or beyond it", "[debugger]")
{
    const Run first = runOn(copyDumpedAs({1, 1, NAN, NAN, 2, 1}), "actual");
    const Run second = runOn(copyDumpedAs({1, 1 + 0x1p-23, NAN, 1, 2, 3}), "actual");
    const RunDifference difference = *differenceOf(first, second);
    CHECK(difference.differing == 3);
    CHECK(difference.beyond == 2);
    CHECK(nextMarked(difference.notable.marks(), 0, 1) == 3);
    CHECK(differenceAt(first, second, 5) == -2);
    CHECK(pictureOfDifference(first, second, {3, 1, 3})->wrong == 2);
    CHECK(differenceOf(first, first)->differing == 0);
    CHECK_FALSE(sharesData(first.data, second.data));
    CHECK(sharesData(first.data, runOn(first.data, "direct").data));
}

TEST_CASE("terms are paired by their weight, and unknown ones never differ", "[debugger]")
{
    const Problem problem = caseOf("mb1ic1iw3oc1kw2").problem;
    const auto term = [](Index weight, Index input) {
        return TracedTerm{{.kind = Origin::Element, .role = Role::Weights, .element = weight},
                          {.kind = Origin::Element, .role = Role::Input, .element = input}};
    };
    const TermReport right = compareTerms(problem, 0, {{term(1, 1), term(0, 0)}});
    const TermReport wrong = compareTerms(problem, 0, {{term(0, 0), term(0, 0), term(1, 2)}});
    CHECK(pairedTermsText(pairTerms(right, wrong)) == "2 of its terms differ.");
    CHECK(pairedTermsText(pairTerms(wrong, wrong)) == "Both add up the same terms.");
    CHECK_THAT(pairedTermsText(pairTerms(wrong, requiredTermsReport(problem, 0))),
               mentions("not known"));
}

} // namespace convscope

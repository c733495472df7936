#include "problem/Backward.h"
#include "views/Driver.h"
#include "views/charts/HistogramChart.h"
#include "views/charts/SumChart.h"

#include <QFileDialog>
#include <QInputDialog>
#include <QSpinBox>
#include <QTableView>

namespace convscope {
namespace {

class ChartsDriver : public Driver {
public:
    ChartsDriver()
        : Driver(std::nullopt)
    {
    }

    /// Its wrong outputs are y[0,k,row,15].
    void startShortRows()
    {
        start({"mb1ic2ih2iw20oc2kh1kw3ph0pw1"},
              {.shader = writeRowShader(folder), .defines = {{"SHORT", "1"}}});
    }

    std::string selected()
    {
        return elementText(frame().problem(), Role::Output, frame().selection.element);
    }

    void goToOutput(const std::string& index)
    {
        press(Qt::Key_G, Qt::ControlModifier);
        type(*find<QInputDialog>().findChild<QLineEdit*>(), index);
    }

    void clickColumn(Chart& chart, Index column)
    {
        click(chart, chart.columnRect(column).center());
    }

    void compareWith(const QString& path)
    {
        press(Qt::Key_B, Qt::ControlModifier);
        QAbstractItemView* const list = find<QComboBox>("second").view();
        waitUntil([list] { return list->isVisible(); });
        QTest::keyClick(list, Qt::Key_Escape);
        choose("second", path);
    }

    Folder folder;
};

} // namespace

TEST_CASE_METHOD(ChartsDriver, "keys and fields move through the axes", "[views]")
{
    start({"g2mb2ic4id2ih3iw3oc6kd1kh1kw1"}, {"direct"});
    goToOutput("0,0,0,1,2");
    for (const Qt::Key key : {Qt::Key_I, Qt::Key_K, Qt::Key_O, Qt::Key_Z})
        press(key);
    CHECK(selected() == "y[1,4,1,1,2]");
    CHECK(find<QSpinBox>("goOutputChannel").text() == "k 4 of 6");
    press(Qt::Key_K, Qt::ShiftModifier);
    CHECK(selected() == "y[1,3,1,1,2]");

    QTest::keyClick(&find<QSpinBox>("goImage"), Qt::Key_Up);
    settle();
    find<QSpinBox>("goImage").setFocus();
    press(Qt::Key_J);
    CHECK(selected() == "y[0,0,1,1,2]");
    CHECK(elementText(frame().problem(), Role::Input, frame().inputFocus) == "x[0,0,1,1,2]");
    CHECK(frame().step.kind == StepKind::Compute);

    goToOutput("9,9");
    CHECK_THAT(text("messageText"), mentions("y is 2x6x2x3x3"));
    typeProblem("mb1ic1ih4oc2kh1");
    CHECK(find<QSpinBox>("goOutputChannel").isVisible());
    CHECK_FALSE(find<QSpinBox>("goImage").isVisible());
    CHECK(text("mismatchCount") == "no mismatches");
    CHECK_FALSE(find<QAbstractButton>("nextMismatch").isEnabled());
}

TEST_CASE_METHOD(ChartsDriver, "mismatches are walked in order", "[views]")
{
    startShortRows();
    goToOutput("0");
    CHECK(text("mismatchCount") == "4 mismatches");
    press(Qt::Key_N);
    click("nextMismatch");
    CHECK(selected() == "y[0,0,1,15]");
    CHECK(text("mismatchCount") == "mismatch 2 of 4");
    click("previousMismatch");
    press(Qt::Key_N, Qt::ShiftModifier);
    CHECK(text("mismatchCount") == "mismatch 4 of 4");
    goToOutput("0");
    find<QAction>("worstMismatch").trigger();
    settle();
    CHECK(frame().selection.element == frame().run->judgement.worst);
}

TEST_CASE_METHOD(ChartsDriver, "a histogram's bar leads to its outputs", "[views]")
{
    startShortRows();
    showTab("Histogram");
    settle();
    auto& chart = find<HistogramChart>();
    const Histogram histogram = *histogramOf(*frame().run, {});
    const Index worst = frame().run->judgement.worst;
    const size_t bar = *histogram.barOf(*frame().run, worst);
    clickColumn(chart, chart.columnOf(bar));
    CHECK(histogram.barOf(*frame().run, frame().selection.element) == bar);
    CHECK(chart.marked() == chart.columnOf(bar));
    CHECK_THAT(text("histogramReadout"), mentions("wrong") && mentions("times the bound"));

    click("histogramChannel");
    press(Qt::Key_K);
    chart.setFocus();
    press(Qt::Key_Home);
    const Index channel = frame().problem().filterOf(frame().selection.element);
    for (Index i = 0;
         i < chart.columns() && frame().run->judgement.isWrong(frame().selection.element); ++i) {
        press(Qt::Key_Return);
        press(Qt::Key_Right);
    }
    CHECK_FALSE(frame().run->judgement.isWrong(frame().selection.element));
    CHECK(frame().problem().filterOf(frame().selection.element) == channel);
}

TEST_CASE_METHOD(ChartsDriver, "a sum's column leads to its step, and follows the steps", "[views]")
{
    startShortRows();
    showTab("Sum");
    goToOutput("0,1,0,15");
    auto& chart = find<SumChart>();
    REQUIRE(chart.columns() == 7);
    CHECK(chart.marked() == 6);
    clickColumn(chart, 2);
    CHECK(frame().step.line.number == RowMultiplyLine);
    CHECK(chart.marked() == 2);
    CHECK_THAT(text("sumReadout"), mentions("w[1,1,0,0] × x[0,1,0,14] adds"));
    press(Qt::Key_Left);
    CHECK(chart.marked() == 1);
    clickColumn(chart, 4);
    CHECK_THAT(text("sumReadout"), mentions("(missing) should have added"));
}

TEST_CASE_METHOD(ChartsDriver, "a second path runs beside the first", "[views]")
{
    startShortRows();
    compareWith("direct");
    CHECK(window.docks().layoutName() == "comparing");
    CHECK_THAT(text("firstVerdict"), mentions("4 of 80 outputs are wrong"));
    CHECK_THAT(text("secondVerdict"), mentions("Match"));
    CHECK_THAT(text("differenceVerdict"), mentions("Beyond their bounds: 4"));

    clickCell("secondMap", {1, 3});
    CHECK(selected() == "y[0,0,1,3]");
    CHECK(text("pairedTermsSummary") == "Both add up the same terms.");
    click("nextDifference");
    CHECK(selected() == "y[0,0,1,15]");
    CHECK(text("firstWriter") == "Workgroup (0, 1, 0), thread 15 at line 22");
    CHECK_THAT(text("firstSource"), mentions("= sum;"));
    CHECK_THAT(text("secondValue"), mentions("right"));
    CHECK(shown("differenceMap", {0, 15}) != shown("differenceMap", {0, 10}));
    click("differingTerms");
    CHECK(find<QTableView>("pairedTerms").model()->rowCount() == 2);

    click("swapPaths");
    CHECK(frame().run->path == "direct");
    CHECK(selected() == "y[0,0,1,15]");
    CHECK_THAT(text("secondTitle"), mentions("row.json SHORT=1"));
    type(find<QLineEdit>("secondDefines"), "SHORT=0");
    CHECK_THAT(text("secondVerdict"), mentions("Match"));
    click("secondInterprets");
    CHECK_THAT(text("secondDetail"), mentions("the interpreter"));

    typeProblem("mb1ic1ih4oc1kh3");
    CHECK(find<QLabel>("besideMessage").isVisible());
    CHECK_THAT(text("besideMessage"), mentions("it filters along the rows of one image"));
    typeProblem(RowProblem);
    CHECK_THAT(text("besideMessage"), mentions("it takes no bias"));
    click("swapPaths");
    CHECK(frame().run->path == "row.json");
    CHECK_THAT(text("secondTitle"), mentions("direct"));
    CHECK_THAT(text("secondVerdict"), mentions("all 40 outputs"));
}

TEST_CASE_METHOD(ChartsDriver, "a second path is a file, is cancelled, and waits on a trace",
                 "[views]")
{
    start({.source = RowProblem, .generateBias = false}, {"direct"});
    compareWith("your shader…");
    type(*find<QFileDialog>().findChild<QLineEdit*>("fileNameEdit"), writeRowShader(folder));
    CHECK_THAT(text("secondTitle"), mentions("row.json"));

    QTest::mouseClick(&find<QAbstractButton>("runSecond"), Qt::LeftButton);
    QTest::mouseClick(&find<QAbstractButton>("cancelSecond"), Qt::LeftButton);
    settle();
    CHECK(find<QLabel>("besideMessage").isVisible());
    CHECK_THAT(text("besideMessage"), mentions("Cancelled"));

    saveTrace(folder / "run.convtrace", *frame().run, frame().selection);
    drop(folder / "run.convtrace");
    CHECK_THAT(text("besideMessage"), mentions("Opening a trace runs nothing"));
    choose("second", "actual");
    CHECK(text("differenceDetail") == "Outputs that differ at all: 0 of 40");
}

} // namespace convscope


#include "debugger/Edits.h"
#include "views/Driver.h"
#include "views/drawing/Theme.h"
#include "views/panels/CodePane.h"

#include <QAbstractItemModelTester>
#include <QListWidget>
#include <QMenu>
#include <QTableView>
#include <QTextBlock>

namespace convscope {
namespace {

class DebuggingDriver : public RowDriver {
public:
    void clickGutter(int line)
    {
        auto& code = find<CodePane>();
        code.scrollToLine(line);
        click(code.gutter(), code.lineRect(line).center());
    }

    void chooseFromMenu(const QString& name, const GridPoint& cell, int item)
    {
        auto& heatmap = find<Heatmap>(name);
        QTest::mouseClick(&heatmap, Qt::RightButton, {}, heatmap.cellRect(cell).center().toPoint());
        auto* const menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        REQUIRE(menu);
        click(*menu, menu->actionGeometry(menu->actions().at(item)).center());
    }
};

} // namespace

TEST_CASE_METHOD(DebuggingDriver, "breakpoints are set, met, listed and removed", "[views]")
{
    press(Qt::Key_Home);
    clickGutter(RowStoreLine - 1);
    CHECK_THAT(text("notice"), mentions("the breakpoint is at line 22"));
    click("nextStop");
    press(Qt::Key_F5);
    CHECK(position().unit == 1);
    CHECK(text("notice") == "Breakpoint at line 22.");
    CHECK(find<CodePane>().cursorLine() == RowStoreLine);

    press(Qt::Key_L, Qt::ShiftModifier);
    press(Qt::Key_L, Qt::ShiftModifier);
    CHECK(frame().step.line.number == RowMultiplyLine);
    press(Qt::Key_F9);
    const Position last = position();
    press(Qt::Key_F5, Qt::ShiftModifier);
    CHECK(position() < last);
    click("nextLine");
    CHECK(position() == last);

    showTab("Breakpoints");
    CHECK(find<QListWidget>("stops").count() == 2);
    click("remove 0");
    REQUIRE(frame().stops.breakpoints.size() == 1);
    CHECK(frame().stops.breakpoints[0].line() == RowMultiplyLine);
    click("removeAll");
    CHECK(find<QWidget>("stopsDock").windowTitle() == "Breakpoints: 0");
}

TEST_CASE_METHOD(DebuggingDriver, "a cell or an output is watched, or run back to", "[views]")
{
    press(Qt::Key_End);
    chooseFromMenu("memory 0", {0, 3}, 1);
    CHECK(frame().step.line.number == RowStagingLine);
    CHECK_THAT(text("notice"), mentions("Thread 3 at line 15 writes") && mentions("tile[3]"));

    chooseFromMenu("error", {0, 17}, 0);
    click("previousStop");
    CHECK(position().unit == 1);
    CHECK(frame().selection.element == 17);
    press(Qt::Key_W);
    CHECK(frame().stops.isEmpty());

    chooseFromMenu("memory 0", {0, 3}, 0);
    click("nextStop");
    CHECK(position().unit == 2);
    CHECK(frame().selection.lane == 3);
}

TEST_CASE_METHOD(DebuggingDriver, "the table of lanes follows the run, and selects a lane",
                 "[views]")
{
    auto& table = find<QTableView>("lanes");
    const QAbstractItemModel& model = *table.model();
    const QAbstractItemModelTester tester(table.model(),
                                          QAbstractItemModelTester::FailureReportingMode::Fatal);
    showTab("Threads");
    type(find<QLineEdit>("laneFilter"), "column");
    REQUIRE(model.columnCount() == 1);
    CHECK(model.index(5, 0).data().toString() == "4");
    CHECK(model.headerData(20, Qt::Vertical).toString() == "20 off");
    table.scrollToTop();
    click(*table.viewport(), table.visualRect(model.index(5, 0)).center());
    CHECK(frame().selection.lane == 5);

    choose("path", "direct");
    type(find<QLineEdit>("laneFilter"), "o");
    CHECK(model.rowCount() == frame().stage().lanes);
    CHECK(model.columnCount() > 0);
    showTab("Terms");
    CHECK_FALSE(frame().lanes);
}

TEST_CASE_METHOD(DebuggingDriver, "a CPU path takes a breakpoint in its second file", "[views]")
{
    choose("path", "direct");
    typeProblem("mb1ic1ih4oc1kh1");
    const std::vector<StepOutline> steps = frame().unit->outline.steps;
    const auto outside =
        std::ranges::find_if(steps, [](const StepOutline& step) { return step.line.file == 1; });
    REQUIRE(outside != steps.end());
    const SourceFile file = frame().run->program->info().sources[1];
    press(Qt::Key_Home);
    choose("file", qt(file.name) + " ▾");
    clickGutter(outside->line.number);
    press(Qt::Key_Home);
    press(Qt::Key_Right);
    CHECK(find<QComboBox>("file").currentIndex() == 0);
    press(Qt::Key_R);
    CHECK((frame().step.line == outside->line));
    CHECK(find<CodePane>().textCursor().block().text().toStdString()
          == sourceLines(file.text).at(size_t(outside->line.number - 1)));
}

TEST_CASE_METHOD(DebuggingDriver, "Cancel ends a search for a stop", "[views]")
{
    const Position before = position();
    clickGutter(RowStoreLine + 1);
    // It searches again and again, so that it is still under way whenever the button is pressed.
    window.controller().move([](Session& session) {
        while (session.frame().notice != "The search was cancelled.")
            session.toStop(1);
    });
    waitUntil([this] { return find<QAbstractButton>("cancelSearch").isVisible(); });
    CHECK_THAT(text("activity"), mentions("Searching workgroup"));
    click("cancelSearch");
    CHECK_FALSE(find<QAbstractButton>("cancelSearch").isVisible());
    CHECK_THAT(text("notice"), mentions("cancelled"));
    CHECK(position() == before);
}

TEST_CASE_METHOD(DebuggingDriver, "Cancel ends a search for a cause, and the run opens", "[views]")
{
    PathRequest faulty = window.controller().path();
    faulty.defines["SHORT"] = "1";
    const auto holdUntilCancelled = [](PathRequest& path) {
        while (path.progress("fitting", 0.2))
            QThread::msleep(1);
        return loadCase({.source = RowProblem, .generateBias = false});
    };
    window.controller().openMade(holdUntilCancelled, faulty);
    waitUntil([this] { return find<QAbstractButton>("cancelSearch").isVisible(); });
    CHECK_THAT(text("activity"), mentions("Looking for the cause: fitting"));
    press(Qt::Key_C);
    CHECK_THAT(text("verdict"), mentions("Mismatch: 2 of 40"));
    CHECK(frame().run->diagnosis.cancelled);
    CHECK_THAT(text("verdictDetail"), mentions("cancelled"));
}

} // namespace convscope

#include "support/Cases.h"
#include "support/Folder.h"
#include "support/Models.h"
#include "views/Driver.h"
#include "views/panels/ChannelGrid.h"
#include "views/panels/TimelineStrips.h"

#include <QAbstractItemModelTester>
#include <QListWidget>
#include <QMenu>

#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QTableView>
#include <QTableWidget>
#include <QTextBlock>
#include <QToolButton>

namespace convscope {

TEST_CASE_METHOD(Driver, "the main job: find a wrong product, save a trace, and reopen it",
                 "[views]")
{
    auto& table = find<QTableView>("terms");
    const QAbstractItemModelTester tester(table.model(),
                                          QAbstractItemModelTester::FailureReportingMode::Fatal);
    CHECK_THAT(text("verdict"), mentions("Match: all 37,632"));
    CHECK(frame().run->path == "lds");
    CHECK_FALSE(find<QAbstractButton>("firstWrong").isVisible());

    const Selection opening = frame().selection;
    const QRgb right = shown("error", {9, 1});
    choose("path", "gallery/row-tile");
    CHECK_THAT(text("verdict"), mentions("Mismatch: 8,064 of 37,632"));
    CHECK((frame().selection == opening));
    CHECK(qRed(shown("error", {9, 1})) > qRed(right) + 100);

    clickCell("error", {21, 0});
    CHECK(frame().selection.element == 21 * 56);
    CHECK_THAT(text("narration"), mentions("store y["));
    CHECK(text("termsSummary") == "18 missing and 9 extra.");
    const auto cell = [&](int row, int column) { return table.model()->index(row, column); };
    CHECK(cell(3, 1).data().toString() == "padding");
    CHECK(cell(3, 2).data().toString() == "x[0,0,20,55]");
    CHECK(cell(3, 3).data().toString() == "extra");
    CHECK(find<Heatmap>("input").outlines().back().cells
          == std::vector<GridPoint>{{20, 56}, {21, 56}, {22, 56}});

    click(*table.viewport(), table.visualRect(cell(3, 2)).center());
    CHECK(frame().step.kind == StepKind::Load);
    CHECK(frame().selection.element == 21 * 56);
    CHECK_THAT(text("route"), mentions("loaded by thread 24") && mentions("stored in lds[24]"));
    CHECK_THAT(find<QPlainTextEdit>("source").textCursor().block().text().toStdString(),
               mentions("value = float(inputs["));
    CHECK_THAT(find<QPlainTextEdit>("variables").toPlainText().toStdString(),
               mentions("y=20") && mentions("x=55"));

    const Folder folder;
    const Selection saved = frame().selection;
    press(Qt::Key_S, Qt::ControlModifier);
    type(find<QLineEdit>("fileNameEdit"), folder / "bug");
    CHECK_THAT(text("messageText"), mentions("Saved " + folder / "bug.convtrace"));

    typeProblem("mb1ic2ih5oc2kh1");
    CHECK(frame().problem().channels == 2);
    press(Qt::Key_O, Qt::ControlModifier);
    type(find<QLineEdit>("fileNameEdit"), folder / "bug.convtrace");
    CHECK((frame().selection == saved));
    CHECK(find<QComboBox>("path").currentText() == "gallery/row-tile");
    CHECK(text("termsSummary") == "18 missing and 9 extra.");
}

TEST_CASE_METHOD(Driver, "keys, buttons and the timeline move through the run", "[views]")
{
    const Position start = position();
    press(Qt::Key_Right);
    click("forward");
    CHECK(position().step == start.step + 2);
    press(Qt::Key_Left);
    click("back");
    CHECK(position() == start);

    press(Qt::Key_B);
    CHECK_THAT(text("narration"), mentions("Barrier"));
    const Position barrier = position();
    click("nextBarrier");
    press(Qt::Key_B, Qt::ShiftModifier);
    CHECK(position() == barrier);
    press(Qt::Key_U);
    CHECK(position() == Position{0, start.unit + 1, 0});
    press(Qt::Key_Home);
    CHECK(position() == Position{});

    // A burst of keys is not waited for one by one, and none is lost.
    for (int i = 0; i < 50; ++i)
        QTest::keyClick(window.windowHandle(), Qt::Key_Right);
    settle();
    CHECK(position().step == 50);

    press(Qt::Key_Space);
    REQUIRE(QTest::qWaitFor([this] { return position().step > 53; }, 60'000));
    press(Qt::Key_Space);
    CHECK(find<QAbstractButton>("play").text() == "Play");

    auto& strips = find<TimelineStrips>();
    click(strips, {strips.width() * 96.5 / 98, strips.unitsRect().center().y()});
    CHECK(position().unit == 96);
    click(strips, strips.stepsRect().center());
    CHECK(std::abs(position().step - frame().stepCount() / 2) < 10);

    for (int i = 0; i < 9; ++i)
        press(Qt::Key_Greater);
    click("play");
    REQUIRE(
        QTest::qWaitFor([this] { return find<QAbstractButton>("play").text() == "Play"; }, 60'000));
    CHECK(position() == Position{0, 97, frame().stepCount() - 1});
}

TEST_CASE_METHOD(Driver, "all five views are live for every path", "[views]")
{
    for (const Path& path : builtInPaths()) {
        CAPTURE(path.name);
        if (path.isFaulty() && path.name != "gallery/row-tile")
            continue;
        window.start({"mb1ic4ih10oc4kh3ph1",
                      {{"op", path.name == "local" ? "local" : "conv"},
                       {"group", path.name == "depthwise" ? "4" : "1"}}},
                     {"direct"});
        settle();
        choose("path", QString::fromUtf8(path.name.data()));
        REQUIRE(frame().run->path == path.name);
        const auto pictures = [this] {
            std::vector<QImage> images;
            for (QWidget* view :
                 {static_cast<QWidget*>(&find<Heatmap>("input")),
                  find<Heatmap>("memory 0").parentWidget(),
                  static_cast<QWidget*>(&find<Heatmap>("mask")), find<ChannelGrid>().viewport(),
                  static_cast<QWidget*>(&find<Heatmap>("error"))})
                images.push_back(view->grab().toImage());
            return images;
        };
        clickCell("error", {0, 0});
        click(find<TimelineStrips>(), {0, find<TimelineStrips>().stepsRect().center().y()});
        const std::vector<QImage> before = pictures();
        clickCell("error", {9, 8});
        CHECK(frame().step.kind == StepKind::Store);
        const std::vector<QImage> after = pictures();
        for (size_t view = 0; view < before.size(); ++view) {
            CAPTURE(view);
            CHECK((before[view] != after[view]));
        }
    }
}

TEST_CASE_METHOD(Driver, "thumbnails, LDS cells, the mask and the lane share one selection",
                 "[views]")
{
    auto& channels = find<ChannelGrid>();
    click(*channels.viewport(), channels.pictureRect(5).center());
    CHECK(frame().problem().filterOf(frame().selection.element) == 5);
    CHECK(frame().mask->filter == 5);

    const Index output = frame().mask->outputs[3];
    clickCell("mask", {4, 3});
    CHECK(frame().selection.element == output);
    CHECK(frame().step.kind == StepKind::Load);

    press(Qt::Key_B);
    clickCell("memory 0", {1, 7});
    CHECK(frame().step.kind == StepKind::Store);
    CHECK(frame().selection.lane == 7);
    CHECK_THAT(text("cellDetail"),
               mentions("lds[39]") && mentions("A copy of x[0,1,") && mentions("thread 7"));

    QTest::keyClick(&find<QSpinBox>("lane"), Qt::Key_Up);
    settle();
    CHECK_THAT(find<QPlainTextEdit>("variables").toPlainText().toStdString(), mentions("thread=8"));

    choose("path", "gallery/row-tile");
    click("firstWrong");
    CHECK(frame().selection.element == 56);
    CHECK(frame().step.kind == StepKind::Load);
}

TEST_CASE_METHOD(Driver, "a finding takes the window to its step", "[views]")
{
    auto& list = find<QListWidget>("findings");
    CHECK_FALSE(list.isVisible());
    choose("path", "gallery/missing-barrier");
    CHECK_THAT(text("verdict"), mentions("race"));
    CHECK_THAT(text("coverage"), mentions("workgroups were checked"));

    const Finding second = frame().run->inspection.findings.at(1);
    click(*list.viewport(), list.visualItemRect(list.item(1)).center());
    CHECK(position() == second.position);
    CHECK(frame().selection.lane == second.lanes[0]);
    CHECK_THAT(text("cellDetail"), mentions(fmt::format("lds[{}]", second.address.value())));
    showTab("Terms");
    CHECK_FALSE(list.isVisible());

    choose("path", "gallery/early-return");
    CHECK_THAT(text("verdict"), mentions("Not run"));
    click("firstWrong");
    CHECK_THAT(text("narration"), mentions("never comes"));
}

TEST_CASE_METHOD(Driver, "every example opens, and only the gallery's are bad", "[views]")
{
    Index opened = 0;
    for (QAction* action : find<QToolButton>("examples").menu()->actions()) {
        if (action->isSeparator())
            continue;
        action->trigger();
        settle();
        const Path& path = builtInPaths()[size_t(opened++)];
        CHECK(frame().run->path == path.name);
        CHECK(frame().run->isGood() != path.isFaulty());
    }
    CHECK(opened == std::ssize(builtInPaths()));
}

TEST_CASE_METHOD(Driver, "the settings change the variant and the bank model", "[views]")
{
    click("settings");
    find<QComboBox>("bankCount").setCurrentText("64");
    type(find<QLineEdit>("WRITE_OUT"), "swizzled");
    CHECK(frame().run->program->info().variant.at("WRITE_OUT") == "swizzled");
    CHECK(frame().run->inspection.findings.empty());
    CHECK(find<Heatmap>("banks").grid().columns == 64);

    choose("path", "convgemm");
    CHECK(frame().run->defines.empty());
    CHECK(frame().run->checks.banks.banks == 64);
}

TEST_CASE_METHOD(Driver, "the table sets the paths side by side, and opens one", "[views]")
{
    typeProblem("mb1ic3ih8oc4kh3");
    pick("compare");
    auto& table = find<QTableWidget>("comparison");
    REQUIRE(table.rowCount() == 10);
    CHECK(table.item(1, 1)->text() == "match");
    CHECK_THAT(text("comparisonStatus"), mentions("local cannot run this"));
    click(*table.viewport(), table.visualItemRect(table.item(1, 0)).center());
    QTest::keyClick(&table, Qt::Key_Return);
    settle();
    CHECK(frame().run->path == "im2col");
}

TEST_CASE_METHOD(Driver, "bad input shows its message as text, and keeps what was open", "[views]")
{
    const Run* const open = frame().run.get();
    typeProblem("mb1ic3ih8oc2kh3sh0");
    CHECK(find<QLabel>("messageText").isVisible());
    CHECK_THAT(text("messageText"), mentions("stride along the height is 0"));
    typeProblem("<b>missing</b>");
    CHECK_THAT(text("messageText"), mentions("<b>missing</b>"));
    CHECK(find<QLabel>("messageText").textFormat() == Qt::PlainText);
    choose("path", "depthwise");
    CHECK_THAT(text("messageText"), mentions("depthwise cannot run this"));
    CHECK(find<QComboBox>("path").currentText() == "lds");
    CHECK(frame().run.get() == open);

    // A new problem that the path declines gets another path, and the banner says why.
    typeProblem("g8mb1ic8ih9oc8kh3");
    CHECK_FALSE(find<QLabel>("messageText").isVisible());
    CHECK(find<QComboBox>("path").currentText() == "depthwise");
    CHECK(find<QComboBox>("data").currentText() == "random");
    CHECK_THAT(text("verdictDetail"), mentions("lds cannot run this"));
}

TEST_CASE_METHOD(Driver, "the data and the device can be changed under one problem", "[views]")
{
    const std::vector<double> filters = valuesOf(frame().run->data.weights);
    choose("data", "ones");
    CHECK(frame().run->data.input.at(77) == 1);
    CHECK(valuesOf(frame().run->data.weights) == filters);
    choose("data", "cat.png");
    CHECK(frame().run->data.picture == "example:cat.png");
    choose("device", "interpreter");
    CHECK(frame().run->ranOn == "the interpreter");
    CHECK(frame().run->isGood());
}

TEST_CASE_METHOD(Driver, "a dropped model runs on the picture, and a dump shows without steps",
                 "[views]")
{
    const Folder folder;
    drop(folder.write("model.onnx", smallModel(false)));
    CHECK(frame().problem().outputShape() == Shape{1, 4, 6, 5});
    CHECK(frame().run->data.picture == "example:cat.png");

    drop(folder.write("case.json",
                      R"({"input": [[[1, 2, 3]]], "weights": [[[2]]], "actual": [[[2, 4, 7]]]})"));
    CHECK_THAT(text("verdict"), mentions("1 of 3 outputs is wrong"));
    CHECK_THAT(text("termsSummary"), mentions("no steps"));
    CHECK_FALSE(find<QAbstractButton>("forward").isEnabled());
    click("firstWrong");
    CHECK(frame().selection.element == 2);
    choose("path", "direct");
    CHECK(frame().run->isGood());
    choose("path", "actual");
    CHECK_FALSE(frame().run->isGood());
}

TEST_CASE_METHOD(Driver, "a dump's cause is stated, replayed and traced to its terms", "[views]")
{
    const Folder folder;
    const Case flipped = caseOf("mb1ic2ih8oc2kh3", {{"mode", "convolution"}}, Fill::Random, true);
    const std::string actual =
        folder.save("y.npy", computeReference(flipped).expected.rowMajor(DType::F32));
    window.start({"mb1ic2ih8oc2kh3", {{"actual", actual}}}, {});
    settle();
    CHECK_THAT(text("verdictDetail"), mentions("flipped") && mentions("reproduces all 72"));
    CHECK(find<QAbstractButton>("firstWrong").text() == "Go to first wrong output");
    click("firstWrong");
    CHECK_THAT(text("termsSummary"), mentions("16 missing and 16 extra") && mentions("cause"));

    const auto picture = [this] { return find<ChannelGrid>().grab().toImage(); };
    const QImage shownFirst = picture();
    press(Qt::Key_V);
    CHECK(picture() != shownFirst);
    press(Qt::Key_V);
    CHECK(picture() == shownFirst);
}

} // namespace convscope

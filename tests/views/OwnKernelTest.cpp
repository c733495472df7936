#include "views/Driver.h"

#include "views/panels/MemoryView.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QInputDialog>
#include <QPlainTextEdit>
#include <QTableView>

#include <QDoubleSpinBox>
#include <csignal>
#include <fstream>

namespace convscope {
namespace {

class OwnKernelDriver : public RowDriver {
public:
    /// Renames a new file over the old, as many editors do, and waits for the rerun.
    void save(const std::string& name, std::string_view contents)
    {
        awaitRerun([&] { folder.write(name, contents); });
    }

    void awaitRerun(const std::function<void()>& edit)
    {
        bool began = false;
        const QObject scope;
        QObject::connect(&window.controller(), &Controller::loadingChanged, &scope,
                         [&] { began = true; });
        edit();
        waitUntil([&] { return began; });
        settle();
    }

    std::string well(const QString& name)
    {
        return find<QPlainTextEdit>(name).toPlainText().toStdString();
    }

    void plantFault()
    {
        click("settings");
        type(find<QLineEdit>("SHORT"), "1");
        CHECK_THAT(text("verdict"), mentions("Mismatch: 2 of 40"));
    }
};

} // namespace

TEST_CASE_METHOD(OwnKernelDriver, "a saved shader reruns, and keeps its place and breakpoints",
                 "[views]")
{
    press(Qt::Key_F9);
    const Selection selection = frame().selection;
    const std::string moved = edited(RowSource, "void main", "// A remark.\nvoid main");
    save("row.comp", edited(moved, "sum += tile", "sum -= tile"));
    CHECK_THAT(text("verdict"), mentions("Mismatch"));
    CHECK((frame().selection == selection));
    CHECK(frame().stops.breakpoints.at(0).line() == RowMultiplyLine + 1);

    const Run* const lastGood = frame().run.get();
    save("row.comp", edited(moved, "float sum", "flot sum"));
    CHECK_THAT(text("messageText"), mentions("row.comp:12") && mentions("flot"));
    CHECK_THAT(text("verdict"), mentions("Stale"));
    CHECK(frame().run.get() == lastGood);

    awaitRerun([this] { std::ofstream(folder / "row.comp") << RowSource; });
    CHECK_THAT(text("verdict"), mentions("✓ Match"));
    CHECK_FALSE(find<QLabel>("messageText").isVisible());
    CHECK(frame().stops.breakpoints.at(0).line() == RowMultiplyLine);

    save("row.json", edited(RowLaunch, "\"SHORT\": 0", "\"SHORT\": 1"));
    CHECK_THAT(text("verdict"), mentions("Mismatch: 2 of 40"));
}

TEST_CASE_METHOD(OwnKernelDriver, "an include is watched, even before it exists, and stepped into",
                 "[views]")
{
    const std::string calling = edited(RowSource, "] = sum;", "] = finish(sum);");
    save("row.comp", edited(calling, "void main", "#include \"finish.h\"\nvoid main"));
    CHECK_THAT(text("messageText"), mentions("finish.h"));
    save("finish.h", "float finish(float sum) {\n    return 2 * sum;\n}\n");
    CHECK_THAT(text("verdict"), mentions("✕ Mismatch"));
    clickCell("error", {0, 0});
    press(Qt::Key_Left);
    CHECK(find<QComboBox>("file").currentText() == "finish.h ▾");
    CHECK_THAT(well("source"), mentions("return 2 * sum"));
    save("finish.h", "float finish(float sum) { return sum; }\n");
    CHECK(frame().run->isGood());
}

TEST_CASE("a shader that does not compile at the start opens once it is mended", "[views]")
{
    const Folder folder;
    Driver driver(std::nullopt);
    driver.start({RowProblem}, {.shader = writeRowShader(folder, "#version 450\nnonsense")});
    CHECK_THAT(driver.text("messageText"), mentions("row.comp:2"));
    folder.write("row.comp", RowSource);
    Driver::waitUntil([&] { return driver.window.controller().frame() != nullptr; });
    CHECK(driver.frame().run->isGood());
    CHECK(driver.frame().problem().width().input == 20);
}

TEST_CASE_METHOD(OwnKernelDriver, "a hung device is a message, and a shader with no steps says why",
                 "[views]")
{
    const Run* const lastGood = frame().run.get();
    const int server = validatedDevices().serverProcess();
    REQUIRE(server > 0);
    kill(server, SIGSTOP);
    click("settings");
    type(*find<QDoubleSpinBox>("timeLimit").findChild<QLineEdit*>(), "0.05");
    CHECK_THAT(text("messageText"), mentions("0.05 s"));
    CHECK(frame().run.get() == lastGood);

    press(Qt::Key_F9);
    const std::string extended =
        edited(RowSource, "layout", "#extension GL_ARB_shader_clock : require\nlayout");
    save("row.comp", edited(extended, "sum = 0", "sum = clock2x32ARB().y == 0xffffffffu ? 1 : 0"));
    CHECK(frame().run->isGood());
    CHECK_THAT(find<QPlainTextEdit>("source").placeholderText().toStdString(),
               mentions("no steps") && mentions("OpReadClock"));
    save("row.comp", RowSource);
    CHECK(frame().stops.breakpoints.at(0).line() == RowMultiplyLine);
}

TEST_CASE_METHOD(OwnKernelDriver, "a dropped shader runs once it compiles, and stays a choice",
                 "[views]")
{
    choose("path", "direct");
    typeProblem("mb1ic3ih2iw9oc2kh1kw3");
    REQUIRE(frame().problem().hasBias);
    folder.write("row.comp", edited(RowSource, "float sum", "flot sum"));
    drop(folder / "row.comp");
    CHECK_THAT(text("messageText"), mentions("flot"));
    CHECK_THAT(text("verdict"), !mentions("Stale"));
    CHECK(find<QComboBox>("path").currentText() == "direct");

    save("row.comp", RowSource);
    CHECK(find<QComboBox>("path").currentText() == "row.json");
    CHECK(frame().run->isGood());
    CHECK(frame().problem().channels == 3);
    CHECK_THAT(text("verdictDetail"), mentions("bias is left out"));

    // No built-in path passes for the user's shader on a problem that it refuses.
    typeProblem("mb1ic1ih5oc1kh3");
    CHECK_THAT(text("messageText"), mentions("along the rows"));
    typeProblem(RowProblem);
    plantFault();
    choose("path", "direct");
    choose("path", "row.json");
    CHECK(frame().run->defines.at("SHORT") == "1");
}

TEST_CASE_METHOD(OwnKernelDriver, "a shader's launch file is drafted, and saved only when asked",
                 "[views]")
{
    const std::string shader = folder.write("new.comp", edited(RowSource, "SHORT", "0"));
    drop(shader);
    CHECK_THAT(well("launchText"), mentions("new.comp") && mentions("\"weights\""));
    CHECK_THAT(well("launchGaps"), mentions("taps"));
    click("cancelLaunch");
    CHECK_FALSE(std::filesystem::exists(folder / "new.json"));
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);

    drop(shader);
    const std::string launch = edited(RowLaunch, "row.comp", "new.comp");
    find<QPlainTextEdit>("launchText").setPlainText(QString::fromStdString(launch));
    folder.write("new.json", "made meanwhile");
    click("saveLaunch");
    CHECK(contentsOf(folder / "new.json") == "made meanwhile");
    std::filesystem::remove(folder / "new.json");
    click("saveLaunch");
    CHECK(contentsOf(folder / "new.json") == launch);
    CHECK(frame().run->path == "new.json");
    CHECK(frame().run->isGood());
}

TEST_CASE_METHOD(OwnKernelDriver, "a program runs when it is typed, and never from a trace",
                 "[views]")
{
    const std::string output = folder.save("y.npy", frame().run->judgement.actual);
    const auto typeProgram = [this](const std::string& command) {
        choose("path", "your program…");
        type(*find<QInputDialog>().findChild<QLineEdit*>(), command);
    };
    typeProgram("false {output}");
    CHECK_THAT(text("messageText"), mentions("false"));
    CHECK(find<QComboBox>("path").currentText() == "row.json");
    typeProgram("cp " + output + " {output}");
    CHECK(frame().run->ranOn == "cp");
    CHECK(frame().run->isGood());
    CHECK_FALSE(find<QAbstractButton>("nextStop").isEnabled());

    saveTrace(folder / "run.convtrace", *frame().run, frame().selection);
    std::filesystem::remove(output);
    drop(folder / "run.convtrace");
    CHECK_FALSE(find<QLabel>("messageText").isVisible());
    CHECK(window.controller().path().command.empty());
}

TEST_CASE_METHOD(OwnKernelDriver, "a sweep maps the failures, and a click opens one", "[views]")
{
    plantFault();
    pick("sweep");
    auto& map = find<QTableView>("sweepMap");
    std::optional<QAbstractItemModelTester> tester(
        std::in_place, map.model(), QAbstractItemModelTester::FailureReportingMode::Fatal);
    choose("sweepKey 1", "SHORT: a define ▾");
    type(find<QLineEdit>("sweepValues 0"), "9..3");
    CHECK_THAT(well("sweepSummary"), mentions("a range goes up"));
    type(find<QLineEdit>("sweepValues 0"), "11..22");
    std::string marks;
    for (int column = 0; column < map.model()->columnCount(); ++column)
        marks += map.model()->index(0, column).data().toString().toStdString();
    CHECK(marks == "......XXXXXX");
    CHECK_THAT(well("sweepSummary"), mentions("6 of 12 points fail") && mentions("It fails when"));

    click(*map.viewport(), map.visualRect(map.model()->index(0, 6)).center());
    CHECK(frame().problem().width().input == 17);
    CHECK(frame().selection.element == 15);

    tester.reset(); // it would go over the whole map for each point
    find<QLineEdit>("sweepValues 0").setText("1..9000");
    QTest::mouseClick(&find<QAbstractButton>("runSweep"), Qt::LeftButton);
    waitUntil([&] { return map.model()->index(0, 1).data().isValid(); });
    CHECK_FALSE(map.model()->index(0, 8999).data().isValid());
    click("cancelTask");
    CHECK_THAT(well("sweepSummary"), mentions("cancelled"));
}

TEST_CASE_METHOD(OwnKernelDriver, "a shrink opens its smallest failure and its passing neighbour",
                 "[views]")
{
    plantFault();
    click("shrink");
    click("copyCommand");
    CHECK_THAT(well("shrunk"),
               mentions(QApplication::clipboard()->text().toStdString()) && mentions("SHORT=1"));
    click("openSmallest");
    CHECK_FALSE(frame().run->isGood());
    CHECK(frame().run->judgement.actual.size() < 20);
    click("openPassing");
    CHECK(frame().run->isGood());
    CHECK(frame().run->defines.at("SHORT") == "1");
}

TEST_CASE_METHOD(OwnKernelDriver, "the device's LDS is read only when asked, and shown beside",
                 "[views]")
{
    CHECK_FALSE(find<QAbstractButton>("readDeviceLds").isVisible());
    press(Qt::Key_B);
    CHECK_FALSE(window.findChild<Heatmap*>("memory 1"));
    click("readDeviceLds");
    CHECK_THAT(text("deviceLds"), mentions("18"));
    CHECK(find<Heatmap>("memory 1").isVisible());
    for (const Index column : {0, 5, 17, 25})
        CHECK(find<Heatmap>("memory 1").grid().cell({0, column}).color
              == find<Heatmap>("memory 0").grid().cell({0, column}).color);
    press(Qt::Key_Right);
    CHECK_FALSE(find<Heatmap>("memory 1").isVisible());

    choose("device", "interpreter");
    press(Qt::Key_B);
    CHECK_FALSE(find<QAbstractButton>("readDeviceLds").isVisible());
}

TEST_CASE_METHOD(OwnKernelDriver, "a cell of the device's LDS that differs is crossed", "[views]")
{
    press(Qt::Key_B);
    DeviceLds lds = readDeviceLds(*frame().run, position(), {}, validatedDevices());
    lds.memories[0].cells[4] = {.device = 7, .written = true, .differs = true};
    find<MemoryView>().showDeviceLds(std::make_shared<const DeviceLds>(lds));
    auto& onDevice = find<Heatmap>("memory 1");
    CHECK(onDevice.grid().cell({0, 4}).mark == Mark::Crossed);
    CHECK(onDevice.grid().cell({0, 5}).mark == Mark::None);
    Q_EMIT onDevice.hovered(GridPoint{0, 4});
    CHECK_THAT(text("cellDetail"), mentions("but the device has 7"));
}

} // namespace convscope

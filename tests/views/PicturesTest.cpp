#include "support/Cases.h"
#include "views/Driver.h"
#include "views/drawing/Legend.h"
#include "views/panels/ChannelsView.h"
#include "views/panels/CodePane.h"
#include "views/panels/ErrorView.h"
#include "views/panels/SheetMap.h"

#include <QMenu>
#include <QTableView>

namespace convscope {
namespace {

class PicturesDriver : public Driver {
public:
    using Driver::Driver;

    /// Opens a right output in which some elements have been replaced.
    void openSpoiled(const std::string& descriptor, const std::map<Index, double>& values,
                     Index unwritten = -1)
    {
        Tensor actual = computeReference(caseOf(descriptor, {}, Fill::Random, true))
                            .expected.rowMajor(DType::F32);
        for (const auto& [element, value] : values)
            actual.set(element, value);
        if (unwritten >= 0)
            actual.data<std::uint32_t>()[unwritten] = ~0U;
        start({descriptor, {{"actual", folder.save("y.npy", actual)}}}, {.diagnoses = false});
    }

    void hover(QWidget& widget, const QPointF& point)
    {
        QTest::mouseMove(window.windowHandle(), widget.mapTo(&window, point.toPoint()));
        QApplication::processEvents();
        settle();
    }

    void hoverCell(const QString& name, const GridPoint& cell)
    {
        hover(find<Heatmap>(name), find<Heatmap>(name).cellRect(cell).center());
    }

    QStringList keysOfErrors()
    {
        QStringList labels;
        for (QWidget* child : find<ErrorView>().findChildren<QWidget*>()) {
            if (const auto* const legend = dynamic_cast<Legend*>(child))
                std::ranges::transform(legend->keys(), std::back_inserter(labels),
                                       &Legend::Key::label);
        }
        return labels;
    }

    static Index pixelsOf(QRgb color, QWidget& widget, const QPointF& around)
    {
        const QImage image =
            widget.grab({around.toPoint() - QPoint(9, 9), QSize(19, 19)}).toImage();
        Index count = 0;
        for (int i = 0; i < image.width() * image.height(); ++i)
            count += image.pixel(i % image.width(), i / image.width()) == color ? 1 : 0;
        return count;
    }

    Folder folder;
};

} // namespace

TEST_CASE_METHOD(PicturesDriver, "pointing lights the same data in every view, and moves nothing",
                 "[views]")
{
    const Selection before = frame().selection;
    const auto lit = [this](const char* name) { return find<Heatmap>(name).lit(); };
    const auto litRows = [this](const char* name) {
        const QAbstractItemModel& model = *find<QTableView>(name).model();
        int rows = 0;
        for (int row = 0; row < model.rowCount(); ++row)
            rows += model.index(row, 0).data(Qt::BackgroundRole).isValid() ? 1 : 0;
        return rows;
    };
    const QImage unlit = find<ChannelGrid>().grab().toImage();
    hoverCell("error", {28, 28});
    CHECK_THAT(text("readout"), mentions("y[0,0,28,28] is right"));
    CHECK(lit("input").size() == 9);
    CHECK(lit("weights").size() == 27);
    CHECK(lit("mask").size() == 9);
    // A column of each slab, with the zeros that fill it beyond the three channels.
    CHECK(lit("memory 0").size() == 16);
    CHECK(lit("memory 1").size() == 16);
    CHECK(litRows("terms") == 27);
    CHECK(find<CodePane>().litLines().size() > 3);
    CHECK(find<ChannelGrid>().grab().toImage() != unlit);

    const GridPoint cell = lit("memory 0").front();
    hoverCell("memory 0", cell);
    CHECK((lit("error") == std::vector<GridPoint>{{28, 28}}));
    CHECK(lit("input").size() == 1);
    CHECK(litRows("terms") == 1);
    hoverCell("input", {29, 29});
    CHECK(lit("error").size() == 9);
    hoverCell("weights", {1, 1});
    CHECK(lit("error").size() == 32);
    hoverCell("mask", {0, 3});
    CHECK(lit("weights").size() == 1);
    auto& terms = find<QTableView>("terms");
    hover(*terms.viewport(), terms.visualRect(terms.model()->index(0, 1)).center());
    CHECK((lit("input") == std::vector<GridPoint>{{28, 28}}));
    auto& code = find<CodePane>();
    hover(*code.viewport(), code.lineRect(frame().step.line.number).center());
    CHECK(code.litLines() == std::vector{frame().step.line.number});
    CHECK_FALSE(lit("input").empty());

    showTab("Threads");
    auto& lanes = find<QTableView>("lanes");
    hover(*lanes.viewport(), lanes.visualRect(lanes.model()->index(before.lane, 0)).center());
    CHECK(lit("error").size() == 4);
    hoverCell("error", {28, 28});
    CHECK(litRows("lanes") > 0);

    hover(window, {2, window.height() - 2.0});
    CHECK(lit("input").empty());
    CHECK_FALSE(find<QLabel>("readout").isVisible());
    CHECK((frame().selection == before));
}

TEST_CASE_METHOD(PicturesDriver, "a heatmap works from the keyboard, and exports itself", "[views]")
{
    auto& errors = find<Heatmap>("error");
    const Position start = position();
    errors.setFocus(Qt::TabFocusReason);
    press(Qt::Key_Right);
    press(Qt::Key_Up);
    CHECK(position() == start);
    CHECK_THAT(text("readout"), mentions("y[0,0,27,29]"));
    CHECK_THAT(errors.accessibleDescription().toStdString(), mentions("y[0,0,27,29]"));
    CHECK(find<Heatmap>("input").lit().size() == 9);
    press(Qt::Key_Return);
    CHECK(frame().selection.element == 27 * 56 + 29);

    const double width = errors.cellRect({}).width();
    for (const Qt::Key key : {Qt::Key_Plus, Qt::Key_Plus, Qt::Key_Plus, Qt::Key_Minus})
        press(key);
    CHECK(errors.cellRect({}).width() == Approx(4 * width));
    for (int i = 0; i < 20; ++i)
        press(Qt::Key_Down, Qt::ShiftModifier);
    CHECK(errors.rect().contains(errors.cellRect({55, 29}).center().toPoint()));
    press(Qt::Key_0);
    CHECK(errors.cellRect({}).width() == width);

    QTest::keyClick(&errors, Qt::Key_Menu);
    auto* const menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    REQUIRE(menu);
    CHECK(menu->actions().first()->text() == "Watch y[0,0,55,29]");
    click(*menu, menu->actionGeometry(menu->actions().last()).center());
    type(find<QLineEdit>("fileNameEdit"), folder / "errors");
    waitUntil([this] { return std::filesystem::exists(folder / "errors.png"); });
    const QImage saved(QString::fromStdString(folder / "errors.png"));
    CHECK(saved.width() > 1000);
    CHECK(saved == errors.exported().convertToFormat(saved.format()));

    press(Qt::Key_Escape);
    const Position stored = position();
    press(Qt::Key_Left);
    CHECK(position().step == stored.step - 1);
}

TEST_CASE("one wrong output shows in a large plane, and among many planes", "[views]")
{
    PicturesDriver driver(std::nullopt);
    const QRgb ring = theme::colors().wrong;
    SECTION("a plane that is drawn off the UI thread")
    {
        driver.openSpoiled("mb1ic1ih900oc1kh1", {{123 * 900 + 777, 50}});
        for (const char* name : {"error", "output"}) {
            auto& map = driver.find<SheetMap>(name);
            CHECK(driver.pixelsOf(ring, map, map.cellRect({123, 777}).center()) > 8);
        }
        driver.clickCell("error", {123, 777});
        CHECK(driver.frame().selection.element == 123 * 900 + 777);
    }
    SECTION("an image and a channel that are out of sight")
    {
        const Index wrong = (9 * 64 + 41) * 64 + 13;
        driver.openSpoiled("mb16ic1ih8oc64kh1", {{wrong, 50}});
        auto& overview = driver.find<Heatmap>("overview");
        CHECK(driver.pixelsOf(ring, overview, overview.cellRect({9, 41}).center()) > 8);
        auto& grid = driver.find<ChannelGrid>();
        const QRectF first = grid.pictureRect(0);
        driver.press(Qt::Key_S);
        CHECK(grid.pictureRect(41) == first);
        driver.hoverCell("overview", {9, 41});
        CHECK_THAT(driver.text("readout"), mentions("y[9,41,:,:] has wrong"));
        driver.clickCell("overview", {9, 41});
        CHECK(driver.frame().selection.element == wrong);
        driver.click("sortChannels");
        CHECK(grid.pictureRect(40).left() < grid.pictureRect(41).left());
    }
}

TEST_CASE("NaN, infinity and unwritten outputs each have a mark and a key", "[views]")
{
    PicturesDriver driver(std::nullopt);
    driver.openSpoiled("mb1ic1ih4oc2kh1", {{0, NAN}, {1, HUGE_VAL}, {16, 9}}, 2);
    const Grid& grid = driver.find<Heatmap>("error").grid();
    CHECK(grid.cell({0, 0}) == theme::cellOf(Special::NaN));
    CHECK(grid.cell({0, 1}) == theme::cellOf(Special::Infinity));
    CHECK(grid.cell({0, 2}) == theme::cellOf(Special::Unwritten));
    CHECK(driver.keysOfErrors() == QStringList{"unwritten", "infinity", "NaN", "wrong"});
    auto& channels = driver.find<ChannelGrid>();
    driver.click(*channels.viewport(), channels.pictureRect(1).center());
    CHECK(driver.keysOfErrors() == QStringList{"wrong"});
}

TEST_CASE("holding X shows the reference in the same scale, also of an enlarged channel", "[views]")
{
    PicturesDriver driver(std::nullopt);
    driver.openSpoiled("mb1ic1ih6oc2kh1", {{7, 50}});
    auto& grid = driver.find<ChannelGrid>();
    QTest::mouseDClick(grid.viewport(), Qt::LeftButton, {}, grid.pictureRect(0).center().toPoint());
    driver.settle();
    REQUIRE(driver.find<Heatmap>("output").isVisible());
    const auto looks = [&] {
        const Grid& cells = driver.find<Heatmap>("output").grid();
        return std::pair(cells.cell({1, 1}).color, cells.cell({4, 4}).color);
    };
    const auto actual = looks();
    QTest::keyPress(driver.window.windowHandle(), Qt::Key_X);
    driver.settle();
    CHECK(looks().first != actual.first);
    CHECK(looks().second == actual.second);
    QTest::keyRelease(driver.window.windowHandle(), Qt::Key_X);
    driver.settle();
    CHECK(looks() == actual);
    driver.click("allChannels");
    CHECK(grid.isVisible());
}

TEST_CASE("a packed word of LDS is read as its values", "[views]")
{
    PicturesDriver driver(std::nullopt);
    std::string source = edited(RowSource, "shared float", "shared uint");
    source = edited(source, "tile[t] = column", "tile[t] = packHalf2x16(vec2(column");
    source = edited(source, "column] : 0;", "column] : 0, x[0]));");
    source = edited(source, "tile[t + s] *", "unpackHalf2x16(tile[t + s]).x *");
    driver.start({RowProblem}, {.shader = writeRowShader(driver.folder, source)});
    driver.press(Qt::Key_Home);
    driver.press(Qt::Key_B);
    driver.hoverCell("memory 0", {0, 5});
    const auto half = [&](Index element) {
        return valueText(roundedTo(DType::F16, driver.frame().run->data.input.at(element)));
    };
    CHECK_THAT(driver.text("readout"), mentions("tile[5] = (" + half(4) + ", " + half(0) + ')'));
    CHECK(driver.find<Heatmap>("error").lit().size() == 3);
}

TEST_CASE("a 1-D problem is plotted, with its one wrong sample crossed", "[views]")
{
    PicturesDriver driver(std::nullopt);
    driver.openSpoiled("mb1ic1iw5000oc1kw3pw1", {{3210, 50}});
    for (const char* name : {"input", "output", "error"})
        CHECK_FALSE(driver.find<SheetMap>(name).picture()->lines.empty());
    auto& output = driver.find<SheetMap>("output");
    const QRectF sample = output.cellRect({0, 3210});
    CHECK(driver.pixelsOf(theme::colors().wrong, output, sample.topLeft() + QPointF(0, 7)) > 4);

    QWheelEvent wheel(sample.center(), {}, {}, {0, 120 * 16}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&output, &wheel);
    driver.hoverCell("output", {0, 3210});
    CHECK((driver.find<Heatmap>("input").lit()
           == std::vector<GridPoint>{{0, 3210}, {0, 3211}, {0, 3212}}));
    driver.clickCell("output", {0, 3210});
    CHECK(driver.frame().selection.element == 3210);
}

} // namespace convscope

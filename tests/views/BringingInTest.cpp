#include "io/Zip.h"
#include "support/Cases.h"
#include "support/Models.h"
#include "views/Driver.h"

#include <QClipboard>
#include <QInputDialog>
#include <QPlainTextEdit>
#include <QSpinBox>
#include <QTableWidget>

namespace convscope {
namespace {

class BringingDriver : public Driver {
public:
    void paste(const QString& text)
    {
        QApplication::clipboard()->setText(text);
        press(Qt::Key_V, Qt::ControlModifier);
    }

    void setNumber(const QString& name, const std::string& number)
    {
        auto& box = find<QSpinBox>("edit " + name);
        box.selectAll();
        QTest::keyClicks(&box, QString::fromStdString(number));
    }

    void typeValue(int row, int column, const QString& number)
    {
        auto& table = find<QTableView>("editedValues");
        const QModelIndex cell = table.model()->index(row, column);
        click(*table.viewport(), table.visualRect(cell).center());
        QTest::keyClick(&table, Qt::Key_F2);
        REQUIRE(table.indexWidget(cell));
        QTest::keyClicks(table.indexWidget(cell), number);
        QTest::keyClick(table.indexWidget(cell), Qt::Key_Return);
        QApplication::processEvents();
    }

    std::string layerCell(int row, int column)
    {
        return find<QTableWidget>("layerList").item(row, column)->text().toStdString();
    }

    const Case& shownCase() { return frame().run->data; }

    Folder folder;
};

using Numbers = std::vector<double>;

} // namespace

TEST_CASE_METHOD(BringingDriver, "pasted lines open, and a module asks for its input", "[views]")
{
    paste("$ MIOpenDriver convfp16 -n 2 -c 4 -H 6 -W 6 \\\r\n -k 5 -y 3 -x 3 -F 1\r\n");
    CHECK(frame().problem().outputShape() == Shape{2, 5, 4, 4});
    CHECK(frame().problem().types.input == DType::F16);

    find<QLineEdit>("descriptor").setFocus();
    paste("benchdnn --conv \\\n mb1ic2ih5oc3kh3");
    CHECK(frame().problem().outputShape() == Shape{1, 3, 3, 3});

    typeProblem("Conv2d(2, 6, kernel_size=(3, 3), stride=(2, 2))");
    CHECK(find<QInputDialog>().textValue() == "1x2x32x32");
    type(*find<QInputDialog>().findChild<QLineEdit*>(), "1, 2, 9, 7");
    CHECK(frame().problem().outputShape() == Shape{1, 6, 4, 3});

    drop(folder.write("line.txt", "benchdnn --conv mb1ic1ih2oc1kh1\n"));
    CHECK(frame().problem().outputShape() == Shape{1, 1, 2, 2});
    paste("no convolution here");
    CHECK_THAT(text("messageText"), mentions("it is not a descriptor"));
}

TEST_CASE_METHOD(BringingDriver, "a matrix or a tensor's file replaces the input", "[views]")
{
    typeProblem("mb1ic1ih2oc1kh1");
    paste("tensor([[1., 2.],\n        [3., 4.]])");
    CHECK(valuesOf(shownCase().input) == Numbers{1, 2, 3, 4});
    drop(folder.write("x.txt", "5 6\n7 8\n"));
    CHECK(valuesOf(shownCase().input) == Numbers{5, 6, 7, 8});

    const std::string array = contentsOf(folder.save("x.npy", shownCase().input));
    drop(folder.write("x.csv", "0,1\n1,0\n"));
    CHECK(valuesOf(shownCase().input) == Numbers{0, 1, 1, 0});
    writeZip(folder / "x.npz", {{"arr_0.npy", {array}}});
    drop(folder / "x.npz");
    CHECK(valuesOf(shownCase().input) == Numbers{5, 6, 7, 8});
    writeZip(folder / "case.npz", {{"input.npy", {array}}, {"weights.npy", {array}}});
    drop(folder / "case.npz");
    CHECK(valuesOf(frame().run->judgement.actual) == Numbers{174});
}

TEST_CASE_METHOD(BringingDriver, "a model's layers are listed, searched and opened", "[views]")
{
    folder.write("weights.bin", std::string(48, '\0'));
    drop(folder.write("model.onnx", smallModel(true)));
    CHECK(layerCell(0, 4) == "1x4x6x5");
    CHECK(layerCell(1, 5) == "generated");
    type(find<QLineEdit>("layerSearch"), "SECOND");
    CHECK(find<QTableWidget>("layerList").isRowHidden(0));
    CHECK(frame().problem().outputShape() == Shape{1, 2, 6, 5});
    CHECK_THAT(text("verdictDetail"), mentions("its input is generated"));
    CHECK_FALSE(find<QTableWidget>("layerList").isVisible());

    click("layers");
    click("checkAll");
    CHECK(text("layersStatus") == "All 2 layers match.");
}

TEST_CASE_METHOD(BringingDriver, "checking all captures selects the first bad one", "[views]")
{
    for (const auto& [name, last] : {std::pair{"000-good", 6}, {"001-bad", 7}, {"002-bad", 8}}) {
        std::filesystem::create_directories(folder / "run/" + name);
        folder.write(
            fmt::format("run/{}/case.json", name),
            fmt::format(
                R"({{"input": [[[1, 2, 3]]], "weights": [[[2]]], "actual": [[[2, 4, {}]]]}})",
                last));
    }
    press(Qt::Key_O, Qt::ControlModifier | Qt::ShiftModifier);
    type(find<QLineEdit>("fileNameEdit"), folder / "run");
    click("checkAll");
    CHECK_THAT(text("layersStatus"), mentions("2 of 3 layers do not match. The first is 001-bad"));
    CHECK(layerCell(0, 7) == "match");
    CHECK_THAT(layerCell(2, 7), mentions("mismatch"));
    CHECK(find<QTableWidget>("layerList").currentRow() == 1);
    click("openLayer");
    CHECK(valuesOf(frame().run->judgement.actual) == Numbers{2, 4, 7});

    drop(folder / "run/000-good");
    CHECK(frame().run->isGood());
    CHECK(window.minimumSizeHint().width() <= 1366);
}

TEST_CASE_METHOD(BringingDriver, "the editor shows the output or the refusal, and keeps what fits",
                 "[views]")
{
    const Numbers filters = valuesOf(shownCase().weights);
    click("edit");
    CHECK(text("editedShape") == "Output: y 1x12x56x56");
    setNumber("groups", "2");
    CHECK_THAT(text("editRefusal"), mentions("must divide"));
    CHECK_FALSE(find<QAbstractButton>("applyEdit").isEnabled());
    setNumber("groups", "1");
    setNumber("height size", "20");
    setNumber("width stride", "2");
    CHECK(text("editedShape") == "Output: y 1x12x20x28");
    click("applyEdit");
    CHECK(frame().run->isGood());
    CHECK(valuesOf(shownCase().weights) == filters);
    CHECK(shownCase().picture == "example:cat.png");
    CHECK(shownCase().input.shape() == Shape{1, 3, 20, 56});
    click("copy benchdnn");
    CHECK(loadCase({QApplication::clipboard()->text().toStdString()}).problem.outputShape()
          == Shape{1, 12, 20, 28});

    setNumber("filters", "2");
    CHECK_THAT(text("editedOrigins"), mentions("w is generated"));
    choose("edit activation", "none ▾");
    choose("edit operation", "conv_backward_weights ▾");
    choose("edit rank", "1-D ▾");
    choose("edit type", "f16 ▾");
    CHECK(text("editedShape") == "Output: dw 2x3x3");
    click("applyEdit");
    CHECK(frame().problem().gradient == Gradient::Weights);
    CHECK(shownCase().input.type() == DType::F16);
    CHECK(frame().run->isGood());
}

TEST_CASE_METHOD(BringingDriver, "typed values run, and leave the open case as it was", "[views]")
{
    drop(folder.write("case.json",
                      R"({"input": [[[1, 2, 3]]], "weights": [[[2]]], "actual": [[[2, 4, 7]]]})"));
    click("edit");
    typeValue(0, 1, "1/2");
    typeValue(0, 2, "many");
    CHECK_THAT(text("editRefusal"), mentions("\"many\" was not taken"));
    CHECK(valuesOf(shownCase().input) == Numbers{1, 2, 3});
    click("values weights");
    typeValue(0, 0, "-4");
    choose("edit bias", "yes ▾");
    click("values bias");
    typeValue(0, 0, "10");
    click("applyEdit");
    CHECK(valuesOf(frame().run->judgement.actual) == Numbers{6, 8, -2});
    CHECK_FALSE(shownCase().actual);
    CHECK_THAT(text("verdictDetail"), mentions("own output is left out"));
}

} // namespace convscope

#include "debugger/reruns/Resizing.h"
#include "io/Trace.h"
#include "views/Driver.h"

#include <QCheckBox>
#include <QClipboard>
#include <QDialog>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QTreeWidget>

namespace convscope {
namespace {

/// On a failure with tensors of the user's own.
class SharingDriver : public Driver {
public:
    SharingDriver()
        : Driver(std::nullopt)
    {
        start({"example:cat"}, {"gallery/row-tile"});
    }

    void writeNotes(const QString& words)
    {
        window.docks().reveal("notes");
        auto& edit = find<QPlainTextEdit>("notesText");
        click(*edit.viewport(), {150, 30});
        QTest::keyClicks(&edit, words);
        window.setFocus();
    }

    void nameFile(const std::string& name) { type(find<QLineEdit>("fileNameEdit"), folder / name); }
    std::string well(const QString& name)
    {
        return find<QPlainTextEdit>(name).toPlainText().toStdString();
    }
    bool asks()
    {
        QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        return window.findChild<QAbstractButton*>("keepNotes") != nullptr;
    }
    void openExport() { press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier); }

    void chooseFormat(const QString& title)
    {
        auto& list = find<QListWidget>("formats");
        click(*list.viewport(),
              list.visualItemRect(list.findItems(title, Qt::MatchStartsWith).at(0)).center());
    }

    void exportTo(const std::string& name)
    {
        click("saveExport");
        nameFile(name);
    }

    Folder folder;
};

} // namespace

TEST_CASE_METHOD(SharingDriver, "notes and bookmarks go into a trace, and come back", "[views]")
{
    press(Qt::Key_Right);
    const Selection marked = frame().selection;
    press(Qt::Key_M);
    press(Qt::Key_B);
    press(Qt::Key_M);
    auto& list = find<QTreeWidget>("bookmarks");
    REQUIRE(list.topLevelItemCount() == 2);
    list.setFocus();
    press(Qt::Key_Delete);
    press(Qt::Key_F2);
    type(*list.findChild<QLineEdit*>(), "<b>the load</b>");
    writeNotes("My notes");
    press(Qt::Key_S, Qt::ControlModifier);
    nameFile("bug");

    typeProblem("mb1ic2ih5oc2kh1");
    CHECK_FALSE(asks());
    CHECK(well("notesText").empty());
    drop(folder / "bug.convtrace");
    CHECK(well("notesText") == "My notes");
    REQUIRE(list.topLevelItemCount() == 1);
    CHECK(list.topLevelItem(0)->text(0) == "<b>the load</b>");
    CHECK_THAT(well("machine"), mentions("The reporter's machine") && mentions("Driver: "));
    CHECK_FALSE((frame().selection == marked));
    click(*list.viewport(), list.visualItemRect(list.topLevelItem(0)).center());
    CHECK((frame().selection == marked));
}

TEST_CASE_METHOD(SharingDriver, "closing with unsaved notes asks, and waits for the save",
                 "[views]")
{
    writeNotes("unsaved");
    CHECK_FALSE(window.close());
    click("keepNotes");
    CHECK((window.isVisible() && !asks()));

    window.close();
    click("saveNotes");
    nameFile(std::string(300, 'x'));
    CHECK(window.isVisible());
    CHECK(well("notesText") == "unsaved");
    if (auto* const dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget()))
        dialog->reject();
    CHECK_FALSE(asks());

    window.close();
    click("saveNotes");
    nameFile("kept");
    CHECK_FALSE(window.isVisible());
    CHECK(readTrace(folder / "kept.convtrace").notebook.notes == "unsaved");
}

TEST_CASE_METHOD(SharingDriver, "opening something else with unsaved notes loses nothing",
                 "[views]")
{
    writeNotes("first");
    press(Qt::Key_M);
    typeProblem("mb1ic2ih5oc2kh1");
    REQUIRE(asks());
    SECTION("saved with the run that they were about")
    {
        click("saveNotes");
        nameFile("old");
        const Trace trace = readTrace(folder / "old.convtrace");
        CHECK(trace.data.problem.channels == 3);
        CHECK(trace.notebook.bookmarks.size() == 1);
        CHECK(well("notesText").empty());
    }
    SECTION("kept")
    {
        click("keepNotes");
        CHECK_THAT(well("notesText"), mentions("first\nIn gallery/row-tile on mb1ic3ih56"));
    }
    SECTION("discarded")
    {
        click("discardNotes");
        CHECK(well("notesText").empty());
    }
}

TEST_CASE_METHOD(SharingDriver, "export lists what leaves, and can make it less", "[views]")
{
    const auto lists = [this](const QString& meaning) {
        return !find<QTreeWidget>("exportParts").findItems(meaning, Qt::MatchStartsWith).isEmpty();
    };
    writeNotes("private");
    openExport();
    CHECK_THAT(text("exportHolds"), mentions("tensors and shader source"));
    CHECK((lists("Your input") && lists("The shader's SPIR-V")));

    click("generateData");
    CHECK_FALSE(lists("Your input"));
    click("shrinkFirst");
    click("withNotes");
    CHECK_THAT(text("exportNotice"), mentions("still fails: tile-row-crossing"));
    exportTo("small");
    const auto size = qint64(std::filesystem::file_size(folder / "small.convtrace"));
    CHECK(text("exportTotal")
              .starts_with(
                  QLocale().formattedDataSize(size, 1, QLocale::DataSizeSIFormat).toStdString()));
    const Run small = openTrace(folder / "small.convtrace").run;
    CHECK((isGenerated(small.data) && small.saved->notebook.isEmpty()));
    CHECK(small.judgement.actual.size() < 100);
    CHECK(small.verdict() == Verdict::Mismatch);

    chooseFormat("Markdown");
    exportTo("small");
    CHECK(contentsOf(folder / "small.md") == well("exportPreview"));
    CHECK_THAT(well("exportPreview"), mentions("small.convtrace") && !mentions("private"));
}

TEST_CASE_METHOD(SharingDriver, "generated data is not swapped in if the failure needs the user's",
                 "[views]")
{
    // It goes wrong only for a large input, which generated data never has.
    Tensor input = loadCase({RowProblem}).input;
    input.set(3, 1000);
    window.controller().open(
        {RowProblem, {{"input", folder.save("x.npy", input)}}},
        {.shader = writeRowShader(
             folder, edited(RowSource, "sum += tile[t + s]", "sum += min(tile[t + s], 100)"))});
    settle();
    REQUIRE_FALSE(frame().run->isGood());
    openExport();
    click("generateData");
    CHECK_FALSE(find<QCheckBox>("generateData").isChecked());
    CHECK_THAT(text("exportNotice"), mentions("Your own tensors stay"));
    CHECK_THAT(text("exportHolds"), mentions("your own tensors"));
}

TEST_CASE_METHOD(SharingDriver, "one key copies the Markdown", "[views]")
{
    writeNotes("seen twice");
    press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
    CHECK_THAT(QGuiApplication::clipboard()->text().toStdString(),
               mentions("tile-row-crossing") && mentions("seen twice"));
}

TEST_CASE_METHOD(SharingDriver, "a trace runs again here, and compares with another", "[views]")
{
    CHECK_FALSE(find<QAbstractButton>("runAgain").isEnabled());
    saveTrace(folder / "good.convtrace", runPath(frame().run->data, {"lds"}, validatedDevices()),
              {});
    saveTrace(folder / "bad.convtrace", *frame().run, {});
    drop(folder / "bad.convtrace");
    press(Qt::Key_R, Qt::ControlModifier);
    CHECK(text("diffHeadline") == "They agree");
    click("close");
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);

    press(Qt::Key_D, Qt::ControlModifier);
    nameFile("good.convtrace");
    CHECK(text("diffHeadline") == "They differ");
    click("goToDiff");
    const Selection there = frame().selection;
    CHECK_THAT(well("diffText"),
               mentions(fmt::format("{}, step {},", frame().unit->name, there.position.step))
                   && mentions(frame().narration));
    click("otherRun");
    CHECK(frame().run->path == "lds");
    CHECK((frame().selection == there));
}

} // namespace convscope

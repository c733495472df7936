#include "support/Cases.h"
#include "views/Driver.h"
#include "views/docks/Dock.h"
#include "views/drawing/Theme.h"
#include "views/panels/MaskView.h"

#include <QAccessible>
#include <QDialog>
#include <QTextBrowser>
#include <QTreeWidget>

namespace convscope {
namespace {

class ShellDriver : public Driver {
public:
    Dock& dock(const QString& name) { return find<Dock>(name + "Dock"); }

    void typeIntoPalette(const QString& words)
    {
        press(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
        QTest::keyClicks(&find<QLineEdit>("paletteQuery"), words);
    }

    void runFromPalette(const QString& words)
    {
        typeIntoPalette(words);
        QTest::keyClick(&find<QLineEdit>("paletteQuery"), Qt::Key_Return);
        waitUntil([this] { return !window.findChild<QLineEdit*>("paletteQuery"); });
        QApplication::processEvents();
        settle();
    }
};

std::vector<std::string> unnamedControls(const QWidget& root)
{
    std::vector<std::string> unnamed;
    for (QWidget* widget : root.findChildren<QWidget*>()) {
        const bool isPart = widget->objectName().startsWith("qt_") || widget->focusProxy()
                            || qobject_cast<QComboBox*>(widget->parent());
        if (!isPart && widget->isVisible() && widget->focusPolicy() & Qt::TabFocus
            && QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty())
            unnamed.push_back(widget->metaObject()->className()
                              + (' ' + widget->objectName().toStdString()));
    }
    return unnamed;
}

} // namespace

TEST_CASE_METHOD(ShellDriver, "a panel is maximised, and restored to where it was", "[views]")
{
    const QRect before = dock("error").geometry();
    const QRect neighbour = dock("terms").geometry();
    click(*dock("error").findChild<QAbstractButton*>("maximise"), {5, 5});
    CHECK(dock("error").size() == window.docks().size());
    CHECK_FALSE(dock("terms").isVisible());
    const Index step = position().step;
    press(Qt::Key_Right);
    CHECK(position().step == step + 1);
    press(Qt::Key_F12);
    CHECK(dock("error").geometry() == before);
    CHECK(dock("terms").geometry() == neighbour);

    press(Qt::Key_2, Qt::ControlModifier);
    for (int i = 0; i < 2; ++i)
        click(*dock("source").findChild<QAbstractButton*>("maximise"), {5, 5});
    CHECK(dock("stops").isHidden());
    CHECK(window.docks().isInFront("flow"));

    QTest::mouseDClick(window.windowHandle(), Qt::LeftButton, {},
                       dock("input").mapTo(&window, QPoint(20, 14)));
    settle();
    CHECK(dock("input").size() == window.docks().size());
}

TEST_CASE_METHOD(ShellDriver, "the keyboard visits, floats, closes and brings back panels",
                 "[views]")
{
    press(Qt::Key_F6);
    CHECK(dock("input").isAncestorOf(QApplication::focusWidget()));
    press(Qt::Key_F6);
    CHECK(dock("memory").isAncestorOf(QApplication::focusWidget()));
    press(Qt::Key_F12, Qt::ShiftModifier);
    CHECK(dock("memory").isFloating());
    pick("resetLayout");
    CHECK_FALSE(dock("memory").isFloating());

    dock("mask").takeFocus();
    press(Qt::Key_W, Qt::ControlModifier);
    CHECK_FALSE(window.docks().isInFront("mask"));
    runFromPalette("padding mask");
    CHECK(window.docks().isInFront("mask"));
    CHECK(find<MaskView>().isVisible());
}

TEST_CASE_METHOD(ShellDriver, "each layout is kept as it was left, in a later window too",
                 "[views]")
{
    dock("mask").close();
    press(Qt::Key_2, Qt::ControlModifier);
    CHECK(window.docks().isInFront("lesson"));
    press(Qt::Key_1, Qt::ControlModifier);
    CHECK_FALSE(window.docks().isInFront("lesson"));
    CHECK(dock("mask").isHidden());
    window.close();

    MainWindow later(validatedDevices());
    later.show();
    CHECK_FALSE(later.docks().isInFront("mask"));
    CHECK(later.docks().isInFront("error"));
}

TEST_CASE_METHOD(ShellDriver, "every layout and panel fits 1366x768, with named controls",
                 "[views]")
{
    choose("path", "gallery/missing-barrier");
    const QSize screen(1366, 700); // less a title bar and a task bar
    window.resize(screen);
    for (const DockLayout& layout : dockLayouts()) {
        window.docks().arrange(layout.name);
        for (const QString& name : window.docks().names()) {
            INFO(layout.name.toStdString() << ' ' << name.toStdString());
            window.docks().reveal(name);
            settle();
            CHECK(window.size() == screen);
            REQUIRE(unnamedControls(window) == std::vector<std::string>());
            for (const QAbstractButton* button : window.findChildren<QAbstractButton*>()) {
                if (button->isVisible() && button->width() < button->minimumSizeHint().width())
                    FAIL_CHECK("clipped: " << button->text().toStdString());
            }
        }
    }
}

TEST_CASE_METHOD(ShellDriver, "the dialogs' controls have names", "[views]")
{
    const QString command = GENERATE("edit", "settings", "compare", "sweep", "shrink", "palette");
    pick(command);
    CHECK(unnamedControls(find<QDialog>()) == std::vector<std::string>());
}

TEST_CASE_METHOD(ShellDriver, "the theme changes every view, and back", "[views]")
{
    const auto lightness = [this](const QString& name) {
        return qGray(
            dock(name).grab().toImage().scaled(1, 1, {}, Qt::SmoothTransformation).pixel(0, 0));
    };
    const QImage first = window.docks().grab().toImage();
    pick("light");
    for (const char* name : {"input", "memory", "source", "output", "error", "mask", "terms"})
        CHECK(lightness(name) > 140);
    CHECK(QSettings().value("theme") == "light");
    pick("dark");
    CHECK(window.docks().grab().toImage() == first);
}

TEST_CASE_METHOD(ShellDriver, "back and forward go through jumps, and not single steps", "[views]")
{
    const Selection first = frame().selection;
    CHECK_FALSE(find<QAbstractButton>("goBack").isEnabled());
    press(Qt::Key_U);
    press(Qt::Key_F11);
    press(Qt::Key_F11);
    const Selection second = frame().selection;
    CHECK(second.position.step == 2);
    clickCell("error", {3, 4});
    const Selection third = frame().selection;

    press(Qt::Key_Left, Qt::AltModifier);
    CHECK(frame().selection == second);
    click("goBack");
    CHECK(frame().selection == first);
    press(Qt::Key_Right, Qt::AltModifier);
    QTest::mouseClick(&window, Qt::ForwardButton);
    settle();
    CHECK(frame().selection == third);

    press(Qt::Key_Left, Qt::AltModifier);
    press(Qt::Key_End);
    CHECK_FALSE(find<QAbstractButton>("goForward").isEnabled());
    press(Qt::Key_Left, Qt::AltModifier);
    CHECK(frame().selection == second);
}

TEST_CASE_METHOD(ShellDriver, "the palette finds commands, examples and recent files", "[views]")
{
    const Index unit = position().unit;
    runFromPalette("next work");
    CHECK(position().unit == unit + 1);
    runFromPalette("row-tile");
    CHECK(frame().run->path == "gallery/row-tile");

    const Folder folder;
    drop(folder.write("R&D <b>.json", R"({"input": [[[1, 2, 3]]], "weights": [[[2]]]})"));
    typeProblem("ic1ih4oc1kh1");
    runFromPalette("R&D <b>");
    CHECK(frame().problem().outputShape() == Shape{1, 1, 3});

    typeIntoPalette("zzzz");
    QTest::keyClick(&find<QLineEdit>("paletteQuery"), Qt::Key_Return);
    CHECK(find<QTreeWidget>("paletteList").topLevelItem(0)->text(0).startsWith("Nothing"));
}

TEST_CASE_METHOD(ShellDriver, "no key has two commands, and the sheet lists them all", "[views]")
{
    press(Qt::Key_F1);
    const QString sheet = find<QTextBrowser>("keySheet").toPlainText();
    std::set<QKeySequence> taken;
    for (const Command* command : window.findChildren<Command*>()) {
        INFO(command->text().toStdString());
        for (const QKeySequence& key : command->shortcuts()) {
            CHECK(taken.insert(key).second);
            CHECK(sheet.contains(key.toString(QKeySequence::NativeText)));
        }
    }
    for (const Qt::Key key : {Qt::Key_F5, Qt::Key_F10, Qt::Key_F11})
        CHECK(taken.contains(key));
}

TEST_CASE_METHOD(ShellDriver, "Space presses a button that has the keyboard", "[views]")
{
    const Index step = position().step;
    find<QAbstractButton>("back").setFocus(Qt::TabFocusReason);
    press(Qt::Key_Space);
    CHECK(position().step == step - 1);
}

TEST_CASE_METHOD(ShellDriver, "a slow load is given up, and does not hold the next", "[views]")
{
    const Run* const open = frame().run.get();
    std::atomic<bool> released = false;
    window.controller().openEdited([&released] {
        released.wait(false);
        return caseOf("ic1ih5oc1kh1");
    });
    waitUntil([this] { return find<QAbstractButton>("cancelSearch").isVisible(); });
    QTest::mouseClick(&find<QAbstractButton>("cancelSearch"), Qt::LeftButton);
    CHECK_THAT(text("messageText"), mentions("Cancelled"));
    CHECK(frame().run.get() == open);

    window.controller().open({"ic1ih7oc1kh1"}, {});
    const bool opened =
        QTest::qWaitFor([this] { return frame().problem().outputShape().back() == 7; }, 60'000);
    released = true;
    released.notify_all();
    settle();
    CHECK(opened);
    CHECK(frame().problem().outputShape().back() == 7);
}

} // namespace convscope

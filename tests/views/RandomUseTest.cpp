#include "debugger/Paths.h"
#include "views/Driver.h"

#include <QDialog>

#include <QTimer>
#include <random>

namespace convscope {
namespace {

constexpr std::array RandomProblems{
    "mb1ic3ih9oc4kh3ph1",    "mb2ic5ih12iw7oc6kh3sh2ph1",
    "g4mb1ic4ih10oc4kh3ph1", "ic2iw70oc3kw5pw2",
    "ic2id4ih5oc2kd3kh3ph1", "mb1ic8ih40oc8kh3ph1",
    "ic1ih1oc1kh1",          "ic0ih8",
};

/// Works the window as a cat on the keyboard would, and never waits for it.
class RandomUser : public Driver {
public:
    explicit RandomUser(unsigned seed)
        : m_random(seed)
    {
        // A tool button does not return from its click until its menu has closed.
        m_menuCloser.callOnTimeout([] {
            if (QWidget* const popup = QApplication::activePopupWidget())
                popup->close();
        });
        m_menuCloser.start(20);
    }

    void act()
    {
        closeDialogs();
        const int kind = below(100);
        if (kind < 4)
            window.start({RandomProblems[size_t(below(RandomProblems.size()))]}, randomPath());
        else if (kind < 6)
            window.controller().runPath(randomPath());
        else if (kind < 7)
            window.resize(1366 + below(300), 700 + below(300));
        else if (kind < 40)
            pressSomeKey();
        else
            useTheMouse();
        QTest::qWait(below(4) == 0 ? 3 : 0);
    }

    void closeDialogs()
    {
        while (QWidget* const popup = QApplication::activePopupWidget()) {
            popup->close();
            QApplication::processEvents();
        }
        // What writes files or runs programs asks first, and is always refused.
        for (QWidget* top : QApplication::topLevelWidgets()) {
            if (auto* const dialog = qobject_cast<QDialog*>(top); dialog && dialog->isVisible())
                dialog->reject();
        }
    }

private:
    int below(size_t limit) { return int(m_random() % limit); }
    QPoint anywhere() { return {below(size_t(window.width())), below(size_t(window.height()))}; }

    PathRequest randomPath()
    {
        return {std::string(builtInPaths()[size_t(below(builtInPaths().size()))].name)};
    }

    void pressSomeKey()
    {
        QList<QKeyCombination> keys{Qt::Key_Tab,  Qt::Key_Up,    Qt::Key_Down, Qt::Key_Return,
                                    Qt::Key_Plus, Qt::Key_Minus, Qt::Key_0,    Qt::Key_X};
        for (const Command* command : window.findChildren<Command*>()) {
            if (!command->shortcuts().isEmpty() && command->objectName() != "quit")
                keys.append(command->shortcut()[0]);
        }
        const QKeyCombination key = keys[below(size_t(keys.size()))];
        window.activateWindow();
        QApplication::processEvents();
        QTest::keyClick(window.windowHandle(), key.key(), key.keyboardModifiers());
    }

    void useTheMouse()
    {
        QWindow* const handle = window.windowHandle();
        const QPoint point = anywhere();
        const int kind = below(10);
        QTest::mouseMove(handle, point);
        if (kind < 5) {
            QTest::mouseClick(handle, Qt::LeftButton, {}, point);
        } else if (kind < 7) {
            QWheelEvent wheel(point, window.mapToGlobal(point), {}, {0, 120 * (below(9) - 3)}, {},
                              {}, Qt::NoScrollPhase, false);
            QApplication::sendEvent(handle, &wheel);
        } else if (kind == 7) {
            const QPoint end = point + QPoint(below(120) - 60, below(120) - 60);
            QTest::mousePress(handle, Qt::LeftButton, {}, point);
            QTest::mouseMove(handle, end);
            QTest::mouseRelease(handle, Qt::LeftButton, {}, end);
        } else if (kind == 8) {
            QTest::mouseClick(handle, Qt::RightButton, {}, point);
        }
    }

    std::mt19937 m_random;
    QTimer m_menuCloser;
};

void useAtRandom(unsigned seed, int actions)
{
    RandomUser user(seed);
    std::set<const Run*> runs;
    std::set<Position> positions;
    QObject::connect(&user.window.controller(), &Controller::frameChanged, &user.window,
                     [&](const FramePointer& frame) {
                         runs.insert(frame->run.get());
                         positions.insert(frame->selection.position);
                     });
    for (int i = 0; i < actions; ++i)
        user.act();
    user.closeDialogs();
    CHECK(runs.size() > 1);
    CHECK(positions.size() > 5);

    user.window.start({"mb1ic2ih6oc3kh3"}, {"direct"});
    user.settle();
    CHECK(user.frame().problem().outputShape() == Shape{1, 3, 4, 4});
    CHECK(user.frame().run->isGood());
}

} // namespace

TEST_CASE("random clicks and keys, with problems switched mid-job, leave the window working",
          "[views]")
{
    useAtRandom(1, 500);
}

TEST_CASE("a long run of random clicks and keys", "[.][random-use]")
{
    useAtRandom(Catch::rngSeed(), 4000);
}

} // namespace convscope

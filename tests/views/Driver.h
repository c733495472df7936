#pragma once

#include "debugger/RowShader.h"
#include "support/Catch.h"
#include "support/Gpu.h"
#include "views/commands/Command.h"
#include "views/docks/Docks.h"
#include "views/drawing/Heatmap.h"
#include "views/window/MainWindow.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenuBar>
#include <QMimeData>
#include <QSettings>
#include <QTabBar>
#include <QTest>

namespace convscope {

/// A new user's settings.
struct NoSettings {
    NoSettings() { QSettings().clear(); }
};

/// The real window on the opening example, worked only by mouse and key events.
class Driver : NoSettings {
public:
    Driver() { start({"example:cat"}, {}); }
    explicit Driver(std::nullopt_t) {}

    void start(const CaseRequest& request, const PathRequest& path)
    {
        window.start(request, path);
        window.show();
        REQUIRE(QTest::qWaitForWindowActive(&window));
        settle();
    }

    static void waitUntil(const std::function<bool()>& holds)
    {
        REQUIRE(QTest::qWaitFor(holds, 60'000));
    }

    void settle()
    {
        waitUntil([this] { return window.controller().isIdle(); });
        QApplication::processEvents();
    }

    const Frame& frame() { return *window.controller().frame(); }
    Position position() { return frame().selection.position; }

    template <class Widget>
    Widget& find(const QString& name = {})
    {
        auto* const widget = window.findChild<Widget*>(name);
        REQUIRE(widget);
        return *widget;
    }

    std::string text(const QString& label) { return find<QLabel>(label).text().toStdString(); }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {})
    {
        window.activateWindow();
        REQUIRE(QTest::qWaitForWindowActive(&window));
        QTest::keyClick(window.windowHandle(), key, modifiers);
        settle();
    }

    void click(QWidget& widget, const QPointF& point)
    {
        REQUIRE(widget.isVisible());
        QTest::mouseClick(&widget, Qt::LeftButton, {}, point.toPoint());
        settle();
    }

    /// Of several with that name, the one that shows.
    void click(const QString& name)
    {
        const QList<QAbstractButton*> buttons = window.findChildren<QAbstractButton*>(name);
        const auto shown = std::ranges::find_if(buttons, &QWidget::isVisible);
        REQUIRE(shown != buttons.end());
        click(**shown, {8, 8});
    }

    /// Opens a command's menu, and clicks it there.
    void pick(const QString& name)
    {
        auto& bar = find<QMenuBar>();
        auto& command = find<Command>(name);
        QAction* const title = bar.actions().at(int(command.home()));
        QTest::mouseClick(&bar, Qt::LeftButton, {}, bar.actionGeometry(title).center());
        click(*title->menu(), title->menu()->actionGeometry(&command).center());
    }

    /// Clicks the tab whose title starts so.
    void showTab(const QString& title)
    {
        for (QTabBar* tabs : window.docks().findChildren<QTabBar*>()) {
            for (int tab = 0; tab < tabs->count() && tabs->isVisible(); ++tab) {
                if (tabs->tabText(tab).startsWith(title))
                    return click(*tabs, tabs->tabRect(tab).center());
            }
        }
        FAIL("no tab is named " << title.toStdString());
    }

    void clickCell(const QString& heatmap, const GridPoint& cell)
    {
        click(find<Heatmap>(heatmap), find<Heatmap>(heatmap).cellRect(cell).center());
    }

    void choose(const QString& name, const QString& item)
    {
        auto& box = find<QComboBox>(name);
        click(box, {8, 8});
        QTest::keyClick(box.view(), Qt::Key_Home);
        for (int row = 0; row < box.findText(item); ++row)
            QTest::keyClick(box.view(), Qt::Key_Down);
        QTest::keyClick(box.view(), Qt::Key_Return);
        settle();
    }

    void type(QLineEdit& edit, const std::string& line)
    {
        edit.setFocus();
        QTest::keyClick(&edit, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(&edit, QString::fromStdString(line));
        QTest::keyClick(&edit, Qt::Key_Return);
        settle();
        QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }

    void typeProblem(const std::string& line) { type(find<QLineEdit>("descriptor"), line); }

    void drop(const std::string& file)
    {
        QMimeData mime;
        mime.setUrls({QUrl::fromLocalFile(QString::fromStdString(file))});
        QDragEnterEvent enter({9, 9}, Qt::CopyAction, &mime, Qt::LeftButton, {});
        QDropEvent event({9, 9}, Qt::CopyAction, &mime, Qt::LeftButton, {});
        QApplication::sendEvent(&window, &enter);
        QApplication::sendEvent(&window, &event);
        settle();
    }

    /// The colour on the screen in the middle of a cell.
    QRgb shown(const QString& heatmap, const GridPoint& cell)
    {
        auto& widget = find<Heatmap>(heatmap);
        return widget.grab().toImage().pixel(widget.cellRect(cell).center().toPoint());
    }

    MainWindow window{validatedDevices()};
};

/// The window on a user's shader, in a folder of its own.
class RowDriver : public Driver {
public:
    RowDriver()
        : Driver(std::nullopt)
    {
        start({RowProblem}, {.shader = writeRowShader(folder)});
        REQUIRE(window.controller().frame());
    }

    Folder folder;
};

} // namespace convscope

#pragma once

#include "support/Catch.h"
#include "support/Gpu.h"
#include "views/drawing/Heatmap.h"
#include "views/window/MainWindow.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QTest>

namespace convscope {

/// The real window on the opening example, worked only by mouse and key events.
class Driver {
public:
    Driver()
    {
        window.start({"example:cat"}, {});
        window.show();
        REQUIRE(QTest::qWaitForWindowActive(&window));
        settle();
    }

    void settle()
    {
        REQUIRE(QTest::qWaitFor([this] { return window.controller().isIdle(); }, 60'000));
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

    void click(const QString& button) { click(find<QAbstractButton>(button), {8, 8}); }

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

    /// The colour on the screen in the middle of a cell.
    QRgb shown(const QString& heatmap, const GridPoint& cell)
    {
        auto& widget = find<Heatmap>(heatmap);
        return widget.grab().toImage().pixel(widget.cellRect(cell).center().toPoint());
    }

    MainWindow window{validatedDevices()};
};

} // namespace convscope

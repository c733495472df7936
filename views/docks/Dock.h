#pragma once

#include <QDockWidget>

class QPushButton;

namespace convscope {

/// A movable panel. A view's own header is its handle, and its window title names its tab.
class Dock final : public QDockWidget {
    Q_OBJECT

public:
    Dock(const QString& name, QWidget* panel, QWidget* parent);

    /// It is open, and not behind another tab.
    bool isInFront() const;
    void showAsMaximised(bool maximised);
    /// Gives the keyboard to its main control.
    void takeFocus();

Q_SIGNALS:
    void maximiseRequested();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    QPushButton* m_maximise;
};

} // namespace convscope

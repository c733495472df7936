#pragma once

#include "debugger/DeviceLds.h"
#include "views/window/Controller.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace convscope {

/// Offers to read the device's own LDS at the barrier on show, and says how it compares. Nothing is
/// dispatched until the user presses its button.
class DeviceLdsBar final : public QWidget {
    Q_OBJECT

public:
    explicit DeviceLdsBar(Controller& controller);

Q_SIGNALS:
    /// It belongs to the frame on show, and no longer once the run or the position changes.
    void ldsRead(const std::shared_ptr<const convscope::DeviceLds>& lds);

private:
    void read();
    void say(const QString& text);

    Controller& m_controller;
    Task m_task;
    QPushButton* m_button;
    QLabel* m_text;
    std::shared_ptr<const Run> m_run;
    Position m_position;
};

} // namespace convscope

#pragma once

#include "views/window/Controller.h"

namespace convscope {

class Command;

/// Back and forward through the places that the user has jumped to in one run. A single step,
/// playback, a drag and a held key all move the present place, and leave no other behind.
class History final : public QObject {
    Q_OBJECT

public:
    History(Controller& controller, QObject* parent);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void record(const Selection& selection);
    void go(int direction);
    void enableCommands();

    Controller& m_controller;
    Command* m_back;
    Command* m_forward;
    std::vector<Selection> m_places;
    size_t m_present = 0;
    /// A key or a button has gone down since the selection last changed.
    bool m_wasPressed = false;
    /// Moves of ours that have not been carried out.
    int m_pending = 0;
};

} // namespace convscope

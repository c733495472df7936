#pragma once

#include "views/window/Controller.h"

namespace convscope {

class Command;
class Notes;

/// The commands that save, export and compare what is open.
class Sharing final : public QObject {
    Q_OBJECT

public:
    /// Its dialogs belong to `window`.
    Sharing(Controller& controller, QWidget* window);

    Notes& notes() const { return *m_notes; }
    Command* runAgainCommand() const { return m_runAgain; }
    Command* compareCommand() const { return m_compare; }

private:
    void copyMarkdown();

    Controller& m_controller;
    QWidget* m_window;
    Notes* m_notes;
    Command* m_runAgain;
    Command* m_compare;
    Task m_copying;
};

/// Goes to exactly this place, or the nearest that the run has.
Move moveToSelection(const Selection& selection);

} // namespace convscope

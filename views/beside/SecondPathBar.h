#pragma once

#include "views/beside/SecondPath.h"

#include <QWidget>

class QCheckBox;
class QLineEdit;

namespace convscope {

class PathList;

/// Chooses the second path, its defines and where it runs. A program is offered only if the user
/// has run it as the main path.
class SecondPathBar final : public QWidget {
    Q_OBJECT

public:
    SecondPathBar(Controller& controller, SecondPath& second);

    /// Opens the list of paths.
    void ask();

private:
    void showPaths();
    void chooseItem(int item);
    void askForShader();
    /// With the main path's device and checks.
    void run(const PathRequest& chosen);
    void runAsTyped();

    Controller& m_controller;
    SecondPath& m_second;
    PathList* m_choice;
    QLineEdit* m_defines;
    QCheckBox* m_interpret;
    QPushButton* m_run;
    bool m_hasDump = false;
};

} // namespace convscope

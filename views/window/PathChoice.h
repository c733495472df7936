#pragma once

#include "views/window/Controller.h"
#include "views/window/PathList.h"

namespace convscope {

/// Chooses the main path, and asks for a shader or a program to add.
class PathChoice final : public PathList {
    Q_OBJECT

public:
    explicit PathChoice(Controller& controller);

Q_SIGNALS:
    void shaderWanted();

private:
    void showRun(const Run& run);
    void choose(int item);
    void askForProgram();

    Controller& m_controller;
    QString m_typedCommand;
};

} // namespace convscope

#pragma once

#include "views/window/Choice.h"
#include "views/window/Controller.h"

namespace convscope {

/// The built-in paths, the user's shaders and programs so far, and a way to add one. A program
/// comes only from what the user typed, never from an item's text or from a trace.
class PathChoice final : public Choice {
    Q_OBJECT

public:
    explicit PathChoice(Controller& controller);

Q_SIGNALS:
    void shaderWanted();

private:
    void remember(const PathRequest& path);
    void showRun(const Run& run);
    void choose(int item);
    void askForProgram();

    Controller& m_controller;
    std::vector<PathRequest> m_own;
    /// For each item but the last two, which ask. Only the path and its defines count.
    std::vector<PathRequest> m_items;
    QString m_typedCommand;
};

} // namespace convscope

#pragma once

#include "views/window/Controller.h"

namespace convscope {

/// Files in and out: what each kind of file does to what is open, and the dialogs that ask for one.
class Opener final : public QObject {
    Q_OBJECT

public:
    /// Its dialogs belong to `window`.
    Opener(Controller& controller, QWidget* window);

    /// A case file, a model, a trace or an example; a shader or a launch file, as the open case's
    /// path; or a picture or .npy file, as its input.
    void openFile(const QString& file);
    void askForAnything();
    void askForInput();
    void askForShader();
    void askWhereToSave();

private:
    void openShader(const std::string& file);
    void askForFile(const QString& filter);
    void askForNode(const CaseRequest& request, const PathRequest& path,
                    const std::vector<ConvNode>& nodes);
    std::string picture() const;

    Controller& m_controller;
    QWidget* m_window;
};

} // namespace convscope

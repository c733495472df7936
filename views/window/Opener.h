#pragma once

#include "debugger/Arrival.h"
#include "views/window/Controller.h"

class QDialog;
class QMimeData;

namespace convscope {

/// Files and text in and out: what each kind does to what is open, and the dialogs that ask.
class Opener final : public QObject {
    Q_OBJECT

public:
    /// Its dialogs belong to `window`.
    Opener(Controller& controller, QWidget* window);

    /// Opens exactly what is asked for, after asking for a layer or a shape that it leaves open.
    void start(const CaseRequest& request, const PathRequest& path, const Target& target);
    /// Anything that is a case; a shader or a launch file, as the open case's path; or a tensor, a
    /// picture or a matrix, as its input. `source` is a name, or the text itself.
    void open(const QString& source);
    /// The first file that is dropped or pasted, or else the text.
    static QString sourceIn(const QMimeData* mime);
    void paste();
    /// Goes back to the last list of layers.
    void showLayers();

    void askForAnything();
    void askForFolder();
    void askForInput();
    void askForShader();

Q_SIGNALS:
    void layersListed();
    /// Or a folder.
    void fileOpened(const QString& file);
    void lessonArrived(const QString& file);

private:
    /// Finds what the request is, off the UI thread.
    void recognise(const CaseRequest& request, const std::function<void(const Arrival&)>& proceed);
    void openArrival(CaseRequest request, const Arrival& arrival);
    void openShader(const std::string& file);
    void openLayers(const CaseRequest& request, const PathRequest& path);
    void askForShape(const CaseRequest& request, Shape shape,
                     const std::function<void(const CaseRequest&)>& proceed);
    void askForFile(const QString& filter);

    Controller& m_controller;
    QWidget* m_window;
    Task m_recognition;
    QDialog* m_layers = nullptr;
};

} // namespace convscope

#pragma once

#include "views/window/Controller.h"

namespace convscope {

/// The notebook of what is open, and the saving of it in a trace. Unsaved words are never dropped
/// without asking, whether the window closes or something else opens.
class Notes final : public QObject {
    Q_OBJECT

public:
    Notes(Controller& controller, QWidget* window);

    const Notebook& notebook() const { return m_notebook; }
    bool isUnsaved() const { return !m_notebook.isEmpty() && m_notebook != m_saved; }
    void edit(Notebook notebook);
    /// The trace that what is open was last saved in or opened from. Empty if there is none.
    const std::string& traceFile() const { return m_traceFile; }
    /// Some other trace now holds this notebook.
    void markSaved(const Notebook& notebook);

    void askToSave();

Q_SIGNALS:
    void changed();
    /// A trace has opened with notes or bookmarks.
    void arrived();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void takeOpened(const FramePointer& frame);
    void askAboutUnsaved(const QString& keep, const Finish& goOn, const Finish& stay);
    void saveAs(const Finish& saved, const Finish& unsaved);
    void startOn(const FramePointer& frame);

    Controller& m_controller;
    QWidget* m_window;
    /// What the notebook is about. While a question is open, that is no longer what is shown.
    FramePointer m_frame;
    Notebook m_notebook;
    Notebook m_saved;
    std::string m_traceFile;
    bool m_isAsking = false;
    Task m_saving;
};

} // namespace convscope

#include "views/sharing/Notes.h"

#include "debugger/traces/Packing.h"
#include "views/drawing/Theme.h"
#include "views/sharing/FileNames.h"
#include "views/sharing/TaskDialog.h"

#include <QEvent>
#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

namespace convscope {

Notes::Notes(Controller& controller, QWidget* window)
    : QObject(window)
    , m_controller(controller)
    , m_window(window)
    , m_saving(controller.jobs(), Jobs::Errands)
{
    window->installEventFilter(this);
    showDialogWhenSlow(m_saving, tr("Saving the trace"), window);
    connect(&m_saving, &Task::failed, &controller, &Controller::failed);
    connect(&controller, &Controller::opened, this, &Notes::takeOpened);
    connect(&controller, &Controller::frameChanged, this, [this](const FramePointer& frame) {
        if (frame->run == m_frame->run)
            m_frame = frame;
    });
}

void Notes::edit(Notebook notebook)
{
    m_notebook = std::move(notebook);
    Q_EMIT changed();
}

void Notes::markSaved(const Notebook& notebook)
{
    m_saved = notebook;
    Q_EMIT changed();
}

void Notes::startOn(const FramePointer& frame)
{
    const std::shared_ptr<const SavedRun>& saved = frame->run->saved;
    m_frame = frame;
    m_traceFile = saved ? saved->file : "";
    m_saved = saved ? saved->notebook : Notebook();
    edit(m_saved);
    if (!m_saved.isEmpty())
        Q_EMIT arrived();
}

void Notes::takeOpened(const FramePointer& frame)
{
    if (m_isAsking)
        return;
    // The same kernel once more, as after an edit of its shader, is still what the notes are about.
    if (m_frame && !frame->run->saved && frame->run->path == m_frame->run->path
        && frame->problem() == m_frame->problem()) {
        m_frame = frame;
        m_traceFile.clear();
        Q_EMIT changed();
        return;
    }
    if (!isUnsaved())
        return startOn(frame);
    const auto keep = [this] {
        const std::string words = withBookmarksAsNotes(m_notebook, *m_frame->run).notes;
        startOn(m_controller.frame());
        edit({m_notebook.notes + (m_notebook.notes.empty() ? "" : "\n") + words,
              m_notebook.bookmarks});
    };
    askAboutUnsaved(
        tr("Keep them here"), [this] { startOn(m_controller.frame()); }, keep);
}

bool Notes::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() != QEvent::Close || !isUnsaved())
        return false;
    event->ignore();
    const auto close = [this] {
        markSaved(m_notebook);
        m_window->close();
    };
    if (!m_isAsking)
        askAboutUnsaved(tr("Cancel"), close, [] {});
    return true;
}

/// `goOn` follows saving or discarding them, and `stay` any other end.
void Notes::askAboutUnsaved(const QString& keep, const Finish& goOn, const Finish& stay)
{
    m_isAsking = true;
    auto* const box = new QMessageBox(
        QMessageBox::NoIcon, tr("Unsaved notes"),
        tr("Your notes and bookmarks on %1 are not saved.").arg(qt(m_frame->run->path)), {},
        m_window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    const auto answered = [this](const Finish& act) {
        return [this, act] {
            m_isAsking = false;
            act();
            if (m_controller.frame()->run != m_frame->run) // it opened during the question
                takeOpened(m_controller.frame());
        };
    };
    const auto add = [box](const char* name, const QString& text, QMessageBox::ButtonRole role) {
        QPushButton* const button = box->addButton(text, role);
        button->setObjectName(name);
        return button;
    };
    QPushButton* const save = add("saveNotes", tr("Save their trace…"), QMessageBox::AcceptRole);
    QPushButton* const discard =
        add("discardNotes", tr("Discard them"), QMessageBox::DestructiveRole);
    box->setEscapeButton(add("keepNotes", keep, QMessageBox::RejectRole));
    box->setDefaultButton(save);
    connect(box, &QDialog::finished, this, [=, this] {
        if (box->clickedButton() == save)
            saveAs(answered(goOn), answered(stay));
        else
            answered(box->clickedButton() == discard ? goOn : stay)();
    });
    box->open();
}

void Notes::askToSave()
{
    if (!m_isAsking)
        saveAs([] {}, [] {});
}

void Notes::saveAs(const Finish& saved, const Finish& unsaved)
{
    const auto write = [=, this, frame = m_frame, notebook = m_notebook](const std::string& file) {
        m_saving.start([=, this](const Task::Link& link) -> Finish {
            try {
                requireTraceTarget(file, *frame->run);
                link.progress("Packing the tensors and the steps", 0.1);
                const Bytes bytes = traceBytes(*frame->run, frame->selection, notebook);
                if (!link.progress("Writing", 0.7))
                    return unsaved;
                writeFile(file, {bytes.text()});
            } catch (const std::exception&) {
                link.post(unsaved);
                throw;
            }
            return [=, this] {
                if (frame->run == m_frame->run) {
                    m_traceFile = file;
                    markSaved(notebook);
                }
                Q_EMIT m_controller.saved(qt(file));
                saved();
            };
        });
    };
    const QFileDialog* const dialog =
        askForNewFile(m_window, tr("Save a trace, with its tensors and the kernel's source"),
                      m_traceFile.empty() ? usualTraceName(*m_frame->run) : m_traceFile, write);
    connect(dialog, &QDialog::rejected, this, unsaved);
}

} // namespace convscope

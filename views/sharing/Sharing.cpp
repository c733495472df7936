#include "views/sharing/Sharing.h"

#include "debugger/traces/Again.h"
#include "report/Reports.h"
#include "views/commands/Command.h"
#include "views/drawing/Theme.h"
#include "views/sharing/DiffDialog.h"
#include "views/sharing/ExportDialog.h"
#include "views/sharing/FileNames.h"
#include "views/sharing/Notes.h"
#include "views/sharing/TaskDialog.h"
#include "views/window/MessageBar.h"

#include <QClipboard>
#include <QGuiApplication>

namespace convscope {

Sharing::Sharing(Controller& controller, QWidget* window)
    : QObject(window)
    , m_controller(controller)
    , m_window(window)
    , m_notes(new Notes(controller, window))
    , m_copying(controller.jobs(), Jobs::Errands)
{
    const auto add = [this](const char* name, const QString& text, const QKeySequence& key,
                            auto act) {
        auto* const command = new Command(this, Menu::File, name, text, {key});
        command->setEnabled(false);
        connect(command, &QAction::triggered, this, act);
        return command;
    };
    add("saveTrace", tr("Save a trace…"), QKeySequence::Save, [this] { m_notes->askToSave(); });
    add("export", tr("Export a report…"), Qt::CTRL | Qt::SHIFT | Qt::Key_E,
        [this] { (new ExportDialog(m_controller, *m_notes, m_window))->open(); });
    add("copyMarkdown", tr("Copy a summary as Markdown"), Qt::CTRL | Qt::SHIFT | Qt::Key_C,
        [this] { copyMarkdown(); });
    m_runAgain = add("runAgain", tr("Run this trace again here"), Qt::CTRL | Qt::Key_R,
                     [this] { (new DiffDialog(m_controller, {}, m_window))->show(); });
    m_compare = add("compareTrace", tr("Compare with a trace…"), Qt::CTRL | Qt::Key_D, [this] {
        askForTrace(m_window, tr("Compare with a trace of the same problem"),
                    [this](const std::string& file) {
                        (new DiffDialog(m_controller, file, m_window))->show();
                    });
    });

    showDialogWhenSlow(m_copying, tr("Copying the summary"), window);
    connect(&m_copying, &Task::failed, &controller, &Controller::failed);
    connect(&controller, &Controller::opened, this, [this](const FramePointer& frame) {
        for (Command* command : findChildren<Command*>())
            command->setEnabled(command != m_runAgain || whyNotAgain(*frame->run).empty());
    });
}

void Sharing::copyMarkdown()
{
    const Frame& frame = *m_controller.frame();
    m_copying.start([this, request = ReportRequest{frame.run, frame.selection, m_notes->notebook(),
                                                   m_notes->traceFile()}](
                        const Task::Link& link) mutable -> Finish {
        request.progress = link.progress;
        return [this, text = qt(makeReport(request, reportFormatNamed("markdown")))] {
            QGuiApplication::clipboard()->setText(text);
            m_window->findChild<MessageBar*>()->showMessage(
                tr("Copied a summary as Markdown, to paste into an issue."));
        };
    });
}

Move moveToSelection(const Selection& selection)
{
    return [selection](Session& session) {
        session.selectFinding({.position = selection.position,
                               .lanes = {selection.lane},
                               .output = selection.element});
    };
}

} // namespace convscope

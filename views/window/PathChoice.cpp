#include "views/window/PathChoice.h"

#include "debugger/Suiting.h"
#include "views/drawing/Theme.h"

#include <QInputDialog>

namespace convscope {

PathChoice::PathChoice(Controller& controller)
    : PathList(tr("Path"))
    , m_controller(controller)
{
    connect(this, &QComboBox::activated, this, &PathChoice::choose);
    connect(&controller, &Controller::opened, this, [this](const FramePointer& frame) {
        remember(m_controller.path());
        showRun(*frame->run);
    });
    connect(&controller, &Controller::shaderFailed, this, [this](const PathRequest& path) {
        if (path.shader != m_controller.path().shader)
            remember(path);
    });
    connect(&controller, &Controller::failed, this, [this] {
        if (m_controller.frame())
            showRun(*m_controller.frame()->run);
    });
}

void PathChoice::showRun(const Run& run)
{
    showPaths(run.data.actual.has_value(), &m_controller.path(), run.path);
    addItems({tr("your shader…"), tr("your program…")});
}

void PathChoice::choose(int item)
{
    if (!pathAt(item)) {
        showRun(*m_controller.frame()->run);
        if (item == count() - 1)
            askForProgram();
        else
            Q_EMIT shaderWanted();
        return;
    }
    const PathRequest& chosen = *pathAt(item);
    if (kernelOf(chosen) == kernelOf(m_controller.path()))
        return m_controller.runPath(m_controller.path());
    PathRequest path = withoutPath(m_controller.path());
    path.name = chosen.name;
    path.shader = chosen.shader;
    path.command = chosen.command;
    path.defines = chosen.defines;
    if (path.shader.empty())
        m_controller.runPath(path);
    else
        m_controller.runNewShader(path);
}

void PathChoice::askForProgram()
{
    auto* const dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Run your program"));
    dialog->setLabelText(
        tr("A command, such as  python3 conv.py {case} {output}\nIt reads the case "
           "file at {case}, and leaves a .npy file at {output}. There is no shell."));
    dialog->setOkButtonText(tr("Run"));
    const std::string& running = m_controller.path().command;
    dialog->setTextValue(m_typedCommand.isEmpty() ? qt(running) : m_typedCommand);
    connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& command) {
        m_typedCommand = command.trimmed();
        PathRequest path = withoutPath(m_controller.path());
        path.command = m_typedCommand.toStdString();
        if (!path.command.empty())
            m_controller.runPath(path);
    });
    dialog->open();
}

} // namespace convscope

#include "views/window/PathChoice.h"

#include "debugger/Suiting.h"
#include "views/drawing/Theme.h"

#include <QInputDialog>
#include <QTextDocument>

namespace convscope {
namespace {

bool isSamePath(const PathRequest& first, const PathRequest& second)
{
    return first.name == second.name && first.shader == second.shader
           && first.command == second.command;
}

} // namespace

PathChoice::PathChoice(Controller& controller)
    : Choice(tr("Path"))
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

void PathChoice::remember(const PathRequest& path)
{
    if (path.shader.empty() && path.command.empty())
        return;
    const auto known = std::ranges::find_if(
        m_own, [&](const PathRequest& other) { return isSamePath(other, path); });
    (known == m_own.end() ? m_own.emplace_back() : *known) = path;
}

void PathChoice::showRun(const Run& run)
{
    clear();
    m_items.clear();
    const auto add = [this](const PathRequest& path, std::string_view text, std::string_view help) {
        m_items.push_back(path);
        addItem(qt(text));
        setItemData(count() - 1, Qt::convertFromPlainText(qt(help)), Qt::ToolTipRole);
    };
    for (const Path& path : builtInPaths())
        add({std::string(path.name)}, path.name, path.summary);
    if (run.data.actual)
        add({std::string(DumpPath)}, DumpPath, "the case's own output");
    for (const PathRequest& path : m_own)
        add(path, fileNameOf(path.shader) + path.command, path.shader + path.command);
    const auto open = std::ranges::find_if(
        m_items, [this](const PathRequest& path) { return isSamePath(path, m_controller.path()); });
    const auto index = int(open - m_items.begin());
    if (open == m_items.end())
        add(m_controller.path(), run.path, "as the trace has it");
    addItems({tr("your shader…"), tr("your program…")});
    setCurrentIndex(index);
}

void PathChoice::choose(int item)
{
    if (const auto paths = int(m_items.size()); item >= paths) {
        showRun(*m_controller.frame()->run);
        if (item == paths)
            Q_EMIT shaderWanted();
        else
            askForProgram();
        return;
    }
    const PathRequest& chosen = m_items[size_t(item)];
    if (isSamePath(chosen, m_controller.path()))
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

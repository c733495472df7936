#include "views/beside/SecondPathBar.h"

#include "debugger/Suiting.h"
#include "views/drawing/Theme.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>

namespace convscope {
namespace {

bool isShaderPath(const PathRequest& path)
{
    const auto builtIn = std::ranges::find(builtInPaths(), path.name, &Path::name);
    return !path.shader.empty() || (builtIn != builtInPaths().end() && builtIn->isGpu());
}

} // namespace

SecondPathBar::SecondPathBar(Controller& controller, SecondPath& second)
    : m_controller(controller)
    , m_second(second)
    , m_choice(new PathList(tr("Second")))
    , m_defines(new QLineEdit)
    , m_interpret(new QCheckBox(tr("On the interpreter")))
    , m_run(dialogButton("runSecond", tr("Run")))
{
    m_defines->setObjectName("secondDefines");
    m_defines->setAccessibleName(tr("The second path's defines"));
    m_defines->setPlaceholderText(tr("defines: NAME=VALUE …"));
    m_defines->setToolTip(tr("The second path's defines, as -D sets them. Return runs it."));
    m_interpret->setObjectName("secondInterprets");

    auto* const row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(m_choice);
    row->addWidget(m_defines, 1);
    row->addWidget(m_interpret);
    row->addWidget(m_run);
    setEnabled(false);

    showPaths();

    connect(m_choice, &QComboBox::activated, this, &SecondPathBar::chooseItem);
    connect(m_defines, &QLineEdit::returnPressed, this, &SecondPathBar::runAsTyped);
    connect(m_interpret, &QCheckBox::clicked, this, &SecondPathBar::runAsTyped);
    connect(m_run, &QPushButton::clicked, this, &SecondPathBar::runAsTyped);
    connect(&controller, &Controller::opened, this, [this](const FramePointer& frame) {
        setEnabled(true);
        m_hasDump = frame->run->data.actual.has_value();
        m_choice->remember(m_controller.path());
        showPaths();
    });
    connect(&second, &SecondPath::pathChanged, this, [this] {
        const PathRequest& path = *m_second.path();
        m_defines->setText(definesLine(path.defines));
        m_interpret->setChecked(path.interpret);
        m_choice->remember(path);
        showPaths();
    });
}

void SecondPathBar::ask()
{
    if (!isEnabled())
        return;
    m_choice->setFocus();

    m_choice->showPopup();
}

void SecondPathBar::showPaths()
{
    const std::optional<PathRequest>& chosen = m_second.path();
    m_choice->showPaths(m_hasDump, chosen ? &*chosen : nullptr, chosen ? chosen->name : "");
    m_choice->addItem(tr("your shader…"));
    m_defines->setEnabled(chosen && chosen->command.empty() && chosen->name != DumpPath);
    m_interpret->setVisible(chosen && isShaderPath(*chosen));
    m_run->setEnabled(chosen.has_value());
}

void SecondPathBar::chooseItem(int item)
{
    m_choice->clearFocus();
    if (const PathRequest* const path = m_choice->pathAt(item))
        return run(*path);
    showPaths();
    askForShader();
}

void SecondPathBar::askForShader()
{
    auto* const dialog = new QFileDialog(
        window(), tr("The second path's launch file, or a shader that has one beside it"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this,
            [this](const QString& file) { run({.shader = file.toStdString()}); });
    dialog->open();
}

void SecondPathBar::run(const PathRequest& chosen)
{
    PathRequest path = withoutPath(m_controller.path());
    std::tie(path.name, path.shader, path.command) = kernelOf(chosen);
    path.defines = chosen.defines;
    path.interpret = m_second.path() ? m_interpret->isChecked() : path.interpret;
    m_second.choose(path);
}

void SecondPathBar::runAsTyped()
{
    m_defines->clearFocus();
    PathRequest path = *m_second.path();
    path.defines = definesIn(m_defines->text().toStdString());
    run(path);
}

} // namespace convscope

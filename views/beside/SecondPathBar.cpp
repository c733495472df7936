#include "views/beside/SecondPathBar.h"

#include "debugger/Suiting.h"
#include "views/drawing/Theme.h"
#include "views/window/Choice.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QTextDocument>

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
    , m_choice(new Choice(tr("Second")))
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
        remember(m_controller.path());
        showPaths();
    });
    connect(&second, &SecondPath::pathChanged, this, [this] {
        const PathRequest& path = *m_second.path();
        m_defines->setText(definesLine(path.defines));
        m_interpret->setChecked(path.interpret);
        remember(path);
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

void SecondPathBar::remember(const PathRequest& path)
{
    if (path.shader.empty() && path.command.empty())
        return;
    const auto known = std::ranges::find(m_own, kernelOf(path), kernelOf);
    (known == m_own.end() ? m_own.emplace_back() : *known) = path;
}

void SecondPathBar::showPaths()
{
    m_choice->clear();
    m_items.clear();
    const auto add = [this](const PathRequest& path, std::string_view text, std::string_view help) {
        m_items.push_back(path);
        m_choice->addItem(qt(text));
        m_choice->setItemData(m_choice->count() - 1, Qt::convertFromPlainText(qt(help)),
                              Qt::ToolTipRole);
    };
    for (const Path& path : builtInPaths())
        add({std::string(path.name)}, path.name, path.summary);
    if (m_hasDump)
        add({std::string(DumpPath)}, DumpPath, "the case's own output");
    for (const PathRequest& path : m_own)
        add(path, fileNameOf(path.shader) + path.command, path.shader + path.command);

    const std::optional<PathRequest>& chosen = m_second.path();
    int index = -1;
    if (chosen) {
        index = int(std::ranges::find(m_items, kernelOf(*chosen), kernelOf) - m_items.begin());
        if (index == std::ssize(m_items))
            add(*chosen, chosen->name, "as it was chosen");
    }
    m_choice->addItem(tr("your shader…"));
    m_choice->setCurrentIndex(index);

    m_defines->setEnabled(chosen && chosen->command.empty() && chosen->name != DumpPath);
    m_interpret->setVisible(chosen && isShaderPath(*chosen));
    m_run->setEnabled(chosen.has_value());
}

void SecondPathBar::chooseItem(int item)
{
    m_choice->clearFocus();
    if (item < std::ssize(m_items))
        return run(m_items[size_t(item)]);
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

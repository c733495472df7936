#include "views/window/Opener.h"

#include "debugger/Suiting.h"
#include "debugger/UserShader.h"
#include "io/Descriptor.h"
#include "views/drawing/Theme.h"
#include "views/window/LaunchDialog.h"

#include <QFileDialog>
#include <QInputDialog>

namespace convscope {
namespace {

constexpr auto InputPatterns = "*.png *.jpg *.jpeg *.bmp *.npy";
constexpr auto ShaderPatterns = "*.json *.comp *.glsl *.hlsl *.compute *.spv";

bool isShaderOrLaunchFile(const std::string& file)
{
    try {
        return isShaderFile(file) || isLaunchFile(file);
    } catch (const InputError&) {
        return false; // opening it as a case says why it cannot be read
    }
}

} // namespace

Opener::Opener(Controller& controller, QWidget* window)
    : QObject(window)
    , m_controller(controller)
    , m_window(window)
{
    connect(&controller, &Controller::nodeNeeded, this, &Opener::askForNode);
}

std::string Opener::picture() const
{
    return m_controller.frame() ? m_controller.frame()->run->data.picture : "";
}

void Opener::openFile(const QString& file)
{
    const std::string name = file.toStdString();
    // The user's own kernel goes on to the next case, but a trace runs nothing.
    const PathRequest& present = m_controller.path();
    const PathRequest path =
        present.name.empty() && !isTraceFile(name) ? present : withoutPath(present);
    if (m_controller.frame() && (isPictureFile(name) || extensionOf(name) == ".npy"))
        m_controller.replaceInput(name, {});
    else if (isShaderOrLaunchFile(name))
        openShader(name);
    else if (extensionOf(name) == ".onnx")
        m_controller.openLoosely({.source = name}, picture(), path);
    else if (path.isChosen())
        m_controller.openLoosely({.source = name}, {}, path);
    else
        m_controller.open({.source = name}, path);
}

void Opener::openShader(const std::string& file)
{
    const auto run = [this, file] {
        PathRequest path = withoutPath(m_controller.path());
        path.shader = launchFileOf(file);
        m_controller.runNewShader(path);
    };
    if (QFileInfo::exists(qt(launchFileOf(file))))
        return run();
    auto* const dialog = new LaunchDialog(m_controller.jobs(), file, m_window);
    connect(dialog, &QDialog::accepted, this, run);
    dialog->open();
}

void Opener::askForAnything()
{
    askForFile(tr("Cases, models, traces, shaders and inputs (*.onnx *.convtrace %1 %2)")
                   .arg(ShaderPatterns, InputPatterns));
}

void Opener::askForInput()
{
    askForFile(tr("Pictures and tensors (%1)").arg(InputPatterns));
}

void Opener::askForShader()
{
    askForFile(tr("Shaders and launch files (%1)").arg(ShaderPatterns));
}

void Opener::askForFile(const QString& filter)
{
    auto* const dialog = new QFileDialog(m_window, tr("Open"), {}, filter + tr(";;All files (*)"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, &Opener::openFile);
    dialog->open();
}

void Opener::askForNode(const CaseRequest& request, const PathRequest& path,
                        const std::vector<ConvNode>& nodes)
{
    QStringList items;
    for (const ConvNode& node : nodes)
        items.append(qt(node.name + "  (" + node.summary + ")"));
    auto* const dialog = new QInputDialog(m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Open a layer"));
    dialog->setLabelText(tr("The model has %1 convolutions. Which one?").arg(nodes.size()));
    dialog->setComboBoxItems(items);
    dialog->setOption(QInputDialog::UseListViewForComboBoxItems);
    dialog->setTextValue(items.front());
    dialog->resize(560, 400);
    connect(dialog, &QInputDialog::textValueSelected, this, [=, this](const QString& item) {
        CaseRequest chosen = request;
        chosen.node = nodes.at(size_t(items.indexOf(item))).name;
        m_controller.openLoosely(chosen, picture(), path);
    });
    dialog->open();
}

void Opener::askWhereToSave()
{
    auto* const dialog =
        new QFileDialog(m_window, tr("Save a trace, with its tensors and the kernel's source"), {},
                        tr("Traces (*.convtrace)"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(qt(TraceExtension));
    dialog->selectFile(
        qt(descriptorOf(m_controller.frame()->problem()) + std::string(TraceExtension)));
    connect(dialog, &QFileDialog::fileSelected, this,
            [this](const QString& file) { m_controller.saveTrace(file.toStdString()); });
    dialog->open();
}

} // namespace convscope

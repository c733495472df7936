#include "views/window/Opener.h"

#include "debugger/Suiting.h"
#include "debugger/UserShader.h"
#include "io/Descriptor.h"
#include "lessons/Shelf.h"
#include "views/drawing/Theme.h"
#include "views/window/LaunchDialog.h"
#include "views/window/LayersDialog.h"

#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QInputDialog>
#include <QMimeData>

namespace convscope {
namespace {

constexpr auto InputPatterns =
    "*.png *.jpg *.jpeg *.bmp *.npy *.npz *.safetensors *.pb *.csv *.tsv *.txt *.bin *.raw";
constexpr auto ShaderPatterns = "*.json *.comp *.glsl *.hlsl *.compute *.spv";
constexpr Index SuggestedSize = 32;

} // namespace

Opener::Opener(Controller& controller, QWidget* window)
    : QObject(window)
    , m_controller(controller)
    , m_window(window)
    , m_recognition(controller.jobs(), Jobs::Errands)
{
    connect(&m_recognition, &Task::failed, &controller, &Controller::failed);
}

void Opener::recognise(const CaseRequest& request,
                       const std::function<void(const Arrival&)>& proceed)
{
    m_recognition.start([=, this](const Task::Link&) -> Finish {
        const QFileInfo source(qt(request.source));
        const QString file = source.isFile() || source.isDir() ? source.filePath() : QString();
        return [=, this, arrival = arrivalOf(request)] {
            if (!file.isEmpty())
                Q_EMIT fileOpened(file);
            proceed(arrival);
        };
    });
}

void Opener::start(const CaseRequest& request, const PathRequest& path, const Target& target)
{
    if (!m_controller.frame())
        m_controller.runPath(path); // the device and the settings hold for whatever opens
    const auto openExactly = [=, this](const CaseRequest& whole) {
        m_controller.open(whole, path, target);
    };
    recognise(request, [=, this](const Arrival& arrival) {
        if (arrival.kind == Arrival::SeveralLayers && target.output.empty())
            openLayers(request, path);
        else if (arrival.kind == Arrival::LacksInputShape)
            askForShape(request, arrival.inputShape, openExactly);
        else
            openExactly(request);
    });
}

void Opener::open(const QString& source)
{
    const CaseRequest request{source.toStdString()};
    if (extensionOf(request.source) == lessons::LessonExtension) {
        Q_EMIT lessonArrived(source);
        return;
    }
    recognise(request, [=, this](const Arrival& arrival) { openArrival(request, arrival); });
}

void Opener::openArrival(CaseRequest request, const Arrival& arrival)
{
    const std::string name = request.source;
    const Case* const shown = m_controller.frame() ? &m_controller.frame()->run->data : nullptr;
    const std::string picture = shown ? shown->picture : "";
    // The user's own kernel goes on to the next case, but a trace runs nothing.
    const PathRequest present = m_controller.path();
    const PathRequest path =
        present.name.empty() && !isTraceFile(name) ? present : withoutPath(present);
    if (arrival.kind == Arrival::OneTensor && shown) {
        m_controller.replaceInput(name, {});
    } else if (arrival.kind == Arrival::Shader) {
        openShader(name);
    } else if (arrival.kind == Arrival::SeveralLayers) {
        openLayers(request, path);
    } else if (arrival.kind == Arrival::LacksInputShape) {
        askForShape(request, arrival.inputShape, [this](const CaseRequest& whole) {
            m_controller.openLoosely(whole, {}, m_controller.path());
        });
    } else if (arrival.kind == Arrival::Line) {
        if (shown && shown->generated.contains(Role::Input))
            request.generator.fill = shown->generated.at(Role::Input).fill;
        m_controller.openLoosely(request, looksLikeDescriptor(name) ? picture : "", present);
    } else if (extensionOf(name) == ".onnx") {
        m_controller.openLoosely(request, picture, path);
    } else if (path.isChosen()) {
        m_controller.openLoosely(request, {}, path);
    } else {
        m_controller.open(request, path);
    }
}

QString Opener::sourceIn(const QMimeData* mime)
{
    if (!mime)
        return {};
    return mime->hasUrls() ? mime->urls().value(0).toLocalFile() : mime->text().trimmed();
}

void Opener::paste()
{
    const QString source = sourceIn(QGuiApplication::clipboard()->mimeData());
    if (source.isEmpty())
        Q_EMIT m_controller.failed(tr("The clipboard holds no text and no file."));
    else
        open(source);
}

void Opener::openLayers(const CaseRequest& request, const PathRequest& path)
{
    delete m_layers;
    m_layers = new LayersDialog(m_controller, request, path, m_window);
    Q_EMIT layersListed();
    showLayers();
}

void Opener::showLayers()
{
    m_layers->show();
    m_layers->raise();
    m_layers->activateWindow();
}

void Opener::askForShape(const CaseRequest& request, Shape shape,
                         const std::function<void(const CaseRequest&)>& proceed)
{
    std::ranges::replace(shape, Index{0}, SuggestedSize);
    auto* const dialog = new QInputDialog(m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("The input's shape"));
    dialog->setLabelText(tr("A module does not say how large its input is. Give its shape, as %1:")
                             .arg(qt(axisLetters("NC", shape.size() - 2))));
    dialog->setTextValue(qt(shapeText(shape)));
    connect(dialog, &QInputDialog::textValueSelected, this, [=](const QString& typed) {
        CaseRequest whole = request;
        whole.flags["input_shape"] = typed.toStdString();
        proceed(whole);
    });
    dialog->open();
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
    askForFile(tr("Cases, models, traces, shaders and inputs (*.onnx *.convtrace *.log %1 %2)")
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
    connect(dialog, &QFileDialog::fileSelected, this, &Opener::open);
    dialog->open();
}

void Opener::askForFolder()
{
    auto* const dialog = new QFileDialog(m_window, tr("Open a case, captures or an ONNX test"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    connect(dialog, &QFileDialog::fileSelected, this, &Opener::open);
    dialog->open();
}

} // namespace convscope

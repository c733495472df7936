#include "views/window/Toolbar.h"

#include "debugger/Report.h"
#include "io/Descriptor.h"
#include "problem/Fill.h"
#include "views/drawing/Theme.h"
#include "views/window/ComparisonDialog.h"
#include "views/window/SettingsDialog.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QInputDialog>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QStylePainter>
#include <QToolButton>

namespace convscope {
namespace {

constexpr auto Photograph = "example:cat.png";
constexpr auto InputFilter = "Pictures and tensors (*.png *.jpg *.jpeg *.bmp *.npy)";

/// The items of the data menu that come before the fills.
enum DataItem : std::uint8_t { OwnData, PhotographData, FileData, FirstFill };

/// A combo box that shows its name before its value.
class Choice final : public QComboBox {
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QStylePainter painter(this);
        QStyleOptionComboBox option;
        initStyleOption(&option);
        option.currentText = caption();
        painter.drawComplexControl(QStyle::CC_ComboBox, option);
        painter.drawControl(QStyle::CE_ComboBoxLabel, option);
    }

    QString caption() const
    {
        return QString("%1: %2 ▾")
            .arg(accessibleName(), fontMetrics().elidedText(currentText(), Qt::ElideRight, 150));
    }

    QSize sizeHint() const override
    {
        return {fontMetrics().horizontalAdvance(caption()) + 30, QComboBox::sizeHint().height()};
    }

    QSize minimumSizeHint() const override { return sizeHint(); }
};

} // namespace

Toolbar::Toolbar(Controller& controller)
    : m_controller(controller)
    , m_descriptor(new QLineEdit)
    , m_settings(keyedButton("settings", tr("Settings…"), Qt::CTRL | Qt::Key_Comma))
    , m_compare(keyedButton("compare", tr("Compare paths…"), Qt::CTRL | Qt::Key_K))
    , m_save(keyedButton("saveTrace", tr("Save trace…"), QKeySequence::Save))
{
    auto* const row = new QHBoxLayout(this);
    row->setContentsMargins({});
    auto* const open = keyedButton("open", tr("Open…"), QKeySequence::Open);
    row->addWidget(open);
    addExamples();
    m_descriptor->setObjectName("descriptor");
    m_descriptor->setAccessibleName(tr("Problem"));
    m_descriptor->setFont(theme::fixedFont());
    m_descriptor->setPlaceholderText("mb1ic3ih32oc8kh3ph1");
    m_descriptor->setMaximumWidth(380);
    row->addWidget(m_descriptor, 4);
    m_data = addChoice(tr("Data"));
    m_path = addChoice(tr("Path"));
    m_device = addChoice(tr("Device"));
    row->addWidget(m_settings);
    row->addStretch(1);
    row->addWidget(m_compare);

    row->addWidget(m_save);

    m_path->setMaxVisibleItems(40);
    m_data->addItems({tr("the case's own"), "cat.png", tr("a picture or .npy file…")});
    for (const auto& fill : FillNames)
        m_data->addItem(qt(fill.name));
    for (const Path& path : builtInPaths()) {
        m_path->addItem(qt(path.name));
        m_path->setItemData(m_path->count() - 1, qt(path.summary), Qt::ToolTipRole);
    }
    for (QWidget* widget :
         std::initializer_list<QWidget*>{m_data, m_path, m_settings, m_compare, m_save})
        widget->setEnabled(false);

    connect(open, &QPushButton::clicked, this, [this] {
        askForFile(tr("Cases, models, traces and inputs (*.json *.onnx *.convtrace *.png *.jpg "
                      "*.jpeg *.bmp *.npy);;All files (*)"));
    });
    connect(m_save, &QPushButton::clicked, this, &Toolbar::askWhereToSave);
    connect(m_settings, &QPushButton::clicked, this, &Toolbar::askForSettings);
    connect(m_compare, &QPushButton::clicked, this, &Toolbar::comparePaths);
    connect(m_descriptor, &QLineEdit::returnPressed, this, &Toolbar::openDescriptor);
    connect(m_data, &QComboBox::activated, this, &Toolbar::chooseData);
    connect(m_path, &QComboBox::activated, this, [this] { m_controller.runPath(chosenPath()); });
    connect(m_device, &QComboBox::activated, this, [this](int item) {
        const bool interpret = item >= std::ssize(m_devices);
        m_asked.device = interpret ? std::nullopt : std::optional<Index>(item);
        m_asked.interpret = interpret;
        m_controller.runPath(chosenPath());
    });
    connect(&controller, &Controller::devicesListed, this, &Toolbar::showDevices);
    connect(&controller, &Controller::nodeNeeded, this, &Toolbar::askForNode);
    connect(&controller, &Controller::opened, this, [this](const FramePointer& frame) {
        m_running = m_asked;
        m_descriptor->setText(qt(descriptorOf(frame->problem())));
        m_descriptor->setCursorPosition(0);
        m_descriptor->setToolTip(qt(problemSummary(frame->problem())));
        m_descriptor->clearFocus();
        showRun(*frame->run);
    });
    // What was typed stays, to be corrected.
    connect(&controller, &Controller::failed, this, [this] {
        setDeviceAndChecks(m_running);
        if (m_controller.frame())
            showRun(*m_controller.frame()->run);
    });
}

QComboBox* Toolbar::addChoice(const QString& name)
{
    auto* const choice = new Choice;
    choice->setObjectName(name.toLower());
    choice->setAccessibleName(name);
    choice->setStyleSheet("QAbstractItemView { min-width: 260px; }");
    connect(choice, &QComboBox::currentTextChanged, choice, &QWidget::updateGeometry);
    layout()->addWidget(choice);
    return choice;
}

void Toolbar::addExamples()
{
    auto* const button = new QToolButton;
    button->setObjectName("examples");
    button->setText(tr("Examples ▾"));
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(new QMenu(button));
    for (const Path& path : builtInPaths()) {
        if (path.isFaulty() && !(&path - 1)->isFaulty())
            button->menu()->addSeparator();
        button->menu()->addAction(qt(path.name) + '\t' + qt(path.summary), this, [this, &path] {
            PathRequest request = m_asked;
            request.name = path.name;
            m_controller.open({.source = std::string(path.example), .flags = path.exampleFlags},
                              request);
        });
    }
    layout()->addWidget(button);
}

void Toolbar::setDeviceAndChecks(const PathRequest& path)
{
    m_asked = {.device = path.device, .interpret = path.interpret, .checks = path.checks};
    m_device->setCurrentIndex(
        int(path.interpret ? std::ssize(m_devices) : path.device.value_or(0)));
}

void Toolbar::showDevices(const std::vector<DeviceInfo>& devices)
{
    m_devices = devices;
    m_device->clear();
    for (const DeviceInfo& device : devices)
        m_device->addItem(qt(device.name));
    m_device->addItem(tr("interpreter"));
    setDeviceAndChecks(m_asked);
}

void Toolbar::showRun(const Run& run)
{
    const auto generated = run.data.generated.find(Role::Input);
    m_data->setItemText(OwnData, run.data.picture.empty() ? tr("the case's own")
                                                          : qt(fileNameOf(run.data.picture)));
    m_data->setCurrentIndex(
        generated == run.data.generated.end() ? OwnData : FirstFill + int(generated->second.fill));
    if (run.data.picture == Photograph) {
        m_data->setItemText(OwnData, tr("the case's own"));
        m_data->setCurrentIndex(PhotographData);
    }

    const auto builtIn = int(builtInPaths().size());
    while (m_path->count() > builtIn)
        m_path->removeItem(builtIn);
    if (run.data.actual)
        m_path->addItem(qt(DumpPath));
    if (m_path->findText(qt(run.path)) < 0)
        m_path->addItem(qt(run.path));
    m_path->setCurrentText(qt(run.path));
    for (QWidget* widget :
         std::initializer_list<QWidget*>{m_data, m_path, m_settings, m_compare, m_save})
        widget->setEnabled(true);
}

PathRequest Toolbar::chosenPath() const
{
    PathRequest path = m_asked;
    path.name = m_controller.frame() ? m_path->currentText().toStdString() : "";
    if (m_controller.frame() && m_controller.frame()->run->path == path.name)
        path.defines = m_controller.frame()->run->defines;
    return path;
}

void Toolbar::askForSettings()
{
    auto* const dialog = new SettingsDialog(*m_controller.frame()->run, m_asked.checks, this);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        m_asked.checks = dialog->checks();
        PathRequest path = chosenPath();
        path.defines = dialog->defines();
        m_controller.runPath(path);
    });
    dialog->open();
}

void Toolbar::comparePaths()
{
    auto* const dialog = new ComparisonDialog(m_controller, this);
    connect(dialog, &ComparisonDialog::pathChosen, this, [this](const QString& name) {
        m_path->setCurrentText(name);
        m_controller.runPath(chosenPath());
    });
    m_controller.comparePaths(m_asked);
    dialog->open();
}

void Toolbar::openDescriptor()
{
    CaseRequest request{.source = m_descriptor->text().trimmed().toStdString()};
    const FramePointer& frame = m_controller.frame();
    if (request.source.empty() || (frame && request.source == descriptorOf(frame->problem())))
        return m_descriptor->clearFocus();
    if (!looksLikeDescriptor(request.source))
        return openFile(qt(request.source));
    if (m_data->currentIndex() >= FirstFill)
        request.generator.fill = Fill(m_data->currentIndex() - FirstFill);
    m_controller.openLoosely(request, frame ? frame->run->data.picture : "", chosenPath());
}

void Toolbar::chooseData()
{
    const int item = m_data->currentIndex();
    if (item == PhotographData)
        return m_controller.replaceInput(Photograph, {}, chosenPath());
    if (item >= FirstFill)
        return m_controller.replaceInput({}, {.fill = Fill(item - FirstFill)}, chosenPath());
    showRun(*m_controller.frame()->run);
    if (item == FileData)
        askForFile(InputFilter);
}

void Toolbar::openFile(const QString& file)
{
    const std::string name = file.toStdString();
    const FramePointer& frame = m_controller.frame();
    if (frame && (isPictureFile(name) || extensionOf(name) == ".npy"))
        m_controller.replaceInput(name, {}, chosenPath());
    else if (extensionOf(name) == ".onnx")
        m_controller.openLoosely({.source = name}, frame ? frame->run->data.picture : "", m_asked);
    else
        m_controller.open({.source = name}, m_asked);
}

void Toolbar::askForFile(const QString& filter)
{
    auto* const dialog = new QFileDialog(this, tr("Open"), {}, filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, &Toolbar::openFile);
    dialog->open();
}

void Toolbar::askForNode(const CaseRequest& request, const std::vector<ConvNode>& nodes)
{
    QStringList items;
    for (const ConvNode& node : nodes)
        items.append(qt(node.name + "  (" + node.summary + ")"));
    auto* const dialog = new QInputDialog(this);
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
        const FramePointer& frame = m_controller.frame();
        m_controller.openLoosely(chosen, frame ? frame->run->data.picture : "", m_asked);
    });
    dialog->open();
}

void Toolbar::askWhereToSave()
{
    auto* const dialog =
        new QFileDialog(this, tr("Save a trace, with its tensors and the kernel's source"), {},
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

#include "views/window/Toolbar.h"

#include "debugger/Report.h"
#include "debugger/Suiting.h"
#include "io/Descriptor.h"
#include "problem/Fill.h"
#include "views/drawing/Theme.h"
#include "views/window/ComparisonDialog.h"
#include "views/window/Opener.h"
#include "views/window/PathChoice.h"
#include "views/window/SettingsDialog.h"
#include "views/window/ShrinkDialog.h"
#include "views/window/SweepDialog.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QToolButton>

namespace convscope {
namespace {

constexpr auto Photograph = "example:cat.png";

/// The items of the data menu that come before the fills.
enum DataItem : std::uint8_t { OwnData, PhotographData, FileData, FirstFill };

} // namespace

Toolbar::Toolbar(Controller& controller, Opener& opener)
    : m_controller(controller)
    , m_opener(opener)
    , m_descriptor(new QLineEdit)
    , m_data(new Choice(tr("Data")))
    , m_device(new Choice(tr("Device")))
{
    auto* const row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(5);
    auto* const open = keyedButton("open", tr("Open…"), QKeySequence::Open);
    row->addWidget(open);
    addExamples();
    m_descriptor->setObjectName("descriptor");
    m_descriptor->setAccessibleName(tr("Problem"));
    m_descriptor->setFont(theme::fixedFont());
    m_descriptor->setPlaceholderText("mb1ic3ih32oc8kh3ph1");
    m_descriptor->setMaximumWidth(380);
    m_descriptor->setMinimumWidth(200);
    row->addWidget(m_descriptor, 40);
    auto* const path = new PathChoice(controller);
    m_needRun = {m_data, path};
    for (QWidget* choice : std::initializer_list<QWidget*>{m_data, path, m_device})
        row->addWidget(choice);
    addButton("settings", tr("Settings…"), Qt::CTRL | Qt::Key_Comma, [this] { askForSettings(); });
    row->addStretch(1);
    addButton("compare", tr("Compare…"), Qt::CTRL | Qt::Key_K,
              [this] { (new ComparisonDialog(m_controller, this))->open(); });
    addButton("sweep", tr("Sweep…"), Qt::CTRL | Qt::Key_E,
              [this] { (new SweepDialog(m_controller, this))->show(); });
    addButton("shrink", tr("Shrink…"), Qt::CTRL | Qt::Key_M,
              [this] { (new ShrinkDialog(m_controller, this))->show(); });
    addButton("saveTrace", tr("Save trace…"), QKeySequence::Save,
              [this] { m_opener.askWhereToSave(); });

    m_data->addItems({tr("the case's own"), "cat.png", tr("a picture or .npy file…")});
    for (const auto& fill : FillNames)
        m_data->addItem(qt(fill.name));
    for (QWidget* widget : m_needRun)
        widget->setEnabled(false);

    connect(open, &QPushButton::clicked, &opener, &Opener::askForAnything);
    connect(path, &PathChoice::shaderWanted, &opener, &Opener::askForShader);
    connect(m_descriptor, &QLineEdit::returnPressed, this, &Toolbar::openDescriptor);
    connect(m_data, &QComboBox::activated, this, &Toolbar::chooseData);
    connect(m_device, &QComboBox::activated, this, &Toolbar::chooseDevice);
    connect(&controller, &Controller::devicesListed, this, &Toolbar::showDevices);
    connect(&controller, &Controller::opened, this, [this](const FramePointer& frame) {
        m_descriptor->setText(qt(descriptorOf(frame->problem())));
        m_descriptor->setCursorPosition(0);
        m_descriptor->setToolTip(qt(problemSummary(frame->problem())));
        m_descriptor->clearFocus();
        showRun(*frame->run);
    });
    // What was typed stays, to be corrected.
    connect(&controller, &Controller::failed, this, [this] {
        if (m_controller.frame())
            showRun(*m_controller.frame()->run);
    });
}

void Toolbar::addButton(const char* name, const QString& text, const QKeySequence& key,
                        const std::function<void()>& act)
{
    QPushButton* const button = keyedButton(name, text, key);
    connect(button, &QPushButton::clicked, this, act);
    layout()->addWidget(m_needRun.emplace_back(button));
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
            PathRequest request = withoutPath(m_controller.path());
            request.name = path.name;
            m_controller.open({.source = std::string(path.example), .flags = path.exampleFlags},
                              request);
        });
    }
    layout()->addWidget(button);
}

void Toolbar::showDevices(const std::vector<DeviceInfo>& devices)
{
    m_device->clear();
    for (const DeviceInfo& device : devices)
        m_device->addItem(qt(device.name));
    m_device->addItem(tr("interpreter"));
    showDevice();
}

void Toolbar::showDevice()
{
    const PathRequest& path = m_controller.path();
    m_device->setCurrentIndex(path.interpret ? m_device->count() - 1
                                             : int(path.device.value_or(0)));
}

void Toolbar::chooseDevice(int item)
{
    PathRequest path = m_controller.path();
    path.interpret = item == m_device->count() - 1;
    path.device = path.interpret ? std::nullopt : std::optional<Index>(item);
    m_controller.runPath(path);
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
    showDevice();
    for (QWidget* widget : m_needRun)
        widget->setEnabled(true);
}

void Toolbar::askForSettings()
{
    auto* const dialog = new SettingsDialog(*m_controller.frame()->run, m_controller.path(), this);
    connect(dialog, &QDialog::accepted, this,
            [this, dialog] { m_controller.runPath(dialog->path()); });
    dialog->open();
}

void Toolbar::openDescriptor()
{
    CaseRequest request{.source = m_descriptor->text().trimmed().toStdString()};
    const FramePointer& frame = m_controller.frame();
    if (request.source.empty() || (frame && request.source == descriptorOf(frame->problem())))
        return m_descriptor->clearFocus();
    if (!looksLikeDescriptor(request.source) || QFileInfo(qt(request.source)).isFile())
        return m_opener.openFile(qt(request.source));
    if (m_data->currentIndex() >= FirstFill)
        request.generator.fill = Fill(m_data->currentIndex() - FirstFill);
    m_controller.openLoosely(request, frame ? frame->run->data.picture : "", m_controller.path());
}

void Toolbar::chooseData()
{
    const int item = m_data->currentIndex();
    if (item == PhotographData)
        return m_controller.replaceInput(Photograph, {});
    if (item >= FirstFill)
        return m_controller.replaceInput({}, {.fill = Fill(item - FirstFill)});
    showRun(*m_controller.frame()->run);
    if (item == FileData)
        m_opener.askForInput();
}

} // namespace convscope

#include "views/window/Toolbar.h"

#include "debugger/Report.h"
#include "debugger/Suiting.h"
#include "io/Descriptor.h"
#include "problem/Fill.h"
#include "views/commands/Command.h"
#include "views/drawing/Theme.h"
#include "views/window/ComparisonDialog.h"
#include "views/window/EditorDialog.h"
#include "views/window/Opener.h"
#include "views/window/PathChoice.h"
#include "views/window/SettingsDialog.h"
#include "views/window/ShrinkDialog.h"
#include "views/window/SweepDialog.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QToolButton>

namespace convscope {
namespace {

constexpr auto Photograph = "example:cat.png";

/// The items of the data menu that come before the fills.
enum DataItem : std::uint8_t { OwnData, PhotographData, FileData, FirstFill };

/// Several lines cannot be read or mended in one, so pasting them opens them at once.
class ProblemBox final : public QLineEdit {
public:
    explicit ProblemBox(Opener& opener)
        : m_opener(opener)
    {
        setMaxLength(INT_MAX);
    }

protected:
    void keyPressEvent(QKeyEvent* event) override
    {
        if (event->matches(QKeySequence::Paste)
            && QGuiApplication::clipboard()->text().trimmed().contains('\n'))
            m_opener.paste();
        else
            QLineEdit::keyPressEvent(event);
    }

private:
    Opener& m_opener;
};

} // namespace

Toolbar::Toolbar(Controller& controller, Opener& opener)
    : m_controller(controller)
    , m_opener(opener)
    , m_descriptor(new ProblemBox(opener))
    , m_data(new Choice(tr("Data")))
    , m_device(new Choice(tr("Device")))
{
    auto* const row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(5);
    addOpen();
    addExamples();
    m_descriptor->setObjectName("descriptor");
    m_descriptor->setAccessibleName(tr("Problem"));
    m_descriptor->setFont(theme::fixedFont());
    m_descriptor->setPlaceholderText("mb1ic3ih32oc8kh3ph1");
    m_descriptor->setMaximumWidth(380);
    m_descriptor->setMinimumWidth(165);
    m_device->setMaximumWidth(180);
    row->addWidget(m_descriptor, 40);
    addButton("edit", tr("Edit…"), Qt::CTRL | Qt::Key_P,
              [this] { (new EditorDialog(m_controller, this))->show(); });
    auto* const path = new PathChoice(controller);
    m_needRun.insert(m_needRun.end(), {m_data, path});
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

    m_data->addItems({tr("the case's own"), "cat.png", tr("a picture or tensor file…")});
    for (const auto& fill : FillNames)
        m_data->addItem(qt(fill.name));
    for (QWidget* widget : m_needRun)
        widget->setEnabled(false);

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
    QPushButton* const button = keyedButton(name, text, key, Menu::Problem);
    connect(button, &QPushButton::clicked, this, act);
    layout()->addWidget(m_needRun.emplace_back(button));
}

QMenu* Toolbar::addMenu(const char* name, const QString& text)
{
    auto* const button = new QToolButton;
    button->setObjectName(name);
    button->setText(text + " ▾");
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(new QMenu(button));
    layout()->addWidget(button);
    return button->menu();
}

void Toolbar::addOpen()
{
    QMenu* const menu = addMenu("open", tr("Open"));
    const auto add = [&](const QString& text, const QKeySequence& key, void (Opener::*act)()) {
        QAction* const action = menu->addAction(text, &m_opener, act);
        action->setShortcut(key);
        addAction(action);
    };
    add(tr("A file…"), QKeySequence::Open, &Opener::askForAnything);
    add(tr("A folder…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, &Opener::askForFolder);
    add(tr("What is on the clipboard"), QKeySequence::Paste, &Opener::paste);
}

void Toolbar::addExamples()
{
    QMenu* const menu = addMenu("examples", tr("Examples"));
    for (const Path& path : builtInPaths()) {
        if (path.isFaulty() && !(&path - 1)->isFaulty())
            menu->addSeparator();
        menu->addAction(qt(path.name) + '\t' + qt(path.summary), this, [this, &path] {
            PathRequest request = withoutPath(m_controller.path());
            request.name = path.name;
            m_controller.open({.source = std::string(path.example), .flags = path.exampleFlags},
                              request);
        });
    }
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
    const QString text = m_descriptor->text().trimmed();
    const FramePointer& frame = m_controller.frame();
    if (text.isEmpty() || (frame && text == qt(descriptorOf(frame->problem()))))
        return m_descriptor->clearFocus();
    m_opener.open(text);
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

#include "views/window/Toolbar.h"

#include "debugger/Report.h"
#include "io/Descriptor.h"
#include "problem/Fill.h"
#include "views/commands/Command.h"
#include "views/drawing/Theme.h"
#include "views/window/Opener.h"
#include "views/window/PathChoice.h"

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

Toolbar::Toolbar(Controller& controller, Opener& opener, QWidget* window)
    : QWidget(window)
    , m_controller(controller)
    , m_opener(opener)
    , m_descriptor(new ProblemBox(opener))
    , m_data(new Choice(tr("Data")))
    , m_device(new Choice(tr("Device")))
{
    auto* const row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(5);
    addMenu("open", tr("Open"), new QMenu(this))
        ->addActions(commandNamed("openFile")->parent()->findChildren<QAction*>());
    addMenu("examples", tr("Examples"), commandNamed("examples")->menu());
    addButton("lessons", tr("Lessons"));
    m_descriptor->setObjectName("descriptor");
    m_descriptor->setAccessibleName(tr("Problem"));
    m_descriptor->setFont(theme::fixedFont());
    m_descriptor->setPlaceholderText("mb1ic3ih32oc8kh3ph1");
    m_descriptor->setMaximumWidth(380);
    m_descriptor->setMinimumWidth(165);
    m_device->setMaximumWidth(180);
    row->addWidget(m_descriptor, 40);
    addButton("edit", tr("Edit…"));
    auto* const path = new PathChoice(controller);
    for (QWidget* choice : std::initializer_list<QWidget*>{m_data, path, m_device})
        row->addWidget(choice);
    addButton("settings", tr("Settings…"));
    row->addStretch(1);
    addButton("shrink", tr("Shrink…"));
    addButton("export", tr("Export report…"));
    addKeys(path);

    m_data->addItems({tr("the case's own"), "cat.png", tr("a picture or tensor file…")});
    for (const auto& fill : FillNames)
        m_data->addItem(qt(fill.name));
    for (QWidget* choice : std::initializer_list<QWidget*>{m_data, path}) {
        choice->setEnabled(false);
        connect(&controller, &Controller::opened, choice, [choice] { choice->setEnabled(true); });
    }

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

Command* Toolbar::commandNamed(const char* name) const
{
    return parent()->findChild<Command*>(name);
}

void Toolbar::addButton(const char* command, const QString& text)
{
    layout()->addWidget(commandButton(commandNamed(command), text));
}

QMenu* Toolbar::addMenu(const char* name, const QString& text, QMenu* menu)
{
    auto* const button = new QToolButton;
    button->setObjectName(name);
    button->setText(text + " ▾");
    button->setAccessibleName(text);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(menu);
    layout()->addWidget(button);
    return menu;
}

void Toolbar::addKeys(QComboBox* path)
{
    connect(new Command(this, Menu::Problem, "typeProblem", tr("Type a problem"),
                        {Qt::CTRL | Qt::Key_T}),
            &QAction::triggered, this, [this] {
                m_descriptor->setFocus();
                m_descriptor->selectAll();
            });
    for (QComboBox* choice : {m_data, path, m_device}) {
        connect(new Command(this, Menu::Problem, "choose " + choice->objectName(),
                            tr("Choose the %1…").arg(choice->objectName())),
                &QAction::triggered, choice, [choice] {
                    if (choice->isEnabled())
                        choice->showPopup();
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

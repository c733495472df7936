#include "views/window/MainWindow.h"

#include "io/Descriptor.h"
#include "views/commands/MenuBar.h"
#include "views/drawing/Theme.h"
#include "views/panels/Banner.h"
#include "views/panels/TimelineView.h"
#include "views/window/Appearance.h"
#include "views/window/History.h"
#include "views/window/MessageBar.h"
#include "views/window/Opener.h"
#include "views/window/Panels.h"
#include "views/window/ProgressBar.h"
#include "views/window/Toolbar.h"
#include "views/window/WindowCommands.h"

#include <QBoxLayout>
#include <QDropEvent>
#include <QPushButton>
#include <QSettings>

namespace convscope {

MainWindow::MainWindow(Devices& devices)
    : m_controller(devices)
    , m_opener(new Opener(m_controller, this))
    , m_docks(new Docks)
{
    setWindowTitle("convscope");
    setAcceptDrops(true);
    setFocusPolicy(Qt::ClickFocus);
    resize(1600, 960);
    restoreGeometry(QSettings().value("geometry").toByteArray());

    // The menus list commands in the order in which their owners join the window.
    addOpeningCommands(*this, m_controller, *m_opener);
    addProblemCommands(*this, m_controller);
    const auto* const history = new History(m_controller, this);
    auto* const menus = new MenuBar;
    auto* const menuRow = new QHBoxLayout;
    menuRow->setSpacing(2);
    menuRow->addWidget(menus, 1);
    for (const auto& [name, arrow] : {std::pair{"goBack", "←"}, std::pair{"goForward", "→"}}) {
        QPushButton* const button = commandButton(history->findChild<Command*>(name), arrow);
        button->setProperty("role", "tab");
        menuRow->addWidget(button);
    }
    const auto* const panels = new Panels(m_controller, *m_opener, *m_docks, *menuRow);

    auto* const top = new QVBoxLayout;
    top->setSpacing(2);
    top->addLayout(menuRow);
    auto* const message = new MessageBar;
    QPushButton* const layers =
        keyedButton("layers", tr("Layers…"), Qt::CTRL | Qt::Key_L, Menu::Problem);
    layers->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    layers->hide();
    auto* const verdict = new QGridLayout;
    verdict->addWidget(layers, 0, 0);
    verdict->addWidget(panels->banner(), 0, 1);
    verdict->addWidget(new ProgressBar(m_controller), 0, 1);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(10, 2, 10, 8);
    column->setSpacing(6);
    column->addLayout(top);
    column->addWidget(message);
    column->addLayout(verdict);
    column->addWidget(m_docks, 1);
    column->addWidget(panels->timeline());
    top->addWidget(new Toolbar(m_controller, *m_opener, this));

    m_appearance = new Appearance(this);
    addHelpCommands(*this, *menus);
    menus->gather(*this);
    m_docks->readSettings();
    setFocus();

    connect(m_opener, &Opener::layersListed, layers, &QWidget::show);
    connect(layers, &QPushButton::clicked, m_opener, &Opener::showLayers);
    connect(&m_controller, &Controller::failed, message, &MessageBar::showMessage);
    connect(&m_controller, &Controller::saved, message,
            [message](const QString& file) { message->showMessage(tr("Saved %1").arg(file)); });
    connect(&m_controller, &Controller::opened, this, [this, message](const FramePointer& frame) {
        message->hide();
        setWindowTitle(qt(descriptorOf(frame->problem()) + " – convscope"));
    });
}

MainWindow::~MainWindow()
{
    hide();
    m_controller.jobs().close();
    while (!children().isEmpty())
        delete children().constLast();
}

void MainWindow::start(const CaseRequest& request, const PathRequest& path, const Target& target)
{
    m_opener->start(request, path, target);
    m_controller.listDevices();
}

void MainWindow::closeEvent(QCloseEvent* /*event*/)
{
    m_docks->writeSettings();
    QSettings().setValue("geometry", saveGeometry());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (!Opener::sourceIn(event->mimeData()).isEmpty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    m_opener->open(Opener::sourceIn(event->mimeData()));
}

} // namespace convscope

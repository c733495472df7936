#include "views/window/MainWindow.h"

#include "io/Descriptor.h"
#include "views/commands/MenuBar.h"
#include "views/drawing/Theme.h"
#include "views/panels/Banner.h"
#include "views/panels/TimelineView.h"
#include "views/window/MessageBar.h"
#include "views/window/Opener.h"
#include "views/window/Panels.h"
#include "views/window/ProgressBar.h"
#include "views/window/Toolbar.h"

#include <QBoxLayout>
#include <QDropEvent>
#include <QPushButton>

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

    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(10, 2, 10, 8);
    column->setSpacing(6);
    auto* const top = new QVBoxLayout;
    top->setSpacing(2);
    column->addLayout(top);
    auto* const menuRow = new QHBoxLayout;
    top->addLayout(menuRow);
    auto* const toolbar = new Toolbar(m_controller, *m_opener);
    top->addWidget(toolbar);
    top->addWidget(new ProgressBar(m_controller));
    auto* const menus = new MenuBar;
    menuRow->addWidget(menus, 1);

    auto* const message = new MessageBar;
    column->addWidget(message);
    auto* const verdict = new QHBoxLayout;
    column->addLayout(verdict);
    column->addWidget(m_docks, 1);
    const auto* const panels = new Panels(m_controller, *m_opener, *m_docks, *menuRow);
    QPushButton* const layers =
        keyedButton("layers", tr("Layers…"), Qt::CTRL | Qt::Key_L, Menu::Problem);
    layers->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    layers->hide();
    verdict->addWidget(layers);
    verdict->addWidget(panels->banner(), 1);
    column->addWidget(panels->timeline());

    menus->gather(*this);
    m_docks->arrange(m_docks->layoutName());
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
    while (!children().isEmpty())
        delete children().constLast();
}

void MainWindow::start(const CaseRequest& request, const PathRequest& path, const Target& target)
{
    m_opener->start(request, path, target);
    m_controller.listDevices();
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

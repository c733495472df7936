#include "views/window/MainWindow.h"

#include "io/Descriptor.h"
#include "views/drawing/Theme.h"
#include "views/panels/Banner.h"
#include "views/panels/ChannelsView.h"
#include "views/panels/ErrorView.h"
#include "views/panels/FindingsView.h"
#include "views/panels/InputView.h"
#include "views/panels/LanesView.h"
#include "views/panels/MaskView.h"
#include "views/panels/MemoryView.h"
#include "views/panels/SourceView.h"
#include "views/panels/StopsView.h"
#include "views/panels/TermsView.h"
#include "views/panels/TimelineView.h"
#include "views/window/DeviceLdsBar.h"
#include "views/window/MessageBar.h"
#include "views/window/Opener.h"
#include "views/window/PanelTabs.h"
#include "views/window/ProgressBar.h"
#include "views/window/ShaderWatcher.h"
#include "views/window/Toolbar.h"

#include <QBoxLayout>
#include <QDropEvent>
#include <QPushButton>
#include <QSplitter>

namespace convscope {
namespace {

constexpr int Spacing = 7;

struct Share {
    QWidget* widget;
    int size;
};

QSplitter* split(Qt::Orientation orientation, std::initializer_list<Share> shares)
{
    auto* const splitter = new QSplitter(orientation);
    splitter->setHandleWidth(Spacing);
    splitter->setChildrenCollapsible(false);
    QList<int> sizes;
    for (const auto& [widget, size] : shares) {
        splitter->addWidget(widget);
        sizes.append(size);
    }
    splitter->setSizes(sizes);
    return splitter;
}

} // namespace

template <class Panel, class... Arguments>
Panel* MainWindow::addView(Arguments... arguments)
{
    auto* const view = new Panel(arguments...);
    connect(&m_controller, &Controller::frameChanged, view, &View::setFrame);
    connect(view, &View::moveRequested, &m_controller, &Controller::move);
    return view;
}

QWidget* MainWindow::addMemory()
{
    auto* const bar = new DeviceLdsBar(m_controller);
    auto* const memory = addView<MemoryView>(bar);
    connect(bar, &DeviceLdsBar::ldsRead, memory, &MemoryView::showDeviceLds);
    return memory;
}

QWidget* MainWindow::addTabs(SourceView& source)
{
    auto* const tabs = new PanelTabs;
    auto* const stopsView = addView<StopsView>();
    QPushButton* const terms = tabs->add(addView<TermsView>(), "showTerms", tr("Terms"));
    QPushButton* const findings =
        tabs->add(addView<FindingsView>(), "showFindings", tr("Findings"));
    QPushButton* const lanes = tabs->add(addView<LanesView>(), "showLanes", tr("Lanes"));
    QPushButton* const stops = tabs->add(stopsView, "showStops", tr("Breakpoints"));
    connect(stopsView, &StopsView::lineChosen, &source, &SourceView::reveal);
    connect(&m_controller, &Controller::opened, tabs, [=](const FramePointer& frame) {
        const Run& run = *frame->run;
        findings->setText(tr("Findings: %1").arg(run.inspection.findings.size()));
        lanes->setText(run.program ? qt(capitalised(run.program->info().laneNoun) + 's')
                                   : tr("Lanes"));
        if (terms->isChecked() || findings->isChecked())
            (run.inspection.hasErrors() ? findings : terms)->click();
    });
    connect(&m_controller, &Controller::frameChanged, tabs, [stops](const FramePointer& frame) {
        const size_t count = frame->stops.breakpoints.size() + frame->stops.watchpoints.size();
        stops->setText(tr("Breakpoints: %1").arg(count));
    });
    return tabs;
}

MainWindow::MainWindow(Devices& devices)
    : m_controller(devices)
    , m_opener(new Opener(m_controller, this))
{
    setWindowTitle("convscope");
    setAcceptDrops(true);
    setFocusPolicy(Qt::ClickFocus);
    resize(1600, 960);

    auto* const progress = new ProgressBar(m_controller);
    auto* const message = new MessageBar;
    auto* const timeline = addView<TimelineView>();
    auto* const banner = addView<Banner>();
    auto* const source = addView<SourceView>();
    QSplitter* const upper =
        split(Qt::Horizontal, {{addView<InputView>(), 370}, {addMemory(), 625}, {source, 572}});
    QSplitter* const lower = split(Qt::Horizontal, {{addView<ChannelsView>(), 420},
                                                    {addView<ErrorView>(), 375},
                                                    {addView<MaskView>(), 325},
                                                    {addTabs(*source), 455}});

    QPushButton* const layers = keyedButton("layers", tr("Layers…"), Qt::CTRL | Qt::Key_L);
    layers->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    layers->hide();
    auto* const verdict = new QHBoxLayout;
    verdict->addWidget(layers);
    verdict->addWidget(banner, 1);

    auto* const top = new QVBoxLayout;
    top->setSpacing(2);
    top->addWidget(new Toolbar(m_controller, *m_opener));
    top->addWidget(progress);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(10, 8, 10, 8);
    column->setSpacing(Spacing);
    column->addLayout(top);
    column->addWidget(message);
    column->addLayout(verdict);
    column->addWidget(split(Qt::Vertical, {{upper, 400}, {lower, 380}}), 1);
    column->addWidget(timeline);
    setFocus();

    connect(m_opener, &Opener::layersListed, layers, &QWidget::show);
    connect(layers, &QPushButton::clicked, m_opener, &Opener::showLayers);
    connect(new ShaderWatcher(m_controller), &ShaderWatcher::staleChanged, banner,
            &Banner::setStale);
    connect(&m_controller, &Controller::loadingChanged, timeline, &TimelineView::pause);
    connect(&m_controller, &Controller::loadingChanged, banner, &Banner::setLoading);
    connect(&m_controller, &Controller::failed, timeline, &TimelineView::pause);
    connect(&m_controller, &Controller::failed, message, &MessageBar::showMessage);
    connect(&m_controller, &Controller::saved, message,
            [message](const QString& file) { message->showMessage(tr("Saved %1").arg(file)); });
    connect(&m_controller, &Controller::opened, this, [this, message](const FramePointer& frame) {
        message->hide();
        setWindowTitle(qt(descriptorOf(frame->problem()) + " – convscope"));
    });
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

#include "views/window/Panels.h"

#include "views/beside/BesideView.h"
#include "views/charts/HistogramView.h"
#include "views/charts/Navigator.h"
#include "views/charts/SumView.h"
#include "views/drawing/Theme.h"
#include "views/flow/AnimationDialog.h"
#include "views/flow/FlowView.h"
#include "views/lessons/LessonView.h"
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
#include "views/sharing/NotesView.h"
#include "views/sharing/Sharing.h"
#include "views/window/DeviceLdsBar.h"
#include "views/window/Highlighting.h"
#include "views/window/Opener.h"

#include "views/commands/Command.h"
#include "views/window/ShaderWatcher.h"

#include <QBoxLayout>

namespace convscope {

template <class Panel>
Panel* Panels::join(Panel* panel)
{
    if constexpr (std::derived_from<Panel, View>) {
        connect(&m_controller, &Controller::frameChanged, panel, &View::setFrame);
        connect(panel, &View::moveRequested, &m_controller, &Controller::move);
        connect(panel, &View::workRequested, &m_controller,
                [this](const Work& work) { m_controller.jobs().start(Jobs::Pictures, work); });
        m_highlighting->join(*panel);
    }
    return panel;
}

template <class Panel>
Panel* Panels::add(const QString& name, Panel* panel)
{
    m_docks.add(name, join(panel));
    return panel;
}

Panels::Panels(Controller& controller, Opener& opener, Docks& docks, QHBoxLayout& corner)
    : QObject(&docks)
    , m_controller(controller)

    , m_docks(docks)
    , m_corner(corner)
    , m_highlighting(new Highlighting(controller))
    , m_banner(join(new Banner))
    , m_timeline(join(new TimelineView))
{
    docks.addFixture("banner", m_banner);
    docks.addFixture("timeline", m_timeline);

    add("input", new InputView);

    auto* const deviceLds = new DeviceLdsBar(controller);
    MemoryView* const memory = add("memory", new MemoryView(deviceLds));
    connect(deviceLds, &DeviceLdsBar::ldsRead, memory, &MemoryView::showDeviceLds);

    FlowView* const flow = add("flow", new FlowView);
    connect(m_timeline, &TimelineView::paceChanged, flow, &FlowView::setPace);
    AnimationDialog::offerIn(*flow, controller);

    SourceView* const source = add("source", new SourceView);
    add("output", new ChannelsView);
    add("error", new ErrorView);

    add("mask", new MaskView);
    add("terms", new TermsView);
    add("histogram", new HistogramView(controller.jobs()));
    add("sum", new SumView(controller.jobs()));
    connect(add("beside", new BesideView(controller)), &BesideView::roomWanted, this, [&docks] {
        docks.arrange("comparing");
        docks.reveal("beside");
    });
    setNavigator(new Navigator(controller.jobs()));

    FindingsView* const findings = add("findings", new FindingsView);
    LanesView* const lanes = add("lanes", new LanesView);
    StopsView* const stops = add("stops", new StopsView);
    nameTabs(memory, findings, lanes, stops);
    connect(stops, &StopsView::lineChosen, source, [&docks] { docks.reveal("source"); });
    connect(stops, &StopsView::lineChosen, source, &SourceView::reveal);

    LessonView* const lesson = add("lesson", new LessonView(controller, docks));
    connect(lesson, &LessonView::concealingChanged, m_banner, &Banner::setConcealing);
    connect(lesson, &LessonView::pageShown, m_timeline, &TimelineView::pause);
    connect(&opener, &Opener::lessonArrived, lesson, &LessonView::start);

    auto* const sharing = new Sharing(controller, qobject_cast<QWidget*>(opener.parent()));
    connect(add("notes", new NotesView(*sharing)), &NotesView::wantsShowing, this,
            [&docks] { docks.reveal("notes"); });
    m_banner->addButton(
        commandButton(sharing->findChild<Command*>("copyMarkdown"), tr("Copy report")));

    connect(new ShaderWatcher(controller), &ShaderWatcher::staleChanged, m_banner,
            &Banner::setStale);
    connect(&controller, &Controller::loadingChanged, m_banner, &Banner::setLoading);
    connect(&controller, &Controller::loadingChanged, m_timeline, &TimelineView::pause);
    connect(&controller, &Controller::failed, m_timeline, &TimelineView::pause);
}

void Panels::setNavigator(View* navigator)
{
    m_corner.addWidget(join(navigator));
    m_docks.addFixture("navigator", navigator);
}

/// A hidden view is not refreshed, so it cannot keep its own tab up to date.
void Panels::nameTabs(View* memory, View* findings, View* lanes, View* stops)
{
    connect(&m_controller, &Controller::opened, this, [=, this](const FramePointer& frame) {
        const Run& run = *frame->run;
        memory->setWindowTitle(run.program && !run.program->info().lanesAreThreads ? tr("Scratch")
                                                                                   : tr("LDS"));
        findings->setWindowTitle(tr("Findings: %1").arg(run.inspection.findings.size()));
        lanes->setWindowTitle(run.program ? qt(capitalised(run.program->info().laneNoun) + 's')
                                          : tr("Lanes"));
        if (m_docks.layoutName() == "debugging"
            && m_docks.isInFront(run.inspection.hasErrors() ? "terms" : "findings"))
            m_docks.bringForward(run.inspection.hasErrors() ? "findings" : "terms");
    });
    connect(&m_controller, &Controller::frameChanged, this, [stops](const FramePointer& frame) {
        const size_t count = frame->stops.breakpoints.size() + frame->stops.watchpoints.size();
        stops->setWindowTitle(tr("Breakpoints: %1").arg(count));
    });
}

} // namespace convscope

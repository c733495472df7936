#include "views/window/MainWindow.h"

#include "io/Descriptor.h"
#include "views/drawing/Theme.h"
#include "views/panels/Banner.h"
#include "views/panels/ChannelsView.h"
#include "views/panels/ErrorView.h"
#include "views/panels/FindingsView.h"
#include "views/panels/InputView.h"
#include "views/panels/MaskView.h"
#include "views/panels/MemoryView.h"
#include "views/panels/SourceView.h"
#include "views/panels/TermsView.h"
#include "views/panels/TimelineView.h"
#include "views/window/MessageBar.h"
#include "views/window/ProgressBar.h"
#include "views/window/Toolbar.h"

#include <QBoxLayout>
#include <QDropEvent>
#include <QMimeData>

#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>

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

QString droppedFile(const QDropEvent& event)
{
    return event.mimeData()->urls().value(0).toLocalFile();
}

} // namespace

template <class Panel>
Panel* MainWindow::addView()
{
    auto* const view = new Panel;
    connect(&m_controller, &Controller::frameChanged, view, &View::setFrame);
    connect(view, &View::moveRequested, &m_controller, &Controller::move);
    return view;
}

QWidget* MainWindow::addTermsAndFindings()
{
    auto* const stack = new QStackedWidget;
    auto* const terms = addView<TermsView>();
    auto* const findings = addView<FindingsView>();
    stack->addWidget(terms);
    stack->addWidget(findings);
    QPushButton* const toFindings = terms->addHeaderButton("showFindings");
    QPushButton* const toTerms = findings->addHeaderButton("showTerms");
    toTerms->setText(tr("Terms ▸"));
    connect(toFindings, &QPushButton::clicked, stack, [=] { stack->setCurrentWidget(findings); });
    connect(toTerms, &QPushButton::clicked, stack, [=] { stack->setCurrentWidget(terms); });
    connect(&m_controller, &Controller::opened, stack, [=](const FramePointer& frame) {
        const Inspection& inspection = frame->run->inspection;
        toFindings->setText(tr("Findings: %1 ▸").arg(inspection.findings.size()));
        stack->setCurrentIndex(inspection.hasErrors() ? 1 : 0);
    });
    return stack;
}

MainWindow::MainWindow(Devices& devices)
    : m_controller(devices)
    , m_toolbar(new Toolbar(m_controller))
{
    setWindowTitle("convscope");
    setAcceptDrops(true);
    setFocusPolicy(Qt::ClickFocus);
    resize(1600, 960);

    auto* const progress = new ProgressBar(m_controller);
    auto* const message = new MessageBar;
    auto* const timeline = addView<TimelineView>();
    QSplitter* const upper = split(
        Qt::Horizontal,
        {{addView<InputView>(), 370}, {addView<MemoryView>(), 625}, {addView<SourceView>(), 572}});
    QSplitter* const lower = split(Qt::Horizontal, {{addView<ChannelsView>(), 420},
                                                    {addView<ErrorView>(), 375},
                                                    {addView<MaskView>(), 325},
                                                    {addTermsAndFindings(), 455}});

    auto* const top = new QVBoxLayout;
    top->setSpacing(2);
    top->addWidget(m_toolbar);
    top->addWidget(progress);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(10, 8, 10, 8);
    column->setSpacing(Spacing);
    column->addLayout(top);
    column->addWidget(message);
    column->addWidget(addView<Banner>());
    column->addWidget(split(Qt::Vertical, {{upper, 400}, {lower, 380}}), 1);
    column->addWidget(timeline);
    setFocus();

    connect(&m_controller, &Controller::loadingChanged, timeline, &TimelineView::pause);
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
    m_toolbar->setDeviceAndChecks(path);
    const bool mayNeedNode =
        extensionOf(request.source) == ".onnx" && request.node.empty() && path.name.empty();
    if (mayNeedNode && target.output.empty())
        m_controller.openLoosely(request, {}, path);
    else
        m_controller.open(request, path, target);
    m_controller.listDevices();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (!droppedFile(*event).isEmpty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    m_toolbar->openFile(droppedFile(*event));
}

} // namespace convscope

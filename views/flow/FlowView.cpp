#include "views/flow/FlowView.h"

#include "views/drawing/Legend.h"
#include "views/drawing/Readout.h"
#include "views/drawing/Theme.h"
#include "views/panels/MemoryLook.h"

#include <QBoxLayout>
#include <QMouseEvent>
#include <QPainter>

namespace convscope {

namespace {

Pointee pointeeOf(const Spot& spot)
{
    if (spot.kind == Spot::Register)
        return {Pointee::Lane, spot.lane()};
    if (spot.kind == Spot::Cell)
        return {.kind = Pointee::Cell, .cell = {spot.owner, spot.index}};
    return {spot.is(Role::Input)     ? Pointee::Input
            : spot.is(Role::Weights) ? Pointee::Weight
            : spot.is(Role::Output)  ? Pointee::Output
                                     : Pointee::Nothing,
            spot.index};
}

void paintFlowHighlight(QPainter& painter, const FlowBoard& board, const Highlight& highlight)
{
    QColor wash(theme::lit());
    painter.setPen(wash);
    wash.setAlphaF(0.3F);
    painter.setBrush(wash);
    const auto light = [&](const Spot& spot) {
        if (const std::optional<QRectF> cell = board.cellOf(spot))
            painter.drawRect(*cell);
    };
    for (const auto& [role, elements] : {std::pair(Role::Input, &highlight.inputs),
                                         {Role::Weights, &highlight.weights},
                                         {Role::Output, &highlight.outputs}}) {
        for (const Index element : board.pageOf(role)) {
            if (std::ranges::binary_search(*elements, element))
                light(Spot::element(role, element));
        }
    }
    for (const auto& [buffer, address] : highlight.cells)
        light(Spot::cell(buffer, address));
    for (const int lane : highlight.lanes) {
        if (const QRectF row = board.laneRect(lane); board.lanesRect().contains(row.center()))
            painter.drawRect(row);
    }
}

} // namespace

FlowView::FlowView()
    : View(tr("Data flow"))
    , m_canvas(new QWidget)
    , m_legend(new Legend)
{
    m_canvas->setObjectName("flowCanvas");
    m_canvas->setAccessibleName(tr("Values on their way through the kernel"));
    m_canvas->setAttribute(Qt::WA_OpaquePaintEvent);
    m_canvas->setMouseTracking(true);
    m_canvas->installEventFilter(this);
    body().addWidget(m_canvas, 1);
    body().addWidget(m_legend);
    m_travel.setStartValue(0.0);
    m_travel.setEndValue(1.0);
    connect(&m_travel, &QVariantAnimation::valueChanged, m_canvas, qOverload<>(&QWidget::update));
}

void FlowView::setPace(const Pace& pace, bool playing)
{
    m_pace = pace;
    m_playing = playing;
}

void FlowView::refresh()
{
    const FramePointer before = std::exchange(m_shown, framePointer());
    m_canvas->update();
    m_canvas->setAccessibleDescription(qt(frame().narration));
    if (frame().stepCount() == 0) {
        m_travel.stop();
        m_scene.reset();
        setSubtitle({});
        return m_legend->setEntries({}, {});
    }
    const Position& now = frame().selection.position;
    const bool sameRun = m_scene && before->run == frame().run;
    const Position then = sameRun ? before->selection.position : now;
    const Index mostPassed = m_playing && m_pace.showsEveryStep() ? MostIdleSteps : 0;
    if (!m_scene)
        m_scene = std::make_unique<FlowScene>();
    m_scene->setFrame(m_shown, then.stage == now.stage && then.unit == now.unit
                                   && now.step > then.step
                                   && now.step <= then.step + 1 + mostPassed);
    const std::string_view phase = frame().step.phase;
    setSubtitle(qt(frame().unit->name) + (phase.empty() ? "" : ": " + qt(phase)));
    showLegend();

    if (sameRun && then == now)
        return;
    constexpr int SingleStepMilliseconds = 650;
    m_travel.stop();
    m_travel.setDuration(
        std::max(m_pace.travelMilliseconds(), m_playing ? 0 : SingleStepMilliseconds));
    if (sameRun && m_travel.duration() > 0)
        m_travel.start();
}

void FlowView::showHighlight()
{
    m_canvas->update();
}

void FlowView::showLegend()
{

    std::vector<Legend::Key> keys{
        Legend::keyOf(Special::Padding), Legend::keyOf(Special::Unwritten),
        Legend::outlineKey(tr("this step"), theme::colors().touched),
        Legend::outlineKey(tr("this %1, dotted where its values came from")
                               .arg(qt(frame().run->program->info().laneNoun)),
                           theme::colors().selected)};
    if (frame().run->judgement.mismatches > 0)
        keys.push_back(Legend::keyOf(tr("wrong"), {theme::colors().wrong, Mark::Crossed}));
    m_legend->setEntries({{Ramp::Diverging, "−", "+"}}, keys);
}

void FlowView::resizeEvent(QResizeEvent* /*event*/)
{
    m_legend->setVisible(width() >= 560 && height() >= 260);
}

void FlowView::paintCanvas()
{
    QPainter painter(m_canvas);
    if (m_scene) {
        m_scene->paint(painter, isMoving() ? m_travel.currentValue().toDouble() : 1);
        return paintFlowHighlight(painter, m_scene->board(), highlight());
    }
    painter.fillRect(m_canvas->rect(), QColor(theme::colors().panel));
    painter.setPen(theme::colors().muted);
    if (hasFrame())
        painter.drawText(m_canvas->rect(), Qt::AlignCenter | Qt::TextWordWrap,
                         frame().unit ? tr("%1 takes no steps. Press U for the next.")
                                            .arg(qt(capitalised(frame().unit->name)))
                                      : noStepsMessage());
}

QString FlowView::readout(const Spot& spot)
{
    QString text = spotText(*m_shown, spot);
    if (const std::optional<double> number = m_scene->board().lookOf(spot).number)
        text += qt(" = " + valueText(*number));
    const std::map<Spot, MovingValue>& registers = m_scene->movement().registers;
    if (const auto held = registers.find(spot); held != registers.end())
        text += qt('\n' + m_shown->wording->contents(held->second.origin));
    return text;
}

void FlowView::choose(const Spot& spot)
{
    if (spot.kind == Spot::Register) {
        requestLane(spot.lane());
    } else if (spot.is(Role::Output)) {
        requestOutput(spot.index);
    } else if (spot.kind == Spot::Cell) {
        requestEvent(memoryCellAt(*m_shown, {spot.owner, spot.index}).origin.staged);
    }
}

void FlowView::pointAt(const Pointee& pointee)
{
    if (std::exchange(m_pointee, pointee) != pointee)
        point(pointee);
}

bool FlowView::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (m_scene)
        m_scene->setSize(m_canvas->size(), m_canvas->devicePixelRatioF());
    const auto spotAt = [this](const QPointF& point) {
        return m_scene ? m_scene->board().spotAt(point) : std::nullopt;
    };
    switch (event->type()) {
    case QEvent::Paint:
        paintCanvas();
        return true;
    case QEvent::Hide:
        // Nothing is kept that would hold on to a run after another has opened.
        m_travel.stop();
        m_scene.reset();
        m_shown.reset();
        redraw();
        [[fallthrough]];
    case QEvent::Leave:
        hideReadout(*m_canvas);
        pointAt({});
        return false;
    case QEvent::MouseMove: {
        const QPointF at = static_cast<QMouseEvent*>(event)->position();
        const std::optional<Spot> spot = spotAt(at);
        showReadout(*m_canvas, at.toPoint(), spot ? readout(*spot) : QString());
        pointAt(spot ? pointeeOf(*spot) : Pointee());
        return true;
    }
    case QEvent::MouseButtonPress: {
        const auto* const press = static_cast<QMouseEvent*>(event);
        if (const auto spot = spotAt(press->position()); spot && press->button() == Qt::LeftButton)
            choose(*spot);
        return true;
    }
    default:
        return false;
    }
}

} // namespace convscope

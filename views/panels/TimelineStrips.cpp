#include "views/panels/TimelineStrips.h"

#include "views/drawing/Colors.h"
#include "views/drawing/Theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace convscope {
namespace {

/// The part of `strip` for items first..end-1 of `count`, with a gap after it if there is room.
QRectF segment(const QRectF& strip, Index first, Index end, Index count)
{
    const double each = strip.width() / double(count);
    const double width = double(end - first) * each;
    return {strip.x() + double(first) * each, strip.y(),
            std::max(1.0, width > 4 ? width - 1.5 : width), strip.height()};
}

} // namespace

TimelineStrips::TimelineStrips()
{
    setObjectName("timeline");
    setAccessibleName(tr("Timeline"));
    setFixedHeight(48);
    setCursor(Qt::PointingHandCursor);
    setToolTip(tr("Above: every unit, red where it writes a wrong output.\nBelow: the steps of "
                  "this unit, with a notch at each barrier."));
}

void TimelineStrips::showFrame(FramePointer frame)
{
    m_frame = std::move(frame);
    update();
}

QRectF TimelineStrips::unitsRect() const
{
    return {0, 0, double(width()), 13};
}

QRectF TimelineStrips::stepsRect() const
{
    return {0, 19, double(width()), 26};
}

QRectF TimelineStrips::stageRect(Index stage) const
{
    constexpr double StageGap = 12;
    const auto count = double(m_frame->run->program->info().stages.size());
    const double each = (unitsRect().width() + StageGap) / count;
    return {each * double(stage), unitsRect().y(), each - StageGap, unitsRect().height()};
}

void TimelineStrips::paintEvent(QPaintEvent* /*event*/)
{
    if (!m_frame || !m_frame->unit)
        return;
    QPainter painter(this);
    painter.setFont(theme::smallFont());
    for (Index stage = 0; stage <= m_frame->run->program->info().lastStage(); ++stage)
        paintUnits(painter, stage);
    if (m_frame->stepCount() > 0)
        paintSteps(painter);
}

void TimelineStrips::paintUnits(QPainter& painter, Index stage) const
{
    const ProgramInfo& info = m_frame->run->program->info();
    const QRectF strip = stageRect(stage);
    const Index count = info.stages[size_t(stage)].units();
    const Index shown = std::min(count, Index(strip.width()));
    const std::vector<Index>& wrong = *m_frame->wrongUnits;
    for (Index i = 0; i < shown; ++i) {
        const auto next = std::ranges::lower_bound(wrong, i * count / shown);
        const bool isWrong =
            stage == info.lastStage() && next != wrong.end() && *next < (i + 1) * count / shown;
        painter.fillRect(segment(strip, i, i + 1, shown), isWrong ? 0xffa8443e : 0xff39404e);
    }
    if (const Position& position = m_frame->selection.position; position.stage == stage) {
        QRectF current = segment(strip, position.unit, position.unit + 1, count);
        current.setWidth(std::max(current.width(), 3.0));
        painter.fillRect(current, theme::colors().selected);
    }
    painter.setPen(theme::colors().text);
    painter.drawText(strip, Qt::AlignCenter, qt(info.stages[size_t(stage)].name));
}

void TimelineStrips::paintSteps(QPainter& painter) const
{
    const UnitOutline& outline = m_frame->unit->outline;
    const Index count = m_frame->stepCount();
    std::map<std::string_view, Index> colors;
    for (size_t i = 0; i < outline.phases.size(); ++i) {
        const Phase& phase = outline.phases[i];
        const Index end = i + 1 < outline.phases.size() ? outline.phases[i + 1].firstStep : count;
        const QRectF box = segment(stepsRect(), phase.firstStep, end, count);
        painter.fillRect(
            box,
            categoryColor(colors.try_emplace(phase.name, std::ssize(colors)).first->second + 7));
        if (box.width() < 20)
            continue;
        painter.setPen(theme::colors().text);
        if (const QString name = qt(phase.name);
            painter.fontMetrics().horizontalAdvance(name) < box.width())
            painter.drawText(box, Qt::AlignCenter, name);
    }
    for (const Index barrier : outline.barriers)
        painter.fillRect(QRectF(segment(stepsRect(), barrier, barrier + 1, count).x(),
                                stepsRect().bottom(), 1, 3),
                         theme::colors().muted);
    const Index step = m_frame->selection.position.step;
    const double x =
        std::clamp(segment(stepsRect(), step, step + 1, count).center().x(), 1.5, width() - 1.5);
    painter.fillRect(QRectF(x - 1.5, stepsRect().top() - 3, 3, stepsRect().height() + 6),
                     theme::colors().selected);
}

void TimelineStrips::mousePressEvent(QMouseEvent* event)
{
    m_draggingUnits = event->position().y() < (unitsRect().bottom() + stepsRect().top()) / 2;
    mouseMoveEvent(event);
}

void TimelineStrips::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_frame || !m_frame->unit)
        return;
    const double share = std::clamp(event->position().x() / (width() - 1), 0.0, 1.0);
    Position position = m_frame->selection.position;
    if (m_draggingUnits) {
        const std::vector<Stage>& stages = m_frame->run->program->info().stages;
        position.stage = std::min(Index(share * double(stages.size())), std::ssize(stages) - 1);
        const QRectF strip = stageRect(position.stage);
        const double within =
            std::clamp((event->position().x() - strip.x()) / (strip.width() - 1), 0.0, 1.0);
        position.unit = Index(within * double(stages[size_t(position.stage)].units()));
    } else {
        position.step = Index(share * double(m_frame->stepCount()));
    }
    Q_EMIT positionChosen(position);
}

} // namespace convscope

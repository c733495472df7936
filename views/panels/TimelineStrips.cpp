#include "views/panels/TimelineStrips.h"

#include "views/drawing/Colors.h"
#include "views/drawing/Readout.h"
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
    setAccessibleDescription(tr("Above: every unit, red and taller where it writes a wrong output. "
                                "Below: the steps of this unit, with a notch at each barrier."));
    setFixedHeight(48);
    setCursor(Qt::PointingHandCursor);
    setMouseTracking(true);
}

void TimelineStrips::showFrame(FramePointer frame)
{
    if (!m_frame || frame->unit != m_frame->unit || frame->wrongUnits != m_frame->wrongUnits)
        m_strips = {};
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
    if (const QSize pixels = size() * devicePixelRatioF();
        m_strips.size() != pixels || m_paintedDark != theme::isDark()) {
        m_paintedDark = theme::isDark();
        m_strips = QPixmap(pixels);
        m_strips.setDevicePixelRatio(devicePixelRatioF());
        m_strips.fill(theme::colors().panel);
        QPainter painter(&m_strips);
        painter.setFont(theme::smallFont());
        for (Index stage = 0; stage <= m_frame->run->program->info().lastStage(); ++stage)
            paintUnits(painter, stage);
        paintSteps(painter);
    }
    QPainter painter(this);
    painter.drawPixmap(0, 0, m_strips);
    paintMarkers(painter);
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
        const QRectF box = segment(strip, i, i + 1, shown);
        if (stage == info.lastStage() && next != wrong.end() && *next < (i + 1) * count / shown)
            painter.fillRect(box, theme::pick(0xffb8473f, 0xffe2695f));
        else
            painter.fillRect(box.adjusted(0, 2, 0, -2), theme::pick(0xff39404e, 0xffccd2dc));
    }
    painter.setPen(theme::colors().text);
    painter.drawText(strip, Qt::AlignCenter, qt(info.stages[size_t(stage)].name));
}

/// Of the phases or the barriers that start within one pixel, only the last is drawn.
void TimelineStrips::paintSteps(QPainter& painter) const
{
    const UnitOutline& outline = m_frame->unit->outline;
    const Index count = m_frame->stepCount();
    const Index stepsInPixel = count / std::max(width(), 1);
    std::map<std::string_view, Index> colors;
    for (Index first = 0, end = 0; first < count; first = end) {
        const Phase* const phase = outline.phaseAt(first + stepsInPixel);
        end = phase == &outline.phases.back() ? count : phase[1].firstStep;
        const QRectF box = segment(stepsRect(), first, end, count);
        const QRgb color =
            categoryColor(colors.try_emplace(phase->name, std::ssize(colors)).first->second + 7);
        painter.fillRect(box, color);
        if (const QString name = qt(phase->name);
            box.width() >= 20 && painter.fontMetrics().horizontalAdvance(name) < box.width()) {
            painter.setPen(inkOn(color));
            painter.drawText(box, Qt::AlignCenter, name);
        }
    }
    const std::vector<Index>& barriers = outline.barriers;
    for (auto at = barriers.begin(); at != barriers.end();
         at = std::ranges::upper_bound(barriers, *at + stepsInPixel))
        painter.fillRect(
            QRectF(segment(stepsRect(), *at, *at + 1, count).x(), stepsRect().bottom(), 1, 3),
            theme::colors().muted);
}

void TimelineStrips::paintMarkers(QPainter& painter) const
{
    const auto& [stage, unit, step] = m_frame->selection.position;
    QRectF current = segment(stageRect(stage), unit, unit + 1, m_frame->stage().units());
    current.setWidth(std::max(current.width(), 3.0));
    current.moveRight(std::min<double>(current.right(), width()));
    painter.fillRect(current, theme::colors().selected);
    if (m_frame->stepCount() == 0)
        return;
    const double x =
        std::clamp(segment(stepsRect(), step, step + 1, m_frame->stepCount()).center().x(), 1.5,
                   width() - 1.5);
    const QRectF needle(x - 1.5, stepsRect().top() - 3, 3, stepsRect().height() + 6);
    painter.fillRect(needle.adjusted(-1, 0, 1, 0), theme::colors().panel);
    painter.fillRect(needle, theme::colors().selected);
}

bool TimelineStrips::isOnUnits(const QPointF& point) const
{
    return point.y() < (unitsRect().bottom() + stepsRect().top()) / 2;
}

Position TimelineStrips::positionAt(double x, bool onUnits) const
{
    const auto itemAt = [x](const QRectF& strip, Index count) {
        const double share = std::clamp((x - strip.x()) / (strip.width() - 1), 0.0, 1.0);
        return std::max<Index>(0, std::min(Index(share * double(count)), count - 1));
    };
    Position position = m_frame->selection.position;
    if (onUnits) {
        const std::vector<Stage>& stages = m_frame->run->program->info().stages;
        position.stage = itemAt(unitsRect(), std::ssize(stages));
        position.unit = itemAt(stageRect(position.stage), stages[size_t(position.stage)].units());
    } else {
        position.step = itemAt(stepsRect(), m_frame->stepCount());
    }
    return position;
}

QString TimelineStrips::readoutAt(const QPointF& point) const
{
    const auto [stage, unit, step] = positionAt(point.x(), isOnUnits(point));
    const Program& program = *m_frame->run->program;
    if (isOnUnits(point)) {
        const bool isWrong = stage == program.info().lastStage()
                             && std::ranges::binary_search(*m_frame->wrongUnits, unit);
        return qt(program.unitName(stage, unit))
               + (isWrong ? tr(", which writes a wrong output") : "");
    }
    if (m_frame->stepCount() == 0)
        return {};
    const UnitOutline& outline = m_frame->unit->outline;
    const std::string& phase = outline.phaseAt(step)->name;
    return tr("step %1, %2")
               .arg(qt(countText(step)),
                    qt(m_frame->wording->line(outline.steps[size_t(step)].line)))
           + (phase.empty() ? "" : tr(", in %1").arg(qt(phase)));
}

void TimelineStrips::mousePressEvent(QMouseEvent* event)
{
    m_draggingUnits = isOnUnits(event->position());
    mouseMoveEvent(event);
}

void TimelineStrips::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_frame || !m_frame->unit)
        return;
    showReadout(*this, event->position().toPoint(), readoutAt(event->position()));
    if (event->buttons() != Qt::NoButton)
        Q_EMIT positionChosen(positionAt(event->position().x(), m_draggingUnits));
}

void TimelineStrips::leaveEvent(QEvent* /*event*/)
{
    hideReadout(*this);
}

} // namespace convscope

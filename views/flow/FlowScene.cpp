#include "views/flow/FlowScene.h"

#include "views/drawing/Theme.h"

#include <QPainter>

#include <cmath>
#include <numbers>

namespace convscope {
namespace {

/// As shares of a step's time: the last lane sets out so long after the first, and each takes so
/// long.
constexpr double FlightStagger = 0.22;
constexpr double FlightTime = 0.7;
constexpr size_t MostFaintPaths = 48;
constexpr size_t MostKnownWriters = 1 << 14;

QColor seeThrough(QRgb color, double opacity)
{
    QColor result(color);
    result.setAlphaF(float(opacity));
    return result;
}

QRectF atLeast(const QRectF& area, const QSizeF& least)
{
    QRectF grown({}, area.size().expandedTo(least));
    grown.moveCenter(area.center());
    return grown;
}

} // namespace

QPainterPath FlowScene::Flight::path(bool betweenEdges) const
{
    const QPointF span = to.center() - from.center();
    // It leaves and arrives level, but hops where it would otherwise run along a row of cells.
    const double hop = std::abs(span.y()) < 1 ? std::min(std::abs(span.x()) / 4, 16.0) : 0;
    const auto toEdge = [&](const QRectF& cell, double side) {
        return !betweenEdges ? QPointF()
               : hop > 0     ? QPointF(0, -cell.height() / 2)
                             : QPointF(std::copysign(cell.width() / 2, side), 0);
    };
    const QPointF begin = from.center() + toEdge(from, span.x());
    const QPointF end = to.center() + toEdge(to, -span.x());
    const double reach = (end.x() - begin.x()) * (hop > 0 ? 0.25 : 0.5);
    QPainterPath result(begin);
    result.cubicTo(begin + QPointF(reach, -hop), end + QPointF(-reach, -hop), end);
    return result;
}

void FlowScene::setFrame(std::shared_ptr<const Frame> frame, bool continues)
{
    m_board.reset();
    if (!m_frame || frame->run != m_frame->run
        || frame->selection.position != m_frame->selection.position)
        m_movement = m_tracker.follow(*frame, continues);
    if (!m_frame || frame->run != m_frame->run || m_writers.size() > MostKnownWriters)
        m_writers.clear();
    m_frame = std::move(frame);
}

void FlowScene::setSize(const QSize& size, double pixelRatio)
{
    if (size != m_size || pixelRatio != m_pixelRatio)
        m_board.reset();
    m_size = size;
    m_pixelRatio = pixelRatio;
}

const FlowBoard& FlowScene::board()
{
    if (!m_board) {
        const QSize size = m_size.expandedTo({200, 120});
        const double strip = std::clamp(std::round(size.height() / 8.0), 44.0, 70.0);
        m_board.emplace(*m_frame, m_movement, QRectF(0, 0, size.width(), size.height() - strip));
        m_shown = m_movement.transferOf(m_frame->selection.lane);
        m_strip.emplace(*m_frame, m_shown, *m_board,
                        QRectF(0, size.height() - strip + 4, size.width(), strip - 4));
        planFlights();
        paintStill();
    }
    return *m_board;
}

void FlowScene::planFlights()
{
    m_flights.clear();
    m_landings.clear();
    const FlowColors& colors = m_board->colors();

    for (const Transfer& transfer : m_movement.transfers) {
        const double start =
            FlightStagger * (transfer.lane - m_movement.firstLane) / m_movement.laneCount;
        for (const auto& [spot, value, trail] : transfer.sources) {
            if (spot != transfer.to)
                m_flights.push_back({m_board->placeOf(spot), m_board->placeOf(transfer.to),
                                     colors.ofValue(value), start, &transfer == m_shown});
        }
        if (const std::optional<QRectF> cell = m_board->cellOf(transfer.to))
            m_landings.push_back({*cell,
                                  transfer.replaced ? colors.ofValue(*transfer.replaced)
                                                    : m_board->blankLook(transfer.to),
                                  start + FlightTime});
    }
    // The selected lane's are drawn last, on top.
    std::ranges::stable_sort(m_flights, {}, &Flight::isSelected);
}

void FlowScene::paintPaths(QPainter& painter) const
{
    const theme::Colors& colors = theme::colors();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(Qt::NoBrush);
    const size_t every = m_flights.size() / MostFaintPaths + 1;
    const QPen faint(seeThrough(colors.text, 0.22), 0);
    for (size_t i = 0; i < m_flights.size(); ++i) {
        const Flight& flight = m_flights[i];
        painter.setPen(flight.isSelected ? QPen(seeThrough(colors.selected, 0.85), 1.5) : faint);
        // Every lane's arithmetic is alike, and its lines would hide the registers.
        if (flight.isSelected || (i % every == 0 && m_frame->step.isAccess()))
            painter.drawPath(flight.path(true));
    }
    if (!m_shown)
        return;
    painter.setPen(QPen(seeThrough(colors.selected, 0.8), 1.2, Qt::DotLine));
    for (const auto& [spot, value, trail] : m_shown->sources) {
        for (size_t i = 0; i < trail.size(); ++i) {
            const Spot& next = i + 1 < trail.size() ? trail[i + 1] : spot;
            painter.drawPath(Flight{m_board->placeOf(trail[i]), m_board->placeOf(next)}.path(true));
        }
    }
}

void FlowScene::paintStill()
{
    if (m_still.size() != m_size * m_pixelRatio)
        m_still = QImage(m_size * m_pixelRatio, QImage::Format_ARGB32_Premultiplied);
    if (m_still.isNull())
        return;
    m_still.setDevicePixelRatio(m_pixelRatio);
    m_still.fill(theme::colors().panel);
    QPainter painter(&m_still);
    m_board->paint(painter, m_writers);
    paintPaths(painter);
}

void FlowScene::paintLandings(QPainter& painter, double progress) const
{
    QRegion landed;
    for (const Landing& landing : m_landings) {
        if (progress < landing.time)
            paintFlowCell(painter, landing.cell, landing.before);
        else
            landed += atLeast(landing.cell, {3, 3}).toRect();
    }
    painter.setClipRegion(landed.translated(-1, -1) + landed.translated(1, 1)
                          + landed.translated(1, -1) + landed.translated(-1, 1) - landed);
    painter.fillRect(landed.boundingRect().adjusted(-1, -1, 1, 1), QColor(theme::colors().touched));
    painter.setClipping(false);
    if (!m_shown)
        return;
    painter.setBrush(Qt::NoBrush);
    painter.setPen(
        QPen(QColor(theme::colors().selected), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    const auto outline = [&](const Spot& spot) {
        if (const std::optional<QRectF> cell = m_board->cellOf(spot))
            painter.drawRect(atLeast(*cell, {5, 5}).toRect());
    };
    for (const Transfer::Source& source : m_shown->sources) {
        std::ranges::for_each(source.trail, outline);
        outline(source.spot);
    }
    outline(m_shown->to);
}

void FlowScene::paintFlight(QPainter& painter, const Flight& flight, double progress) const
{
    const double share = easedPart(progress, flight.start, flight.start + FlightTime);
    if (share <= 0 || share >= 1)
        return;
    const QRectF cell = rectBetween(flight.from, flight.to, share);
    const double air = std::min(1.0, 2.5 * std::sin(share * std::numbers::pi));
    // A value that is loaded or stored swells in the air, the selected lane's enough to carry its
    // number. Operands are beads, which leave the registers under them to be read.
    QSizeF size = QSizeF(1, 1) * std::clamp(cell.height() * 0.6, 4.0, 11.0) * air;
    if (m_frame->step.isAccess()) {
        const QSizeF swollen = flight.isSelected
                                   ? cell.size().expandedTo({46, 20})
                                   : cell.size().boundedTo({40, 16}).expandedTo({9, 9});
        size = cell.size() + (swollen - cell.size()) * air;
    }
    QRectF chip({}, size);
    chip.moveCenter(flight.path(false).pointAtPercent(share));
    paintChip(painter, chip, flight.look,
              flight.isSelected ? theme::colors().selected
                                : seeThrough(theme::colors().text, 0.7).rgba(),
              flight.isSelected ? 2 : 0);
}

/// The lanes come up to a wall in their own time, and it lights once the last has.
void FlowScene::paintBarrier(QPainter& painter, double progress) const
{
    const theme::Colors& colors = theme::colors();
    const QRectF lanes = m_board->lanesRect();
    const bool parted = m_frame->step.kind == StepKind::DivergentBarrier;
    const QRgb lit = parted ? colors.wrong : colors.right;
    const double wall = lanes.right() + 2;
    painter.fillRect(lanes, seeThrough(colors.well, 0.6));
    painter.setPen(QPen(QColor(blended(colors.muted, lit, easedPart(progress, 0.8, 1))), 4,
                        Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(QLineF(wall, lanes.top(), wall, lanes.bottom()));
    painter.setPen(Qt::NoPen);
    for (int i = 0; i < m_movement.laneCount && !parted; ++i) {
        const int lane = m_movement.firstLane + i;
        const QRectF row = m_board->laneRect(lane);
        const double radius = std::clamp(row.height() / 2.6, 1.5, 6.0);
        const double start = 0.4 * i / m_movement.laneCount;
        const double x =
            std::lerp(row.left() + 24, wall - radius - 4, easedPart(progress, start, start + 0.45));
        painter.setBrush(QColor(lane == m_frame->selection.lane ? colors.selected : colors.text));
        painter.drawEllipse(QPointF(x, row.center().y()), radius, radius);
    }
    painter.setPen(lit);
    painter.drawText(lanes, Qt::AlignCenter, QObject::tr("barrier"));
}

void FlowScene::paint(QPainter& painter, double progress)
{
    board();
    painter.save();
    painter.drawImage(0, 0, m_still);
    painter.setFont(theme::smallFont());
    paintLandings(painter, progress);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Flight& flight : m_flights)
        paintFlight(painter, flight, progress);
    const StepKind kind = m_frame->step.kind;
    if (kind == StepKind::Barrier || kind == StepKind::SubgroupBarrier
        || kind == StepKind::DivergentBarrier)
        paintBarrier(painter, progress);
    m_strip->paint(painter, progress);
    painter.restore();
}

} // namespace convscope

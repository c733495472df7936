#include "views/drawing/SignalPlot.h"

#include "views/drawing/Annotations.h"

#include <QPainter>

namespace convscope {
namespace {

constexpr double CrossArm = 3.5;

bool isErrorOverBound(const SheetRequest& request)
{
    return request.subject == Subject::Error && request.metric == Metric::OverBound;
}

} // namespace

QRgb signalColor(Subject subject)
{
    return subject == Subject::Expected   ? theme::colors().orange
           : subject == Subject::Replayed ? theme::colors().purple
                                          : theme::pick(0xff7db4ff, theme::colors().blue);
}

SignalPlot::SignalPlot(const GridViewport& viewport, const SheetPicture& picture)
    : m_viewport(viewport)
    , m_picture(picture)
    , m_area(viewport.shown())
    , m_cell(viewport.cellRect({}))
    , m_shown(viewport.shownCells())
{
    for (const SheetPicture::Line& line : picture.lines)
        m_values.include(line.samples.over(m_shown.first.column, m_shown.end.column));
    if (isErrorOverBound(picture.request) || m_values.low == m_values.high)
        m_values.include({1, 1});
}

double SignalPlot::yOf(double value) const
{
    const double inset = std::min(hasRoomForNumbers(m_viewport) ? 18.0 : 7.0, m_area.height() / 8);
    // Halves keep the widest range of doubles from overflowing.
    const double share = (value / 2 - m_values.low / 2) / (m_values.high / 2 - m_values.low / 2);
    return m_area.bottom() - inset
           - (std::isnan(share) ? 1 : std::clamp(share, -9.0, 9.0)) * (m_area.height() - 2 * inset);
}

Index SignalPlot::sampleAt(double x) const
{
    return std::clamp<Index>(Index((x - m_cell.x()) / m_cell.width()), 0,
                             m_viewport.size.column - 1);
}

void SignalPlot::paintValueAxis(QPainter& painter) const
{
    const double step = tickStep((m_values.high - m_values.low) * (24 / m_area.height()));
    if (!std::isnormal(step))
        return;
    painter.setPen(theme::colors().muted);
    for (auto tick = Index(std::ceil(m_values.low / step)); double(tick) * step <= m_values.high;
         ++tick) {
        const double value = double(tick) * step;
        paintRowTick(painter, {m_area.left(), yOf(value)}, shortNumber(value, 'g', 4));
    }
}

void SignalPlot::paintBand(QPainter& painter, const SheetPicture::Line& line) const
{
    const double pixel = 1 / painter.deviceTransform().m11();
    const QColor color(signalColor(line.subject));
    for (int i = 0; i < m_area.width() / pixel; ++i) {
        // The next pixel's first sample joins this one to it.
        const double x = m_area.left() + i * pixel;
        const Envelope::Range range = line.samples.over(sampleAt(x), sampleAt(x + pixel) + 1);
        if (!range.isEmpty()) {
            painter.fillRect(
                QRectF(QPointF(x, yOf(range.high) - 0.5), QPointF(x + pixel, yOf(range.low) + 0.5)),
                color);
        }
    }
}

void SignalPlot::paintPoints(QPainter& painter, const SheetPicture::Line& line) const
{
    const bool isReference = line.subject == Subject::Expected;
    QList<QLineF> segments;
    QList<QPointF> points;
    bool joined = false;
    for (Index i = std::max<Index>(0, m_shown.first.column - 1);
         i <= std::min(m_shown.end.column, m_viewport.size.column - 1); ++i) {
        const double value = line.samples.at(i);
        const bool follows = std::exchange(joined, std::isfinite(value));
        if (!joined)
            continue;
        points.append({xOf(i), yOf(value)});
        if (follows)
            segments.append({points[points.size() - 2], points.back()});
    }
    // Pens of a pixel are drawn many times faster than wider ones.
    const bool sparse = m_cell.width() >= 6;
    QPen pen(QColor(signalColor(line.subject)), 1);
    pen.setCosmetic(!sparse);
    pen.setStyle(isReference && sparse ? Qt::DashLine : Qt::SolidLine);
    painter.setPen(pen);
    painter.drawLines(segments);
    pen.setStyle(Qt::SolidLine);
    painter.setPen(pen);
    painter.setBrush(isReference ? QBrush() : pen.brush());
    for (qsizetype i = 0; sparse && i < points.size(); ++i)
        painter.drawEllipse(points[i], isReference ? 3.2 : 1.5, isReference ? 3.2 : 1.5);
}

void SignalPlot::paintWrongSamples(QPainter& painter, const Raster& raster) const
{
    const QRectF whole = m_viewport.whole();
    QList<QLineF> crosses;
    double last = -HUGE_VAL;
    const double pixel = 1 / painter.deviceTransform().m11();
    for (int i = 0; i < m_area.width() / pixel; ++i) {
        const std::optional<GridPoint> cell =
            raster.cellAt(whole, {m_area.left() + i * pixel, m_area.center().y()});
        if (!cell || !m_picture.isWrong(*cell) || xOf(cell->column) < last + 2 * CrossArm + 2)
            continue;
        last = xOf(cell->column);
        const QPointF at(last, std::clamp(yOf(m_picture.lines[0].samples.at(cell->column)),
                                          yOf(m_values.high), yOf(m_values.low)));
        for (const QPointF arm : {QPointF(CrossArm, CrossArm), QPointF(CrossArm, -CrossArm)})
            crosses.append({at - arm, at + arm});
    }
    painter.setPen(QPen(QColor(theme::colors().panel), 3.5));
    painter.drawLines(crosses);
    painter.setPen(QPen(QColor(theme::colors().wrong), 1.8));
    painter.drawLines(crosses);
}

void SignalPlot::paint(QPainter& painter, const Raster& raster) const
{
    painter.save();
    painter.setClipRect(m_area, Qt::IntersectClip);
    painter.fillRect(QRectF(m_area.x(), yOf(0) - 0.5, m_area.width(), 1), theme::colors().hatch);
    if (isErrorOverBound(m_picture.request)) {
        painter.setPen(QPen(QColor(theme::colors().right), 1, Qt::DashLine));
        painter.drawLine(QLineF(m_area.left(), yOf(1), m_area.right(), yOf(1)));
    }
    const bool dense = m_cell.width() < 2;
    painter.setRenderHint(QPainter::Antialiasing, !dense);
    for (auto line = m_picture.lines.rbegin(); line != m_picture.lines.rend(); ++line) {
        if (dense)
            paintBand(painter, *line);
        else
            paintPoints(painter, *line);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    if (m_picture.wrong > 0)
        paintWrongSamples(painter, raster);
    painter.setPen(theme::colors().text);
    for (Index i = m_shown.first.column; hasRoomForNumbers(m_viewport) && i < m_shown.end.column;
         ++i) {
        const double value = m_picture.lines[0].samples.at(i);
        if (std::isfinite(value))
            paintNumber(painter, {xOf(i), yOf(value) + (value < 0 ? 11 : -11)}, m_cell.width() - 3,
                        value);
    }
    painter.restore();
}

void SignalPlot::paintDimmed(QPainter& painter,
                             const std::function<bool(GridPoint)>& isDimmed) const
{
    QColor wash(theme::colors().panel);
    wash.setAlphaF(0.5F);
    for (int i = 0; i < m_area.width(); ++i) {
        if (const double x = m_area.left() + i; isDimmed({0, sampleAt(x + 0.5)}))
            painter.fillRect(QRectF(x, m_area.top(), 1, m_area.height()) & m_area, wash);
    }
}

} // namespace convscope

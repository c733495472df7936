#include "views/drawing/Annotations.h"

#include "debugger/SheetPicture.h"
#include "views/drawing/Raster.h"

#include <QPainter>

#include <cmath>

namespace convscope {
namespace {

constexpr double OutlineRoom = 2;
constexpr double TickLength = 3;
constexpr double ColumnAxisHeight = 15;
constexpr double ValueAxisWidth = 46;
constexpr double CountBarLength = 20;
constexpr double CountBarGap = 4;
constexpr double LoneRadius = 7;

QString rowText(const Annotations& annotations, Index row)
{
    return annotations.rowLabel ? annotations.rowLabel(row)
                                : QString::number(row - annotations.origin.row);
}

QString columnText(const Annotations& annotations, Index column)
{
    return annotations.columnLabel ? annotations.columnLabel(column)
                                   : QString::number(column - annotations.origin.column);
}

bool hasRowAxis(const GridPoint& size, const Annotations& annotations)
{
    return !annotations.isSignal() && (size.row > 1 || annotations.rowLabel);
}

/// The cells from `first` up to `end` that are a round distance from `origin`, at least `apart`.
std::vector<Index> ticksBetween(Index first, Index end, Index origin, double apart,
                                Index period = 1)
{
    const Index step = period * std::llround(tickStep(std::max(apart / double(period), 1.0)));
    std::vector<Index> ticks;
    for (Index at = first + ((origin - first) % step + step) % step; at < end; at += step)
        ticks.push_back(at);
    return ticks;
}

void paintLoneRing(QPainter& painter, const QPointF& middle)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(QColor(theme::colors().panel), 3.5));
    painter.drawEllipse(middle, LoneRadius, LoneRadius);
    painter.setPen(QPen(QColor(theme::colors().wrong), 1.8));
    painter.drawEllipse(middle, LoneRadius, LoneRadius);
    painter.restore();
}

} // namespace

bool Annotations::isSignal() const
{
    return picture && !picture->lines.empty();
}

double tickStep(double least)
{
    const double power = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5}) {
        if (factor * power >= least)
            return factor * power;
    }
    return 10 * power;
}

QMarginsF marginsFor(const GridPoint& size, const Annotations& annotations, bool withAxes)
{
    const bool counted = annotations.picture && !annotations.picture->wrongByRow.empty();
    const double bars = OutlineRoom + (counted ? CountBarLength + CountBarGap : 0);
    QMarginsF margins(OutlineRoom, OutlineRoom, bars, bars);
    if (!withAxes || size.row == 0)
        return margins;
    margins.setTop(ColumnAxisHeight);
    if (annotations.isSignal()) {
        margins.setLeft(ValueAxisWidth);
    } else if (hasRowAxis(size, annotations)) {
        const QFontMetricsF metrics(theme::smallFont());
        double widest = 0;
        for (const QString& text :
             {rowText(annotations, 0), rowText(annotations, size.row - 1), annotations.axisNames})
            widest = std::max(widest, metrics.horizontalAdvance(text));
        margins.setLeft(std::ceil(widest) + 2 * TickLength + 1);
    }
    return margins;
}

void paintRowTick(QPainter& painter, const QPointF& at, const QString& label)
{
    const QFontMetricsF metrics(painter.font());
    painter.fillRect(QRectF(at.x() - TickLength, at.y() - 0.5, TickLength, 1),
                     theme::colors().hatch);
    const double baseline =
        std::min(at.y() + metrics.capHeight() / 2, painter.window().height() - 1.0);
    painter.drawText(QPointF(at.x() - 2 * TickLength - metrics.horizontalAdvance(label), baseline),
                     label);
}

void paintAxes(QPainter& painter, const GridViewport& viewport, const Annotations& annotations)
{
    const QFontMetricsF metrics(painter.font());
    const QRectF area = viewport.shown();
    const QRectF cell = viewport.cellRect({});
    const auto [first, end] = viewport.shownCells();
    const double baseline = area.top() - TickLength - 2;
    painter.setPen(theme::colors().muted);

    const double apart =
        14
        + std::max(metrics.horizontalAdvance(columnText(annotations, first.column)),
                   metrics.horizontalAdvance(columnText(annotations, end.column - 1)));
    double taken = annotations.axisNames.isEmpty() ? 0 : area.left() - TickLength;
    for (const Index column : ticksBetween(first.column, end.column, annotations.origin.column,
                                           apart / cell.width(), annotations.columnPeriod)) {
        const double x = rectOfCell(cell, {0, column}).center().x();
        const QString label = columnText(annotations, column);
        const double width = metrics.horizontalAdvance(label);
        const double left = std::max(x - width / 2, taken);
        if (x < area.left() || x > area.right() || left > x
            || left + width > painter.window().width())
            continue;
        painter.fillRect(QRectF(x - 0.5, area.top() - TickLength, 1, TickLength),
                         theme::colors().hatch);
        painter.drawText(QPointF(left, baseline), label);
        taken = left + width + 4;
    }
    if (!hasRowAxis(viewport.size, annotations))
        return;
    for (const Index row : ticksBetween(first.row, end.row, annotations.origin.row,
                                        (annotations.rowLabel ? 12 : 18) / cell.height())) {
        const double y = rectOfCell(cell, {row, 0}).center().y();
        if (y >= area.top() && y <= area.bottom())
            paintRowTick(painter, {area.left(), y}, rowText(annotations, row));
    }
    const double namesWidth = metrics.horizontalAdvance(annotations.axisNames);
    painter.drawText(QPointF(area.left() - 2 * TickLength - namesWidth, baseline - 1),
                     annotations.axisNames);
}

void paintCountBars(QPainter& painter, const GridViewport& viewport, const SheetPicture& picture)
{
    const QRectF area = viewport.shown();
    const QRectF cell = viewport.cellRect({});
    const auto [first, end] = viewport.shownCells();
    for (const bool down : {true, false}) {
        const RunningCounts& counts = down ? picture.wrongByRow : picture.wrongByColumn;
        const double thickness = down ? cell.height() : cell.width();
        const Index last = down ? end.row : end.column;
        const auto toPixel = Index(std::ceil(1 / thickness));
        for (Index at = down ? first.row : first.column; at < last; at += toPixel) {
            const Index next = std::min(at + toPixel, last);
            const Index count = counts[size_t(next)] - counts[size_t(at)];
            if (count == 0)
                continue;
            // A bar is full when all of its rows or columns are wrong.
            const Index most = (next - at) * (down ? viewport.size.column : viewport.size.row);
            const double length = std::max(4.0, CountBarLength * double(count) / double(most));
            const double start = (down ? cell.y() : cell.x()) + double(at) * thickness;
            const double from = std::max(start, down ? area.top() : area.left());
            const double to =
                std::min(start + double(toPixel) * thickness - (thickness > 4 ? 1 : 0),
                         down ? area.bottom() : area.right());
            const double width = std::max(1.0, to - from);
            painter.fillRect(down ? QRectF(area.right() + CountBarGap, from, length, width)
                                  : QRectF(from, area.bottom() + CountBarGap, width, length),
                             theme::colors().wrong);
        }
    }
}

std::optional<GridPoint> loneCellAt(const GridViewport& viewport, const SheetPicture& picture,
                                    const QPointF& point)
{
    const QRectF first = viewport.cellRect({});
    std::optional<GridPoint> nearest;
    double least = std::min(first.width(), first.height()) < 2 ? LoneRadius : 0;
    for (const GridPoint& cell : picture.loneCells) {
        const double away = QLineF(rectOfCell(first, cell).center(), point).length();
        if (away < least) {
            least = away;
            nearest = cell;
        }
    }
    return nearest;
}

void paintLoneCells(QPainter& painter, const GridViewport& viewport, const Grid& grid,
                    const SheetPicture& picture)
{
    const QRectF first = viewport.cellRect({});
    const bool tiny = std::min(first.width(), first.height()) < LoneRadius;
    for (const GridPoint& cell : picture.loneCells) {
        const QPointF middle = rectOfCell(first, cell).center();
        const HeatCell look = grid.cell(cell);
        if (!viewport.room.contains(middle))
            continue;
        const double side = look.mark == Mark::None ? 4 : 9;
        if (tiny && (picture.errors || look.mark != Mark::None))
            paintCell(painter, {middle - QPointF(side, side) / 2, QSizeF(side, side)}, look);
        // A ring for each cell of a patch would hide the patch.
        const auto isEarlierNeighbour = [&cell](const GridPoint& other) {
            return other < cell && std::abs(other.row - cell.row) <= 1
                   && std::abs(other.column - cell.column) <= 1;
        };
        if (std::ranges::any_of(picture.loneCells, isEarlierNeighbour))
            continue;
        paintLoneRing(painter, hasRoomForNumbers(viewport)
                                   ? rectOfCell(first, cell).topLeft() + QPointF(8, 8)
                                   : middle);
    }
}

bool hasRoomForNumbers(const GridViewport& viewport)
{
    const QRectF cell = viewport.cellRect({});
    return cell.width() >= 30 && cell.height() >= 13;
}

QString shortNumber(double number, char format, int precision)
{
    return QString::number(number, format, precision)
        .replace("e+0", "e")
        .replace("e+", "e")
        .replace("e-0", "e-");
}

void paintNumber(QPainter& painter, const QPointF& middle, double width, double number)
{
    const QFontMetricsF metrics(painter.font());
    const auto most = qsizetype(width / metrics.horizontalAdvance('0') + 0.3);
    QString text;
    const bool whole = std::trunc(number) == number;
    for (int digits = whole ? 9 : 4; digits > 0 && (text.isEmpty() || text.size() > most); --digits)
        text = shortNumber(number, 'g', digits);
    if (text.size() > most)
        text = shortNumber(number, 'e', 0);
    painter.drawText(middle + QPointF(-metrics.horizontalAdvance(text), metrics.capHeight()) / 2,
                     text);
}

void paintNumbers(QPainter& painter, const GridViewport& viewport, const Raster& raster,
                  const std::function<std::optional<double>(GridPoint)>& numberAt)
{
    const QRectF firstCell = viewport.cellRect({});
    const auto [first, end] = viewport.shownCells();
    for (Index row = first.row; row < end.row; ++row) {
        for (Index column = first.column; column < end.column; ++column) {
            const std::optional<double> number = numberAt({row, column});
            if (!number)
                continue;
            const HeatCell look = raster.lookOf({row, column});
            const QRectF box = rectOfCell(firstCell, {row, column});
            if (look.mark != Mark::None)
                painter.fillRect(QRectF(box.center() - QPointF(15, 6), QSizeF(30, 12)), look.color);
            painter.setPen(inkOn(look.color));
            paintNumber(painter, box.center(), box.width() - 3, *number);
        }
    }
}

} // namespace convscope

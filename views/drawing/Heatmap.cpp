#include "views/drawing/Heatmap.h"

#include "views/drawing/Theme.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QTextDocument>
#include <QToolTip>

#include <QMenu>
#include <cmath>

namespace convscope {
namespace {

constexpr double Inset = 2; // room for an outline at the edge
constexpr double BarLength = 26;
constexpr double BarGap = 5;
constexpr double LabelWidth = 38;
constexpr double LargestCell = 90;

/// The cells of one axis that lie between two coordinates.
std::pair<Index, Index> cellsBetween(double from, double to, double origin, double cell,
                                     Index count)
{
    return {std::max<Index>(0, Index((from - origin) / cell)),
            std::min(count, Index((to - origin) / cell) + 1)};
}

QString fittedNumber(double number, const QFontMetrics& metrics, double width)
{
    QString text;
    for (int digits = 4; digits > 0 && (text.isEmpty() || metrics.horizontalAdvance(text) > width);
         --digits) {
        text = QString::number(number, 'g', digits);
        if (digits == 1 && metrics.horizontalAdvance(text) > width)
            text = QString::number(number, 'e', 0);
    }
    return text;
}

} // namespace

Heatmap::Heatmap(const QString& name, QWidget* parent)
    : QWidget(parent)
{
    setObjectName(name);
    setAccessibleName(name);
    setMouseTracking(true);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void Heatmap::setGrid(Grid grid, Annotations annotations)
{
    if (grid.rows != this->grid().rows || grid.columns != this->grid().columns) {
        m_zoom = 1;
        m_pan = {};
    }
    m_raster.setGrid(std::move(grid));
    m_annotations = std::move(annotations);
    m_message.clear();
    update();
}

void Heatmap::setOutlines(std::vector<Outline> outlines)
{
    m_outlines = std::move(outlines);
    for (Outline& outline : m_outlines) {
        std::ranges::sort(outline.cells);
        outline.cells.erase(std::ranges::unique(outline.cells).begin(), outline.cells.end());
    }
    update();
}

void Heatmap::setMessage(const QString& message)
{
    setGrid({});
    m_outlines.clear();
    m_message = message;
}

QRectF Heatmap::room() const
{
    const double bars = m_annotations.rowCounts.empty() ? 0 : BarLength + BarGap;
    return QRectF(rect()).adjusted(Inset + (m_annotations.rowLabel ? LabelWidth : 0), Inset,
                                   -Inset - bars, -Inset - bars);
}

QRectF Heatmap::whole() const
{
    QRectF area = m_annotations.stretched ? room() : fitted(grid(), room());
    // A lone row keeps its height, however far it is zoomed.
    area.setSize(
        {area.width() * m_zoom, grid().rows == 1 ? area.height() : area.height() * m_zoom});
    area.moveCenter(room().center() + m_pan);
    return area;
}

QRectF Heatmap::cellRect(const GridPoint& cell) const
{
    const QRectF area = whole();
    const QSizeF size(area.width() / double(grid().columns), area.height() / double(grid().rows));
    return {area.topLeft()
                + QPointF(double(cell.column) * size.width(), double(cell.row) * size.height()),
            size};
}

std::optional<GridPoint> Heatmap::cellAt(const QPointF& point) const
{
    return grid().rows > 0 && room().contains(point) ? m_raster.cellAt(whole(), point)
                                                     : std::nullopt;
}

void Heatmap::setView(double zoom, const QPointF& pan)
{
    m_zoom = zoom;
    const QSizeF spare = ((whole().size() - room().size()) / 2).expandedTo({0, 0});
    m_pan = {std::clamp(pan.x(), -spare.width(), spare.width()),
             std::clamp(pan.y(), -spare.height(), spare.height())};
    update();
}

bool Heatmap::event(QEvent* event)
{
    if (event->type() == QEvent::Leave)
        Q_EMIT hovered(std::nullopt);
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto& help = *static_cast<QHelpEvent*>(event);
    const std::optional<GridPoint> cell = cellAt(help.pos());
    const QString text = cell && m_annotations.toolTip ? m_annotations.toolTip(*cell) : QString();
    QToolTip::showText(help.globalPos(), text.isEmpty() ? text : Qt::convertFromPlainText(text),
                       this);
    return true;
}

void Heatmap::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    if (grid().rows == 0) {
        painter.setPen(theme::colors().muted);
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, m_message);
        return;
    }
    painter.setFont(theme::smallFont());
    paintMargins(painter);
    painter.setClipRect(room());
    m_raster.paint(painter, whole(), room());
    paintCellDetails(painter);
    painter.setClipRect(room().adjusted(-Inset, -Inset, Inset, Inset));
    for (const Outline& outline : m_outlines)
        paintOutline(painter, outline);
}

void Heatmap::paintCellDetails(QPainter& painter) const
{
    const QRectF first = cellRect({});
    const QRectF area = whole() & room();
    const auto [top, bottom] =
        cellsBetween(area.top(), area.bottom(), first.y(), first.height(), grid().rows);
    const auto [left, right] =
        cellsBetween(area.left(), area.right(), first.x(), first.width(), grid().columns);
    const bool numbered = m_annotations.number && first.width() >= 36 && first.height() >= 14;
    if ((m_annotations.ruled || numbered) && std::min(first.width(), first.height()) >= 5) {
        painter.setPen(theme::colors().panel);
        for (Index row = top + 1; row < bottom; ++row)
            painter.drawLine(
                QLineF(area.left(), 0, area.right(), 0).translated(0, cellRect({row, 0}).y()));
        for (Index column = left + 1; column < right; ++column)
            painter.drawLine(
                QLineF(0, area.top(), 0, area.bottom()).translated(cellRect({0, column}).x(), 0));
    }
    for (Index row = top; numbered && row < bottom; ++row) {
        for (Index column = left; column < right; ++column) {
            const std::optional<double> number = m_annotations.number({row, column});
            painter.setPen(qGray(grid().cell({row, column}).color) > 140 ? theme::colors().well
                                                                         : theme::colors().text);
            if (number)
                painter.drawText(cellRect({row, column}), Qt::AlignCenter,
                                 fittedNumber(*number, painter.fontMetrics(), first.width() - 3));
        }
    }
}

void Heatmap::paintOutline(QPainter& painter, const Outline& outline) const
{
    const QRectF first = cellRect({});
    const auto lacks = [&](Index row, Index column) {
        return !std::ranges::binary_search(outline.cells, GridPoint{row, column});
    };
    // Cells that are too small to go around get a mark of a size that shows.
    const double grow = std::max(0.0, 2.5 - std::min(first.width(), first.height()) / 2);
    QList<QLineF> lines;
    for (const auto& [row, column] : outline.cells) {
        const QRectF box =
            first.translated(double(column) * first.width(), double(row) * first.height())
                .adjusted(-grow, -grow, grow, grow);
        if (lacks(row - 1, column))
            lines.append({box.topLeft(), box.topRight()});
        if (lacks(row + 1, column))
            lines.append({box.bottomLeft(), box.bottomRight()});
        if (lacks(row, column - 1))
            lines.append({box.topLeft(), box.bottomLeft()});
        if (lacks(row, column + 1))
            lines.append({box.topRight(), box.bottomRight()});
    }
    // A dark edge keeps the line visible on any colour.
    painter.setPen(QPen(QColor(0, 0, 0, 150), outline.width + 2));
    painter.drawLines(lines);
    painter.setPen(QPen(QColor(outline.color), outline.width));
    painter.drawLines(lines);
}

void Heatmap::paintMargins(QPainter& painter) const
{
    const QRectF area = whole() & room();
    const QRectF first = cellRect({});
    const auto [top, bottom] =
        cellsBetween(area.top(), area.bottom(), first.y(), first.height(), grid().rows);
    const auto [left, right] =
        cellsBetween(area.left(), area.right(), first.x(), first.width(), grid().columns);
    painter.setPen(theme::colors().muted);
    const auto labelEvery = Index(std::ceil(painter.fontMetrics().height() / first.height()));
    for (Index row = top; m_annotations.rowLabel && row < bottom; row += labelEvery) {
        const QRectF label(0, cellRect({row, 0}).center().y() - 10, LabelWidth - 4, 20);
        painter.drawText(label, Qt::AlignRight | Qt::AlignVCenter, m_annotations.rowLabel(row));
    }
    if (m_annotations.rowCounts.empty())
        return;

    // A bar is full when its whole row or column is counted.
    const auto length = [](Index count, Index most) {
        return std::max(2.0, BarLength * double(count) / double(most));
    };
    const auto thickness = [](double cell) { return std::max(1.0, cell > 4 ? cell - 1 : cell); };
    for (Index row = top; row < bottom; ++row) {
        if (const Index count = m_annotations.rowCounts[size_t(row)]; count > 0) {
            painter.fillRect(QRectF(area.right() + BarGap, first.y() + double(row) * first.height(),
                                    length(count, grid().columns), thickness(first.height())),
                             theme::colors().wrong);
        }
    }
    for (Index column = left; column < right; ++column) {
        if (const Index count = m_annotations.columnCounts[size_t(column)]; count > 0) {
            painter.fillRect(QRectF(first.x() + double(column) * first.width(),
                                    area.bottom() + BarGap, thickness(first.width()),
                                    length(count, grid().rows)),
                             theme::colors().wrong);
        }
    }
}

void Heatmap::wheelEvent(QWheelEvent* event)
{
    if (grid().rows == 0)
        return;
    const double most = std::max(1.0, LargestCell * m_zoom / cellRect({}).width());
    const double zoom =
        std::clamp(m_zoom * std::pow(1.4, event->angleDelta().y() / 120.0), 1.0, most);
    const QPointF anchor = event->position() - room().center();
    setView(zoom, anchor - (anchor - m_pan) * zoom / m_zoom);
}

void Heatmap::mousePressEvent(QMouseEvent* event)
{
    m_pressedAt = event->position();
    m_dragging = false;
    if (event->button() != Qt::RightButton || grid().rows == 0)
        return;
    auto* const menu = new QMenu(this);
    if (const std::optional<GridPoint> cell = cellAt(event->position()))
        Q_EMIT menuWanted(menu, *cell);
    if (menu->isEmpty()) {
        delete menu;
        return setView(1, {});
    }
    if (m_zoom > 1)
        menu->addAction(tr("Reset the zoom"), this, [this] { setView(1, {}); });
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->popup(event->globalPosition().toPoint());
}

void Heatmap::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF moved = event->position() - m_pressedAt;
    const bool pulled = m_dragging || moved.manhattanLength() >= QApplication::startDragDistance();
    if (event->buttons().testFlag(Qt::LeftButton) && pulled && m_zoom > 1) {
        m_dragging = true;
        m_pressedAt = event->position();
        setView(m_zoom, m_pan + moved);
    }
    Q_EMIT hovered(cellAt(event->position()));
}

void Heatmap::mouseReleaseEvent(QMouseEvent* event)
{
    const std::optional<GridPoint> cell = cellAt(event->position());
    if (cell && !m_dragging && event->button() == Qt::LeftButton)
        Q_EMIT clicked(*cell);
}

} // namespace convscope

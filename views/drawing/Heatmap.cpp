#include "views/drawing/Heatmap.h"

#include "views/drawing/PictureExport.h"
#include "views/drawing/SignalPlot.h"

#include <QPainter>

namespace convscope {
namespace {

constexpr QSize ExportedSize(720, 540);

} // namespace

Heatmap::Heatmap(const QString& name, QWidget* parent)
    : QWidget(parent)
{
    setObjectName(name);
    setAccessibleName(name);
    setMouseTracking(true);
    setFocusPolicy(Qt::TabFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void Heatmap::setGrid(Grid grid, Annotations annotations)
{
    const GridPoint size{grid.rows, grid.columns};
    const bool resized = size != m_viewport.size;
    if (resized)
        m_viewport = {size};
    m_raster.setGrid(std::move(grid));
    m_annotations = std::move(annotations);
    m_viewport.stretched = m_annotations.stretched;
    m_message.clear();
    setFocusPolicy(size.row > 0 ? Qt::TabFocus : Qt::NoFocus);
    fitRoom();
    const bool wasPointed = m_pointed.has_value();
    if (resized) {
        m_cursor.reset();
        m_pointed.reset();
    }
    if (wasPointed) {
        // The cell may stand for something else now. Whoever set the grid has not finished yet.
        updateReadout();
        QMetaObject::invokeMethod(
            this, [this] { Q_EMIT hovered(m_pointed); }, Qt::QueuedConnection);
    }
}

void Heatmap::setOutlines(std::vector<Outline> outlines)
{
    std::ranges::for_each(outlines, [](Outline& outline) { putInOrder(outline); });
    if (outlines == m_outlines)
        return;
    m_edges.resize(outlines.size());
    for (size_t i = 0; i < outlines.size(); ++i) {
        if (i >= m_outlines.size() || outlines[i] != m_outlines[i])
            m_edges[i] = OutlineEdges(outlines[i]);
    }
    m_outlines = std::move(outlines);
    update();
}

void Heatmap::setLit(std::vector<GridPoint> cells)
{
    Outline lit{std::move(cells), theme::lit(), 2, true};
    putInOrder(lit);
    if (lit == m_lit)
        return;
    m_lit = std::move(lit);
    m_litEdges = OutlineEdges(m_lit);
    update();
}

void Heatmap::setDimmed(std::function<bool(GridPoint)> isDimmed)
{
    if (!isDimmed && !m_isDimmed)
        return;
    m_isDimmed = std::move(isDimmed);
    m_raster.setDimmed(m_isDimmed);
    update();
}

void Heatmap::setMessage(const QString& message)
{
    if (grid().rows == 0 && message == m_message)
        return;
    setGrid({});
    setOutlines({});
    m_message = message;
}

void Heatmap::setAxesShown(bool shown)
{
    if (std::exchange(m_hasAxes, shown) != shown)
        fitRoom();
}

QMarginsF Heatmap::margins(bool withAxes) const
{
    return marginsFor(m_viewport.size, m_annotations, withAxes);
}

void Heatmap::fitRoom()
{
    m_viewport.room = QRectF(rect()) - margins(m_hasAxes);
    update();
}

void Heatmap::resetZoom()
{
    m_viewport.zoom = 1;
    update();
}

QImage Heatmap::exported() const
{
    Heatmap copy(objectName());
    copy.setGrid(grid(), m_annotations);
    copy.setOutlines(m_outlines);
    copy.setDimmed(m_isDimmed);
    // The same shape of room shows the same cells.
    const QSizeF room = m_viewport.shown().size().expandedTo({1, 1});
    const QSizeF enlarged = room.scaled(room.expandedTo(ExportedSize), Qt::KeepAspectRatio);
    copy.resize(enlarged.grownBy(margins(true)).toSize().expandedTo({ExportedSize.width() / 2, 0}));
    copy.m_viewport = m_viewport;
    copy.fitRoom();
    if (!m_viewport.stretched && m_viewport.zoom > 1) {
        copy.m_viewport.zoom *=
            cellRect({}).width() * enlarged.width() / room.width() / copy.cellRect({}).width();
    }
    return captionedPicture(copy, m_title.isEmpty() ? accessibleName() : m_title, m_legend);
}

void Heatmap::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), theme::colors().panel);
    if (m_viewport.whole().isEmpty()) {
        painter.setPen(theme::colors().muted);
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, m_message);
        return;
    }
    painter.setFont(theme::smallFont());
    if (m_hasAxes)
        paintAxes(painter, m_viewport, m_annotations);
    paintCells(painter);

    painter.setClipRect(m_viewport.room.adjusted(-2, -2, 2, 2));
    for (const OutlineEdges& edges : m_edges)
        edges.paint(painter, m_viewport);
    m_litEdges.paint(painter, m_viewport);
    if (m_cursor)
        OutlineEdges({{*m_cursor}, theme::colors().text, 3}).paint(painter, m_viewport);
    painter.setClipping(false);
    if (m_annotations.picture && !m_annotations.isSignal())
        paintLoneCells(painter, m_viewport, grid(), *m_annotations.picture);
    if (hasFocus()) {
        painter.setPen(theme::colors().blue);
        painter.drawRect(QRectF(rect()).adjusted(0.5, 0.5, -1, -1));
    }
}

void Heatmap::paintCells(QPainter& painter)
{
    const SheetPicture* const picture = m_annotations.picture.get();
    const bool numbered =
        m_annotations.number && !m_annotations.isSignal() && hasRoomForNumbers(m_viewport);
    // A picture may be the colour of the panel.
    if (picture && !m_annotations.ruled)
        painter.fillRect(m_viewport.shown().adjusted(-1, -1, 1, 1), theme::colors().control);
    m_raster.paint(painter, m_viewport.whole(), m_viewport.room, m_annotations.ruled || numbered);
    if (picture && !picture->wrongByRow.empty())
        paintCountBars(painter, m_viewport, *picture);
    if (m_annotations.isSignal()) {
        const SignalPlot plot(m_viewport, *picture);
        if (m_hasAxes)
            plot.paintValueAxis(painter);
        plot.paint(painter, m_raster);
        if (m_isDimmed)
            plot.paintDimmed(painter, m_isDimmed);
    } else if (numbered) {
        painter.setClipRect(m_viewport.room);
        paintNumbers(painter, m_viewport, m_raster, m_annotations.number);
    }
}

} // namespace convscope

// A heatmap's mouse and keys.
#include "views/drawing/Heatmap.h"

#include "analysis/Wording.h"
#include "views/drawing/GridKeys.h"
#include "views/drawing/PictureExport.h"
#include "views/drawing/Readout.h"

#include <QApplication>
#include <QMenu>
#include <QMouseEvent>

#include <cmath>

namespace convscope {
namespace {

constexpr double ZoomByWheel = 1.4;
constexpr double ZoomByKey = 2;

} // namespace

std::optional<GridPoint> Heatmap::cellAt(const QPointF& point) const
{
    if (m_annotations.picture && !m_annotations.isSignal()) {
        if (const auto lone = loneCellAt(m_viewport, *m_annotations.picture, point))
            return lone;
    }
    return m_viewport.room.contains(point) ? m_raster.cellAt(m_viewport.whole(), point)
                                           : std::nullopt;
}

void Heatmap::pointAt(std::optional<GridPoint> cell, const QPointF& where)
{
    m_pointedAt = where;
    const bool changed = std::exchange(m_pointed, cell) != cell;
    if (changed || cell)
        updateReadout();
    if (changed)
        Q_EMIT hovered(cell);
}

void Heatmap::updateReadout()
{
    QString text;
    if (m_pointed && m_annotations.toolTip) {
        text = m_annotations.toolTip(*m_pointed);
    } else if (m_pointed) {
        text = tr("row %1, column %2").arg(m_pointed->row).arg(m_pointed->column);
        if (const auto number =
                m_annotations.number ? m_annotations.number(*m_pointed) : std::nullopt)
            text += ": " + qt(valueText(*number));
    }
    setAccessibleDescription(text);
    showReadout(*this, m_pointedAt.toPoint(), text);
}

void Heatmap::moveCursor(const GridPoint& cell)
{
    if (m_viewport.whole().isEmpty())
        return;
    m_cursor = {std::clamp<Index>(cell.row, 0, grid().rows - 1),
                std::clamp<Index>(cell.column, 0, grid().columns - 1)};
    m_viewport.reveal(*m_cursor);
    pointAt(m_cursor, cellRect(*m_cursor).center());
    update();
}

void Heatmap::zoomBy(double factor, const QPointF& anchor)
{
    if (factor < 1 && m_viewport.zoom == 1) {
        Q_EMIT zoomedPastWhole();
        return;
    }
    m_viewport.zoomBy(factor, anchor);
    update();
}

std::function<void()> Heatmap::actionOf(const QKeyEvent& key)
{
    if (m_viewport.whole().isEmpty())
        return nullptr;
    const GridPoint at = m_cursor.value_or(m_home);
    const bool far = key.modifiers().testFlag(Qt::ShiftModifier);
    const auto go = [=, this](Index down, Index across) {
        // With Shift, a tenth of what shows.
        const auto [first, end] = m_viewport.shownCells();
        const auto stride = [&](Index shown) { return far ? std::max<Index>(2, shown / 10) : 1; };
        const GridPoint to{at.row + down * stride(end.row - first.row),
                           at.column + across * stride(end.column - first.column)};
        return [=, this] { moveCursor(to); };
    };
    const auto zoom = [=, this](double factor) {
        return [=, this] {
            zoomBy(factor, cellRect(at).center());
            if (hasFocus())
                moveCursor(at);
        };
    };
    switch (keyCommandOf(key)) {
    case GridKey::Left:
        return go(0, -1);
    case GridKey::Right:
        return go(0, 1);
    case GridKey::Up:
        return go(-1, 0);
    case GridKey::Down:
        return go(1, 0);
    case GridKey::ZoomIn:
        return zoom(ZoomByKey);
    case GridKey::ZoomOut:
        return zoom(1 / ZoomByKey);
    case GridKey::ZoomToWhole:
        return zoom(1 / (m_viewport.zoom * ZoomByKey));
    case GridKey::Click:
        return [=, this] {
            moveCursor(at);
            Q_EMIT clicked(m_cursor.value());
        };
    case GridKey::Menu:
        return [=, this] { openMenu(m_cursor, cellRect(at).center()); };
    case GridKey::Export:
        return [this] { askToExport(*this, exported()); };
    case GridKey::Leave:
        return [this] { window()->setFocus(); };
    default:
        return nullptr;
    }
}

bool Heatmap::event(QEvent* event)
{
    switch (event->type()) {
    case QEvent::Resize:
        fitRoom();
        break;
    case QEvent::ShortcutOverride:
        if (actionOf(*static_cast<QKeyEvent*>(event))) {
            event->accept();
            return true;
        }
        break;
    case QEvent::FocusIn:
        moveCursor(m_cursor.value_or(m_home));
        break;
    case QEvent::FocusOut:
        if (static_cast<QFocusEvent*>(event)->reason() != Qt::PopupFocusReason)
            m_cursor.reset();
        [[fallthrough]];
    case QEvent::Leave:
    case QEvent::Hide:
        pointAt(std::nullopt);
        break;
    default:
        break;
    }
    return QWidget::event(event);
}

void Heatmap::keyPressEvent(QKeyEvent* event)
{
    if (const std::function<void()> action = actionOf(*event))
        action();
    else
        event->ignore();
}

void Heatmap::openMenu(std::optional<GridPoint> cell, const QPointF& where)
{
    auto* const menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (cell)
        Q_EMIT menuWanted(menu, *cell);
    if (!menu->isEmpty())
        menu->addSeparator();
    menu->addAction(tr("Zoom in\t+"), this, [=, this] { zoomBy(ZoomByKey, where); });
    menu->addAction(tr("Reset the zoom\t0"), this, &Heatmap::resetZoom)
        ->setEnabled(m_viewport.zoom > 1);
    menu->addAction(tr("Export as PNG…\tCtrl+Shift+S"), this,
                    [this] { askToExport(*this, exported()); });
    menu->popup(mapToGlobal(where.toPoint()));
}

void Heatmap::wheelEvent(QWheelEvent* event)
{
    m_viewport.panBy({event->angleDelta().x() / 2.0, 0});
    zoomBy(std::pow(ZoomByWheel, event->angleDelta().y() / 120.0), event->position());
    if (isVisible())
        pointAt(cellAt(event->position()), event->position());
}

void Heatmap::mousePressEvent(QMouseEvent* event)
{
    m_pressedAt = event->position();
    m_dragging = false;
    if (event->button() == Qt::RightButton && grid().rows > 0)
        openMenu(cellAt(event->position()), event->position());
}

void Heatmap::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF moved = event->position() - m_pressedAt;
    const bool pulled = m_dragging || moved.manhattanLength() >= QApplication::startDragDistance();
    if (event->buttons().testFlag(Qt::LeftButton) && pulled && m_viewport.zoom > 1) {
        m_dragging = true;
        m_pressedAt = event->position();
        m_viewport.panBy(moved);
        update();
        return pointAt(std::nullopt);
    }
    pointAt(cellAt(event->position()), event->position());
}

void Heatmap::mouseReleaseEvent(QMouseEvent* event)
{
    const std::optional<GridPoint> cell = cellAt(event->position());
    if (cell && !m_dragging && event->button() == Qt::LeftButton)
        Q_EMIT clicked(*cell);
}

} // namespace convscope

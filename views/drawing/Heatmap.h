#pragma once

#include "views/drawing/Annotations.h"
#include "views/drawing/Outline.h"
#include "views/drawing/Raster.h"

#include <QWidget>

class QMenu;

namespace convscope {

class Legend;

/// The one grid widget behind every view. It has axes, a readout and a menu, and zooms and pans by
/// mouse or, once Tab has given it the focus, by keys. A click leaves the keys to the stepping.
class Heatmap : public QWidget {
    Q_OBJECT

public:
    explicit Heatmap(const QString& name, QWidget* parent = nullptr);

    /// Keeps the zoom if the size is the same.
    void setGrid(Grid grid, Annotations annotations = {});
    /// Repaints only if they differ.
    void setOutlines(std::vector<Outline> outlines);
    /// What goes with the thing under the pointer, wherever that is.
    void setLit(std::vector<GridPoint> cells);
    /// If it is null, no cell is dimmed.
    void setDimmed(std::function<bool(GridPoint)> isDimmed);
    /// Empties the grid, and shows a sentence in its place.
    void setMessage(const QString& message);
    void setAxesShown(bool shown);
    /// These two go into an exported picture. The title is by default the accessible name.
    void setLegend(const Legend* legend) { m_legend = legend; }
    void setTitle(const QString& title) { m_title = title; }

    const Grid& grid() const { return m_raster.grid(); }
    const std::vector<Outline>& outlines() const { return m_outlines; }
    const std::vector<GridPoint>& lit() const { return m_lit.cells; }
    const GridViewport& viewport() const { return m_viewport; }
    QRectF cellRect(const GridPoint& cell) const { return m_viewport.cellRect(cell); }
    /// The room beside the cells, with axes or with none.
    QMarginsF margins(bool withAxes) const;
    /// The pointer or the keyboard's cursor is on a cell.
    bool isPointedAt() const { return m_pointed.has_value(); }
    void resetZoom();
    /// Where the keyboard's cursor starts.
    void setHome(const GridPoint& cell) { m_home = cell; }
    /// What shows now, at a size for reading, with its title, axes and legend.
    QImage exported() const;

Q_SIGNALS:
    void clicked(convscope::GridPoint cell);
    void hovered(std::optional<convscope::GridPoint> cell);
    /// For a right click on a cell. What is added comes first.
    void menuWanted(QMenu* menu, convscope::GridPoint cell);
    /// The user zoomed out when all of it already showed.
    void zoomedPastWhole();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void fitRoom();
    void paintCells(QPainter& painter);

    std::optional<GridPoint> cellAt(const QPointF& point) const;
    /// What a key does here; null if nothing.
    std::function<void()> actionOf(const QKeyEvent& key);
    void pointAt(std::optional<GridPoint> cell, const QPointF& where = {});
    void updateReadout();
    void moveCursor(const GridPoint& cell);
    void zoomBy(double factor, const QPointF& anchor);
    void openMenu(std::optional<GridPoint> cell, const QPointF& where);

    Raster m_raster;
    Annotations m_annotations;
    GridViewport m_viewport;
    std::vector<Outline> m_outlines;
    std::vector<OutlineEdges> m_edges;
    Outline m_lit;
    OutlineEdges m_litEdges;
    std::function<bool(GridPoint)> m_isDimmed;
    QString m_message;
    QString m_title;
    const Legend* m_legend = nullptr;
    bool m_hasAxes = true;

    GridPoint m_home;
    /// While it has the focus.
    std::optional<GridPoint> m_cursor;
    std::optional<GridPoint> m_pointed;
    QPointF m_pointedAt;
    QPointF m_pressedAt;
    bool m_dragging = false;
};

} // namespace convscope

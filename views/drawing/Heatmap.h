#pragma once

#include "views/drawing/Raster.h"

#include <QWidget>

class QMenu;

namespace convscope {

/// A set of cells with a line around it.
struct Outline {
    std::vector<GridPoint> cells;
    QRgb color = 0;
    double width = 1.5;
};

/// What a heatmap shows besides colour. Any part may be empty.
struct Annotations {
    /// Written in a cell once there is room.
    std::function<std::optional<double>(GridPoint)> number;
    std::function<QString(GridPoint)> toolTip;
    std::function<QString(Index row)> rowLabel;
    /// Drawn as bars to the right of the rows, and below the columns.
    std::vector<Index> rowCounts;
    std::vector<Index> columnCounts;
    /// Cells fill the widget, and need not be square.
    bool stretched = false;
    bool ruled = false;
};

/// The one grid widget behind every view. The wheel zooms, dragging pans, a right click resets
/// both, or opens a menu that can.
class Heatmap : public QWidget {
    Q_OBJECT

public:
    explicit Heatmap(const QString& name, QWidget* parent = nullptr);

    /// Keeps the zoom if the size is the same.
    void setGrid(Grid grid, Annotations annotations = {});
    void setOutlines(std::vector<Outline> outlines);
    /// Empties the grid, and shows a sentence in its place.
    void setMessage(const QString& message);

    const Grid& grid() const { return m_raster.grid(); }
    const std::vector<Outline>& outlines() const { return m_outlines; }
    QRectF cellRect(const GridPoint& cell) const;

Q_SIGNALS:
    void clicked(convscope::GridPoint cell);
    void hovered(std::optional<convscope::GridPoint> cell);
    /// For a right click. The menu opens if anything is added to it.
    void menuWanted(QMenu* menu, convscope::GridPoint cell);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QRectF room() const;
    QRectF whole() const;
    std::optional<GridPoint> cellAt(const QPointF& point) const;
    void setView(double zoom, const QPointF& pan);
    void paintCellDetails(QPainter& painter) const;
    void paintOutline(QPainter& painter, const Outline& outline) const;
    void paintMargins(QPainter& painter) const;

    Raster m_raster;
    Annotations m_annotations;
    std::vector<Outline> m_outlines;
    QString m_message;
    double m_zoom = 1;
    QPointF m_pan;
    QPointF m_pressedAt;
    bool m_dragging = false;
};

} // namespace convscope

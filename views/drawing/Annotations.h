// What a heatmap shows besides colour, and the drawing of it.
#pragma once

#include "picture/GridImage.h"
#include "views/drawing/GridViewport.h"

#include <QMarginsF>
#include <QString>

class QPainter;

namespace convscope {

class Raster;
struct SheetPicture;

/// Any part may be empty.
struct Annotations {
    /// Written in a cell once there is room.
    std::function<std::optional<double>(GridPoint)> number;
    /// The readout. By default it is the cell's place and number.
    std::function<QString(GridPoint)> toolTip;
    /// By default a tick has its distance from `origin`.
    std::function<QString(Index row)> rowLabel;
    std::function<QString(Index column)> columnLabel;
    GridPoint origin;
    /// The columns' ticks are a multiple of this apart.
    Index columnPeriod = 1;
    /// For the corner between the axes.
    QString axisNames;
    /// Its lone cells are ringed, and its counts drawn as bars. If it has lines, they are plotted.
    std::shared_ptr<const SheetPicture> picture;
    /// Cells fill the widget, and need not be square.
    bool stretched = false;
    bool ruled = false;

    bool isSignal() const;
};

/// The room that the axes need above and to the left, and the bars below and to the right.
QMarginsF marginsFor(const GridPoint& size, const Annotations& annotations, bool withAxes);
void paintAxes(QPainter& painter, const GridViewport& viewport, const Annotations& annotations);
/// The tick and the label of a row, or of a value.
void paintRowTick(QPainter& painter, const QPointF& at, const QString& label);
/// The least of 1, 2, 5, 10, 20 and so on, at any power of ten, that is at least `least`.
double tickStep(double least);

void paintCountBars(QPainter& painter, const GridViewport& viewport, const SheetPicture& picture);
/// A ring on each and, if it is too small to see, the cell enlarged inside that.
void paintLoneCells(QPainter& painter, const GridViewport& viewport, const Grid& grid,
                    const SheetPicture& picture);
/// The one whose ring a point is in, if it is too small to hit otherwise.
std::optional<GridPoint> loneCellAt(const GridViewport& viewport, const SheetPicture& picture,
                                    const QPointF& point);

bool hasRoomForNumbers(const GridViewport& viewport);
/// As QString::number, with 7e4 for 7e+04.
QString shortNumber(double number, char format, int precision);
/// Centred on `middle`, with as many digits as fit in `width`.
void paintNumber(QPainter& painter, const QPointF& middle, double width, double number);
void paintNumbers(QPainter& painter, const GridViewport& viewport, const Raster& raster,
                  const std::function<std::optional<double>(GridPoint)>& number);

} // namespace convscope

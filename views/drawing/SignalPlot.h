// A 1-D sheet as lines. Zoomed out, a pixel has the least and the greatest of its samples, so no
// spike is lost. The values' axis fits what shows.
#pragma once

#include "debugger/SheetPicture.h"
#include "views/drawing/GridViewport.h"
#include "views/drawing/Raster.h"

namespace convscope {

QRgb signalColor(Subject subject);

class SignalPlot {
public:
    SignalPlot(const GridViewport& viewport, const SheetPicture& picture);

    void paintValueAxis(QPainter& painter) const;
    /// Over `raster`, which has the padding and the wrong samples as bands.
    void paint(QPainter& painter, const Raster& raster) const;
    /// Washes out the samples for which `isDimmed` holds.
    void paintDimmed(QPainter& painter, const std::function<bool(GridPoint)>& isDimmed) const;

private:
    double xOf(Index sample) const { return rectOfCell(m_cell, {0, sample}).center().x(); }
    double yOf(double value) const;
    Index sampleAt(double x) const;
    void paintBand(QPainter& painter, const SheetPicture::Line& line) const;
    void paintPoints(QPainter& painter, const SheetPicture::Line& line) const;
    void paintWrongSamples(QPainter& painter, const Raster& raster) const;

    const GridViewport& m_viewport;
    const SheetPicture& m_picture;
    QRectF m_area;
    QRectF m_cell;
    GridViewport::Range m_shown;
    Envelope::Range m_values{0, 0};
};

} // namespace convscope

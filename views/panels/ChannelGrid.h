#pragma once

#include "views/panels/Planes.h"
#include "views/panels/View.h"

#include <QAbstractScrollArea>

namespace convscope {

/// Every output channel of one image and depth as a thumbnail. Only those in view are drawn.
class ChannelGrid final : public QAbstractScrollArea {
    Q_OBJECT

public:
    enum Content : std::uint8_t { Actual, Expected, Replayed, Error };

    ChannelGrid();

    void showFrame(FramePointer frame, Content content);
    /// Where a channel's picture is, in the viewport.
    QRectF pictureRect(Index channel) const;

Q_SIGNALS:
    void outputClicked(convscope::Index element);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    struct Thumbnail {
        Raster raster;
        std::function<HeatCell(Index output)> color;
        /// The unit, and how many of its outputs it had stored, when this was coloured.
        std::pair<Index, Index> progress{-1, -1};
    };

    Plane planeOf(Index channel) const;
    QRect tileRect(Index channel) const;
    void arrange();
    Thumbnail& thumbnail(Index channel);
    void paintTile(QPainter& painter, Index channel);
    std::optional<Index> outputAt(const QPointF& point) const;

    FramePointer m_frame;
    Content m_content = Actual;
    Plane m_selected;
    std::pair<Index, Index> m_progress;
    std::map<Index, Thumbnail> m_thumbnails;
    Index m_across = 1;
    QSize m_tile{1, 1};
};

} // namespace convscope

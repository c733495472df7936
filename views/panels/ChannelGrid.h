#pragma once

#include "views/drawing/GridViewport.h"
#include "views/panels/PictureStore.h"
#include "views/panels/Planes.h"
#include "views/panels/View.h"

#include <QAbstractScrollArea>

namespace convscope {

/// Every output channel of one image and depth as a thumbnail. Only those in view are made, and
/// only those that change are drawn again.
class ChannelGrid final : public QAbstractScrollArea {
    Q_OBJECT

public:
    struct Content {
        Subject subject = Subject::Actual;
        /// It is kept ready, for flipping to.
        Subject spare = Subject::Expected;
        /// Outputs that have not been stored yet are dimmed.
        bool dims = false;
        /// Null until it has been made, or if nothing needs it.
        PicturePointer overview;
        bool byError = false;

        bool operator==(const Content&) const = default;
    };

    ChannelGrid(View& view, const Legend& legend);

    void showFrame(FramePointer frame, Content content);
    /// They are in order.
    void setLit(std::span<const Index> outputs);
    /// Lets go of the run.
    void clear();
    void forgetColors();
    /// For the thumbnails in view, with the selected one's scale.
    LegendEntries legendEntries() const;

    /// Where a channel's picture is, in the viewport.
    QRectF pictureRect(Index channel) const;

Q_SIGNALS:
    void outputClicked(convscope::Index element);
    void enlargeRequested(convscope::Index channel);

protected:
    bool event(QEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    struct Thumbnail {
        Raster raster;
        PicturePointer picture;
        PicturePointer writers;
        StoredSoFar stored;
        std::vector<GridPoint> lit;
    };

    Sheet sheetOf(Index channel) const;
    /// A slot is a place in the order on show.
    Index channelIn(Index slot) const;
    Index slotOf(Index channel) const;
    QRect tileRect(Index channel) const;
    GridViewport viewportOf(Index channel) const;
    void arrange();
    void scrollTo(Index channel);
    void updateThumbnails();
    void paintTile(QPainter& painter, Index channel, Thumbnail& thumbnail);
    void paintCaption(QPainter& painter, Index channel, const Thumbnail& thumbnail) const;

    std::optional<Index> outputAt(const QPointF& point) const;
    /// The selected output's pixel in another channel.
    Index outputIn(Index channel) const;
    void pointAt(std::optional<Index> output, const QPointF& where = {});
    void moveCursor(Index slot);
    /// What a key does here; null if nothing.
    std::function<void()> actionOf(const QKeyEvent& key);
    void openMenu(std::optional<Index> output, const QPointF& where);
    void exportPicture();

    View& m_view;
    const Legend& m_legend;
    PictureStore m_store;
    FramePointer m_frame;
    Content m_content;
    Plane m_selected;
    /// By channel, if they are in order of error.
    std::vector<Index> m_slots;
    std::map<Index, Thumbnail> m_thumbnails;
    Index m_across = 1;
    QSize m_tile{1, 1};
    /// The channel that the keys are on, while it has the focus.
    std::optional<Index> m_cursor;
};

} // namespace convscope

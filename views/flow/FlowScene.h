// A step as a moving picture, for the window and for exported animations alike, on any thread.
//
// All that stands still is drawn once for each step. A moment of the movement then costs one copy
// of that picture, and the chips.
#pragma once

#include "views/flow/FlowStrip.h"

#include <QImage>
#include <QPainterPath>

namespace convscope {

class FlowScene {
public:
    /// The frame has steps. `continues` says that no data has moved since the last frame.
    void setFrame(std::shared_ptr<const Frame> frame, bool continues);
    void setSize(const QSize& size, double pixelRatio);

    /// `progress` runs from 0, before the step, to 1, when its paths are left as faint lines.
    void paint(QPainter& painter, double progress);
    const Movement& movement() const { return m_movement; }
    const FlowBoard& board();

private:
    /// One value's way from one place to another.
    struct Flight {
        QRectF from;
        QRectF to;
        ValueLook look;
        /// When it sets out.
        double start = 0;
        bool isSelected = false;

        /// Otherwise it runs between the middles of the two cells.
        QPainterPath path(bool betweenEdges) const;
    };
    /// What a place shows until its value comes.
    struct Landing {
        QRectF cell;
        ValueLook before;
        double time = 0;
    };

    void planFlights();
    void paintStill();
    void paintPaths(QPainter& painter) const;
    void paintLandings(QPainter& painter, double progress) const;
    void paintFlight(QPainter& painter, const Flight& flight, double progress) const;
    void paintBarrier(QPainter& painter, double progress) const;

    std::shared_ptr<const Frame> m_frame;
    ValueTracker m_tracker;
    Movement m_movement;
    KnownWriters m_writers;
    QSize m_size;
    double m_pixelRatio = 1;

    /// These are made when they are first wanted.
    std::optional<FlowBoard> m_board;
    std::optional<FlowStrip> m_strip;
    /// The selected lane's.
    const Transfer* m_shown = nullptr;
    std::vector<Flight> m_flights;
    std::vector<Landing> m_landings;
    QImage m_still;
};

} // namespace convscope

#pragma once

#include "views/panels/View.h"

#include <QPixmap>

namespace convscope {

/// Two strips to click or drag on: all the units, stage by stage, red where they write a wrong
/// output; and the phases of the present unit, with its barriers and the present step.
class TimelineStrips final : public QWidget {
    Q_OBJECT

public:
    TimelineStrips();

    void showFrame(FramePointer frame);
    QRectF unitsRect() const;
    QRectF stepsRect() const;
    /// What a click at a point would go to, in words.
    QString readoutAt(const QPointF& point) const;

Q_SIGNALS:
    void positionChosen(convscope::Position position);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    QRectF stageRect(Index stage) const;
    bool isOnUnits(const QPointF& point) const;
    Position positionAt(double x, bool onUnits) const;
    void paintMarkers(QPainter& painter) const;
    void paintUnits(QPainter& painter, Index stage) const;
    void paintSteps(QPainter& painter) const;

    FramePointer m_frame;
    bool m_draggingUnits = false;
    /// All but the two markers, which is the same at every step of a unit.
    QPixmap m_strips;
    bool m_paintedDark = false;
};

} // namespace convscope

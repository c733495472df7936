#pragma once

#include "views/panels/View.h"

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

Q_SIGNALS:
    void positionChosen(convscope::Position position);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QRectF stageRect(Index stage) const;
    void paintUnits(QPainter& painter, Index stage) const;
    void paintSteps(QPainter& painter) const;

    FramePointer m_frame;
    bool m_draggingUnits = false;
};

} // namespace convscope

#pragma once

#include "debugger/Playback.h"
#include "views/flow/FlowScene.h"
#include "views/panels/View.h"

#include <QVariantAnimation>

namespace convscope {

class Legend;

/// Each step's values on their way from the input, through LDS and the registers, to the output.
class FlowView final : public View {
    Q_OBJECT

public:
    FlowView();

    /// How the frames that follow come: from playback at this pace, or else one by one.
    void setPace(const Pace& pace, bool playing);

    /// Null while there are no steps to show.
    FlowScene* scene() { return m_scene.get(); }
    QWidget& canvas() { return *m_canvas; }
    bool isMoving() const { return m_travel.state() == QAbstractAnimation::Running; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh() override;
    void showHighlight() override;
    void showLegend();
    void paintCanvas();
    QString readout(const Spot& spot);
    void choose(const Spot& spot);
    void pointAt(const Pointee& pointee);

    QWidget* m_canvas;
    Legend* m_legend;
    std::unique_ptr<FlowScene> m_scene;
    FramePointer m_shown;
    Pointee m_pointee;
    QVariantAnimation m_travel;
    Pace m_pace = Paces[UsualPace];
    bool m_playing = false;
};

} // namespace convscope

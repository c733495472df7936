#pragma once

#include "debugger/Playback.h"
#include "views/panels/View.h"

#include <QElapsedTimer>
#include <QTimer>

class QSlider;

namespace convscope {

class TimelineStrips;

/// The stepping controls with their keys, the present step in words, and where the run stands.
class TimelineView final : public View {
    Q_OBJECT

public:
    TimelineView();

    void pause();

Q_SIGNALS:
    void paceChanged(const convscope::Pace& pace, bool playing);

private:
    void refresh() override;
    QAction* addControl(const QString& name, const QString& text, const QString& help,
                        const QList<QKeySequence>& keys);
    QAction* addMove(const QString& name, const QString& text, const QString& help,
                     const QList<QKeySequence>& keys, const Move& move);
    void addSpeed();
    const Pace& pace() const;
    void setPlaying(bool playing);
    void togglePlay();
    void awaitNextMove();
    void playOne();

    QHBoxLayout* m_controls;
    QAction* m_play = nullptr;
    QAction* m_nextBarrier = nullptr;
    QAction* m_nextUnit = nullptr;
    QAction* m_skipsIdle = nullptr;
    QSlider* m_speed;
    QLabel* m_notice;
    QLabel* m_narration;
    QLabel* m_position;
    TimelineStrips* m_strips;

    /// Started again by each frame, so playing never outruns drawing.
    QTimer m_timer;
    QElapsedTimer m_sinceMove;
    bool m_playing = false;
    std::optional<Position> m_playedFrom;
};

} // namespace convscope

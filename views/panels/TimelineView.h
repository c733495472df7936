#pragma once

#include "views/panels/View.h"

#include <QTimer>

class QComboBox;

namespace convscope {

class TimelineStrips;

/// The stepping controls with their keys, the present step in words, and where the run stands.
class TimelineView final : public View {
    Q_OBJECT

public:
    TimelineView();

    void pause();

private:
    void refresh() override;
    QAction* addControl(const QString& name, const QString& text, const QString& help,
                        const QList<QKeySequence>& keys);
    QAction* addMove(const QString& name, const QString& text, const QString& help,
                     const QList<QKeySequence>& keys, const Move& move);
    void togglePlay();
    void playOne();

    QHBoxLayout* m_controls;
    QAction* m_play = nullptr;
    QAction* m_nextBarrier = nullptr;
    QAction* m_nextUnit = nullptr;
    QComboBox* m_speed;
    QLabel* m_notice;
    QLabel* m_narration;
    QLabel* m_position;
    TimelineStrips* m_strips;

    /// Started again by each frame, so playing never outruns drawing.
    QTimer m_timer;
    bool m_playing = false;
    std::optional<Position> m_playedFrom;
};

} // namespace convscope

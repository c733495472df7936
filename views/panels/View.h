#pragma once

#include "debugger/Session.h"

#include <QFrame>

class QHBoxLayout;
class QLabel;
class QMenu;
class QPushButton;
class QVBoxLayout;

namespace convscope {

using FramePointer = std::shared_ptr<const Frame>;
/// A change to the shared selection. It runs off the UI thread, so it captures by value.
using Move = std::function<void(Session&)>;

/// A titled panel that draws frames, and asks for moves. It keeps no selection of its own.
class View : public QFrame {
    Q_OBJECT

public:
    /// A hidden view is refreshed when it next shows.
    void setFrame(FramePointer frame);
    /// For a dock to use as its handle.
    QWidget* takeHeader();
    /// At the right-hand end of the header.
    QPushButton* addHeaderButton(const QString& name);

Q_SIGNALS:
    void moveRequested(const convscope::Move& move);

protected:
    /// With an empty title there is no header.
    explicit View(const QString& title);

    virtual void refresh() = 0;
    /// The theme has changed, and a refresh follows: whatever was kept to spare one is stale.
    virtual void forgetColors() {}
    /// Refreshes now, if a frame came while the view was hidden.
    void catchUp();
    bool event(QEvent* event) override;

    bool hasFrame() const { return m_frame != nullptr; }
    const Frame& frame() const { return *m_frame; }
    const FramePointer& framePointer() const { return m_frame; }
    QHBoxLayout& header() { return *m_header; }
    QVBoxLayout& body() { return *m_body; }
    void setTitle(const QString& title);
    void setSubtitle(const QString& subtitle);
    /// A row of exclusive buttons. Choosing one changes `mode` and refreshes.
    void addModes(const QStringList& names);
    int mode() const { return m_mode; }
    /// Hiding the chosen mode chooses the first.
    void setModeVisible(int mode, bool visible);
    void cycleModesWith(Qt::Key key);

    void requestOutput(Index element);
    void requestEvent(const Event& event);
    void requestLane(int lane);
    /// To watch a cell or an output, and to go back to its last write.
    void addWatchActions(QMenu& menu, const Watchpoint& place);
    /// What a view that draws steps says when a run has none.
    QString noStepsMessage() const;

private:
    FramePointer m_frame;
    QHBoxLayout* m_header;
    QVBoxLayout* m_body;
    QLabel* m_title;
    QLabel* m_subtitle;
    std::vector<QPushButton*> m_modes;
    int m_mode = 0;
    bool m_isDark;
    bool m_isBehind = false;
};

} // namespace convscope

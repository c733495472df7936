#pragma once

#include "debugger/Highlight.h"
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

/// It runs off the UI thread, and returns what is left to do on it.
using Work = std::function<std::function<void()>()>;
using HighlightPointer = std::shared_ptr<const Highlight>;

/// A titled panel that draws frames, and asks for moves. It keeps no selection of its own.
class View : public QFrame {
    Q_OBJECT

public:
    /// A hidden view is refreshed when it next shows.
    void setFrame(FramePointer frame);
    /// Refreshes with the same frame.
    void redraw() { setFrame(m_frame); }
    /// What goes with the thing that some view points at; null if none does.
    void setHighlight(const HighlightPointer& highlight);
    /// Says what is under the pointer in this view. The default says that nothing is.
    void point(const Pointee& pointee) { Q_EMIT pointed(pointee); }
    /// For a dock to use as its handle.
    QWidget* takeHeader();
    /// At the right-hand end of the header.
    QPushButton* addHeaderButton(const QString& name);

Q_SIGNALS:
    void moveRequested(const convscope::Move& move);
    void workRequested(const convscope::Work& work);
    void pointed(const convscope::Pointee& pointee);

protected:
    /// With an empty title there is no header.
    explicit View(const QString& title);

    virtual void refresh() = 0;
    /// Follows each refresh, and each change of highlight.
    virtual void showHighlight() {}
    /// The theme has changed, and a refresh follows: whatever was kept to spare one is stale.
    virtual void forgetColors() {}
    /// Refreshes now, if a frame came while the view was hidden.
    void catchUp();
    bool event(QEvent* event) override;

    bool hasFrame() const { return m_frame != nullptr; }
    const Frame& frame() const { return *m_frame; }
    const FramePointer& framePointer() const { return m_frame; }
    /// Empty while nothing is pointed at.
    const Highlight& highlight() const;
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
    HighlightPointer m_highlight;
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

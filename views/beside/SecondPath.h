// A second path on the open case's very data, with a session of its own that follows the selected
// output. All of its work is off the UI thread, and the newest request wins.
#pragma once

#include "debugger/exploring/Difference.h"
#include "views/window/Controller.h"
#include "views/window/PathList.h"

namespace convscope {

/// Both runs at one output.
struct Pairing {
    /// The main path's, and the second's.
    std::array<FramePointer, 2> frames;
    /// Null if either was held back.
    std::shared_ptr<const RunDifference> difference;
    std::vector<TermPair> terms;
    /// The output's.
    Plane plane;
    /// Of the differences in that plane, if there are two outputs.
    std::shared_ptr<const SheetPicture> picture;

    Index output() const { return frames[0]->selection.element; }
};
using PairingPointer = std::shared_ptr<const Pairing>;

/// "A=1 B=2", as the user types them.
QString definesLine(const Defines& defines);

class SecondPath final : public QObject {
    Q_OBJECT

public:
    SecondPath(Controller& controller, QObject* parent);

    /// Runs it, even if it is the one that has run.
    void choose(PathRequest path);
    /// Runs the second path again if the data has changed.
    void follow(FramePointer frame);
    /// Opens the second path as the main one, which takes its place here.
    void swap();
    /// A kernel that is running goes on to its end, unheard.
    void cancel();

    const std::optional<PathRequest>& path() const { return m_path; }
    Task& running() { return m_running; }

Q_SIGNALS:
    void pathChanged();
    void paired(const convscope::PairingPointer& pairing);
    /// There is nothing to show, for this reason.
    void emptied(const QString& message);

private:
    struct Swapped {
        PathRequest path;
        std::shared_ptr<const Run> run;
    };

    void clear(const QString& message);
    void start(bool wasAskedFor);
    void pair();

    Controller& m_controller;
    Task m_running;
    Task m_pairing;
    std::optional<PathRequest> m_path;
    FramePointer m_frame;
    /// What the second path becomes, once the main one has changed.
    std::optional<Swapped> m_swapped;

    /// It lasts for as long as the data does.
    std::shared_ptr<const Run> m_run;
    /// Null until the run has been compared with the main one. Only `m_pairing`'s work uses it.
    std::shared_ptr<Session> m_session;
    std::shared_ptr<const RunDifference> m_difference;
    PairingPointer m_last;
};

} // namespace convscope

// Between the window and the core: what is open, and where the selection is. A newer load replaces
// an older one; moves all apply, but only the last is drawn.
#pragma once

#include "debugger/Opening.h"
#include "views/panels/View.h"
#include "views/window/Jobs.h"

namespace convscope {

class Controller final : public QObject {
    Q_OBJECT

public:
    explicit Controller(Devices& devices, QObject* parent = nullptr);

    /// Opens exactly what is asked for, or fails.
    void open(const CaseRequest& request, const PathRequest& path, const Target& target = {});
    /// Opens a case with as much of the present set-up as suits it: `picture`, if it is not empty,
    /// as the input, and the path.
    void openLoosely(const CaseRequest& request, const std::string& picture,
                     const PathRequest& path);
    /// On the present path, if that suits it. `makeCase` runs off the UI thread.
    void openEdited(std::function<Case()> makeCase);
    /// Opens at the first fault. `makeCase` runs off the UI thread, and may change the path.
    void openMade(std::function<Case(PathRequest&)> makeCase, const PathRequest& path);
    /// These three keep the selection, and the open problem if they can.
    void runPath(const PathRequest& path);
    void runNewShader(const PathRequest& path);
    void replaceInput(const std::string& file, const Generator& generator);
    /// While nothing has opened, asks again for what failed to.
    void retry();

    /// A later move cancels one whose search has already taken long.
    void move(const Move& move);
    /// Ends the search that is under way, for a cause or for a stop, and shows what it has found. A
    /// load that is not searching is given up.
    void cancel();

    void listDevices();

    /// Null until something has opened.
    const FramePointer& frame() const { return m_frame; }
    /// What runs, or is about to. After a failure it goes back to what is open.
    const PathRequest& path() const { return m_path; }
    Devices& devices() { return m_devices; }
    Jobs& jobs() { return m_jobs; }
    bool isIdle() const { return m_jobs.isIdle(); }
    bool isLoading() const { return m_load.isRunning(); }

Q_SIGNALS:
    void frameChanged(const convscope::FramePointer& frame);
    /// A load succeeded. Its first frame follows.
    void opened(const convscope::FramePointer& frame);
    /// What was open stays open.
    void failed(const QString& message);
    /// Comes before `failed`, with the files whose mending might help.
    void shaderFailed(const convscope::PathRequest& path, const std::vector<std::string>& files);

    /// A file has been written.
    void saved(const QString& file);
    void loadingChanged(bool loading);
    /// `percent` is negative if it cannot be told.
    void advanced(const QString& activity, int percent);
    void searchEnded();
    void devicesListed(const std::vector<convscope::DeviceInfo>& devices);
    void becameIdle();

private:
    enum class Keeping : std::uint8_t { Stops, Selection };
    /// Gets the path with its progress reported here, and leaves it as it was run.
    using MakeSession = std::function<Session(PathRequest&)>;

    void load(const PathRequest& path, Keeping keeping, const MakeSession& makeSession);
    void adopt(const std::shared_ptr<Session>& session, const FramePointer& frame,
               PathRequest path);
    void show(FramePointer frame);
    void freeRetired();

    Devices& m_devices;
    std::shared_ptr<Session> m_session;
    FramePointer m_frame;
    PathRequest m_path;
    PathRequest m_openPath;
    std::function<void()> m_retry;
    /// The load is at work that ends early when it is cancelled.
    bool m_loadHeeds = false;
    /// Earlier runs and sessions. Freeing a large one takes several frames, so a job does it once
    /// no view holds it.
    std::vector<std::shared_ptr<const void>> m_retired;
    std::atomic<int> m_latestMove = 0;
    std::atomic<int> m_cancelledMove = 0;
    /// After all that its jobs use, so that it waits for them before that goes.
    Jobs m_jobs;
    Task m_load;
};

} // namespace convscope

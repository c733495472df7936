// Between the window and the core. All work happens off the UI thread, and results come back by
// value. A newer load replaces an older one; moves all apply, but only the last is drawn.
#pragma once

#include "debugger/Comparison.h"
#include "debugger/Opening.h"
#include "views/panels/View.h"

#include <QThreadPool>

#include <atomic>

namespace convscope {

class Controller final : public QObject {
    Q_OBJECT

public:
    explicit Controller(Devices& devices, QObject* parent = nullptr);
    ~Controller() override;

    /// Opens exactly what is asked for, or fails.
    void open(const CaseRequest& request, const PathRequest& path, const Target& target = {});
    /// Opens a case with as much of the present set-up as suits it: `picture`, if it is not empty,
    /// as the input, and the path.
    void openLoosely(const CaseRequest& request, const std::string& picture,
                     const PathRequest& path);
    /// These two keep the open problem, and the selection.
    void runPath(const PathRequest& path);
    void replaceInput(const std::string& file, const Generator& generator, const PathRequest& path);

    void move(const Move& move);
    void saveTrace(const std::string& file);
    void listDevices();
    /// Ends the diagnosis that is under way. The run opens with what has been found so far.
    void cancelDiagnosis() { m_cancelledLoad = m_latestLoad.load(); }
    /// Runs every path on the open problem, and reports each as it finishes.
    void comparePaths(const PathRequest& settings);
    void stopComparing() { ++m_latestComparison; }

    /// Null until something has opened.
    const FramePointer& frame() const { return m_frame; }
    bool isIdle() const { return m_jobs == 0; }

Q_SIGNALS:
    void frameChanged(const convscope::FramePointer& frame);
    /// A load succeeded. Its first frame follows.
    void opened(const convscope::FramePointer& frame);
    /// What was open stays open.
    void failed(const QString& message);
    void saved(const QString& file);
    void loadingChanged(bool loading);
    void diagnosisAdvanced(const QString& activity, int percent);
    void nodeNeeded(const convscope::CaseRequest& request,
                    const std::vector<convscope::ConvNode>& nodes);
    void devicesListed(const std::vector<convscope::DeviceInfo>& devices);
    void pathCompared(const convscope::ComparisonRow& row);
    void comparisonFinished(const std::vector<convscope::Declined>& declined);
    void becameIdle();

private:
    /// What a job leaves for the UI thread to do.
    using Finish = std::function<void()>;

    void start(QThreadPool& pool, std::function<Finish()> job);
    /// `makeSession` gets `path` with its progress reported here.
    void load(PathRequest path, std::function<Session(const PathRequest&)> makeSession);
    void show(FramePointer frame);

    Devices& m_devices;
    std::shared_ptr<Session> m_session;
    FramePointer m_frame;
    int m_jobs = 0;
    std::atomic<int> m_latestLoad = 0;
    std::atomic<int> m_cancelledLoad = 0;
    std::atomic<int> m_latestMove = 0;
    std::atomic<int> m_latestComparison = 0;
    QThreadPool m_loads;
    QThreadPool m_moves;
};

} // namespace convscope

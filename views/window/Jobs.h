// Work off the UI thread. A job returns what is left for the UI thread to do, holding its results
// by value.
#pragma once

#include "diagnosis/Diagnosis.h"

#include <QThreadPool>

#include <atomic>

namespace convscope {

using Finish = std::function<void()>;

class Jobs final : public QObject {
    Q_OBJECT

public:
    /// Each starts its jobs in order, and does not wait for the others. Only a load may start
    /// before the last has ended, so that one that was given up does not hold the next.
    enum Queue : std::uint8_t { Loads, Moves, Studies, Errands, Pictures, Highlights, QueueCount };

    Jobs();
    ~Jobs() override;

    /// Waits for every job. Those that can be cancelled are.
    void close();

    void start(Queue queue, std::function<Finish()> job);
    bool isIdle() const { return m_count == 0; }
    bool isClosing() const { return m_closing; }

Q_SIGNALS:
    /// A job threw.
    void failed(const QString& message);
    void becameIdle();

private:
    int m_count = 0;
    std::atomic<bool> m_closing = false;
    std::array<QThreadPool, QueueCount> m_pools;
};

/// One piece of work at a time that can be followed and cancelled. Starting another, or destroying
/// the task, cancels it and drops whatever it reports.
class Task final : public QObject {
    Q_OBJECT

public:
    /// The work's side of the task, for any thread.
    struct Link {
        Progress progress;
        /// Runs a function on the UI thread, unless the work has been dropped by then.
        std::function<void(Finish)> post;
    };

    Task(Jobs& jobs, Jobs::Queue queue, QObject* parent = nullptr);
    ~Task() override;

    void start(std::function<Finish(const Link&)> work);
    /// Its progress returns false from now on. What it has found still arrives.
    void cancel();
    /// Cancels it, and nothing more is heard of it.
    void drop();
    bool isRunning() const { return m_state != nullptr; }

Q_SIGNALS:
    void runningChanged(bool running);
    void advanced(const QString& activity, int percent);
    void failed(const QString& message);

private:
    struct State;

    Jobs& m_jobs;
    Jobs::Queue m_queue;
    std::shared_ptr<State> m_state;
};

} // namespace convscope

#include "views/window/Jobs.h"

#include "tensor/InputError.h"
#include "views/drawing/Theme.h"

#include <chrono>

namespace convscope {

Jobs::Jobs()
{
    for (QThreadPool& pool : m_pools)
        pool.setMaxThreadCount(1);
    m_pools[Loads].setMaxThreadCount(2);
}

Jobs::~Jobs()
{
    close();
}

void Jobs::close()
{
    m_closing = true;
    for (QThreadPool& pool : m_pools)
        pool.waitForDone();
}

void Jobs::start(Queue queue, std::function<Finish()> job)
{
    ++m_count;
    m_pools[queue].start([this, job = std::move(job)] {
        Finish finish;
        try {
            finish = job();
        } catch (const std::exception&) {
            finish = [this, message = qt(currentErrorMessage())] { Q_EMIT failed(message); };
        }
        QMetaObject::invokeMethod(this, [this, finish = std::move(finish)] {
            if (finish)
                finish();
            if (--m_count == 0)
                Q_EMIT becameIdle();
        });
    });
}

struct Task::State {
    using Clock = std::chrono::steady_clock;

    std::atomic<bool> cancelled = false;
    std::atomic<bool> dropped = false;
    std::atomic<Clock::time_point> nextReport;
};

Task::Task(Jobs& jobs, Jobs::Queue queue, QObject* parent)
    : QObject(parent)
    , m_jobs(jobs)
    , m_queue(queue)
{
}

Task::~Task()
{
    drop();
}

void Task::drop()
{
    if (const std::shared_ptr<State> state = std::exchange(m_state, nullptr))
        state->cancelled = state->dropped = true;
}

void Task::cancel()
{
    if (m_state)
        m_state->cancelled = true;
}

void Task::start(std::function<Finish(const Link&)> work)
{
    drop();
    const auto state = m_state = std::make_shared<State>();
    // The task is touched only on the UI thread, and only while it has not dropped this work.
    Link link{.post = [state, jobs = &m_jobs](Finish finish) {
        QMetaObject::invokeMethod(jobs, [state, finish = std::move(finish)] {
            if (!state->dropped)
                finish();
        });
    }};
    link.progress = [this, state, jobs = &m_jobs, post = link.post](std::string_view activity,
                                                                    double done) {
        if (const auto now = State::Clock::now(); now >= state->nextReport.load()) {
            state->nextReport = now + std::chrono::milliseconds(40);
            post([this, done, text = qt(activity)] { Q_EMIT advanced(text, int(100 * done)); });
        }
        return !state->cancelled && !jobs->isClosing();
    };
    Q_EMIT runningChanged(true);
    m_jobs.start(m_queue, [this, state, link, jobs = &m_jobs, work = std::move(work)]() -> Finish {
        if (state->dropped || jobs->isClosing())
            return {};
        Finish finish;
        try {
            finish = work(link);
        } catch (const std::exception&) {
            finish = [this, message = qt(currentErrorMessage())] { Q_EMIT failed(message); };
        }
        return [this, state, finish = std::move(finish)] {
            if (state->dropped)
                return;
            drop();
            Q_EMIT runningChanged(false);
            finish();
        };
    });
}

} // namespace convscope

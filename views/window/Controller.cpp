#include "views/window/Controller.h"

#include "debugger/Suiting.h"
#include "tensor/InputError.h"
#include "tensor/Stopwatch.h"
#include "views/drawing/Theme.h"

namespace convscope {
namespace {

constexpr double PatientSeconds = 0.5;
constexpr double SecondsBetweenReports = 0.04;

Session sessionOf(Run run)
{
    return Session(std::make_shared<const Run>(std::move(run)));
}

Session openingSessionOf(Run run)
{
    Session session = sessionOf(std::move(run));
    session.selectOpening();
    return session;
}

} // namespace

Controller::Controller(Devices& devices, QObject* parent)
    : QObject(parent)
    , m_devices(devices)
    , m_load(m_jobs, Jobs::Loads)
{
    connect(&m_jobs, &Jobs::failed, this, &Controller::failed);
    connect(&m_jobs, &Jobs::becameIdle, this, &Controller::becameIdle);
    connect(&m_load, &Task::failed, this, &Controller::failed);
    connect(&m_load, &Task::runningChanged, this, &Controller::loadingChanged);
    connect(&m_jobs, &Jobs::becameIdle, this, &Controller::freeRetired);
    connect(&m_load, &Task::advanced, this, [this](const QString& activity, int percent) {
        m_loadHeeds = activity != "finished";
        if (activity.startsWith("waiting"))
            Q_EMIT advanced(qt(capitalised(activity.toStdString())), percent);
        else if (activity != "finished")
            Q_EMIT advanced(tr("The output is wrong. Looking for the cause: %1").arg(activity),
                            percent);
    });
}

void Controller::load(const PathRequest& path, Keeping keeping, const MakeSession& makeSession)
{
    m_path = path;
    m_loadHeeds = false;
    if (!m_frame)
        m_retry = [=, this] { load(path, keeping, makeSession); };
    const auto keep = [keeping](Session& session, const Frame& earlier) {
        if (keeping == Keeping::Selection)
            session.carryOver(earlier);
        session.keepStops(earlier.stops);
    };
    m_load.start([=, this, earlier = m_frame](const Task::Link& link) -> Finish {
        try {
            PathRequest watched = path;
            watched.progress = link.progress;
            const auto session = std::make_shared<Session>(makeSession(watched));
            watched.progress = {};
            if (earlier)
                keep(*session, *earlier);
            return [=, this, frame = std::make_shared<const Frame>(session->frame())] {
                const FramePointer latest = m_frame;
                adopt(session, frame, watched);
                if (latest != earlier) // the user went on working during the load
                    move([=](Session& moved) { keep(moved, *latest); });
            };
        } catch (const std::exception&) {
            const QString message = qt(currentErrorMessage());
            const std::vector<std::string> files =
                filesOfShader(path, earlier ? &earlier->run->data : nullptr, m_devices);
            return [=, this] {
                if (m_frame)
                    m_path = m_openPath;
                else if (path.shader.empty() && path.command.empty())
                    m_path = withoutPath(path);
                if (!files.empty())
                    Q_EMIT shaderFailed(path, files);
                Q_EMIT failed(message);
            };
        }
    });
    Q_EMIT advanced(tr("Running the problem, and checking its output"), -1);
}

void Controller::adopt(const std::shared_ptr<Session>& session, const FramePointer& frame,
                       PathRequest path)
{
    m_cancelledMove = m_latestMove.load();
    m_retry = nullptr;
    if (m_frame)
        m_retired.insert(m_retired.end(), {m_session, m_frame->run});
    m_session = session;
    m_path = m_openPath = requestBehind(*frame->run, std::move(path));
    Q_EMIT opened(frame);
    show(frame);
}

void Controller::freeRetired()
{
    const auto unused =
        std::ranges::partition(m_retired, [](const auto& held) { return held.use_count() > 1; });
    if (unused.empty())
        return;
    const auto last =
        std::make_shared<std::vector<std::shared_ptr<const void>>>(unused.begin(), unused.end());
    m_retired.erase(unused.begin(), unused.end());
    m_jobs.start(Jobs::Errands, [last]() -> Finish {
        last->clear();
        return {};
    });
}

void Controller::show(FramePointer frame)
{
    m_frame = std::move(frame);
    Q_EMIT frameChanged(m_frame);
}

void Controller::retry()
{
    if (const std::function<void()> again = m_retry)
        again();
}

void Controller::open(const CaseRequest& request, const PathRequest& path, const Target& target)
{
    load(path, Keeping::Stops, [=, this](const PathRequest& watched) {
        Session session = openSession(request, watched, m_devices);
        moveTo(session, target);
        return session;
    });
}

void Controller::openLoosely(const CaseRequest& request, const std::string& picture,
                             const PathRequest& path)
{
    load(path, Keeping::Stops, [=, this](const PathRequest& watched) {
        return openingSessionOf(
            runPreferring(openPreferring(request, picture, watched), watched, m_devices));
    });
}

void Controller::openEdited(std::function<Case()> makeCase)
{
    load(m_path, Keeping::Stops,
         [this, makeCase = std::move(makeCase)](const PathRequest& watched) {
             return openingSessionOf(runPreferring(makeCase(), watched, m_devices));
         });
}

void Controller::openMade(std::function<Case(PathRequest&)> makeCase, const PathRequest& path)
{
    load(path, Keeping::Stops, [this, makeCase = std::move(makeCase)](PathRequest& watched) {
        const Case data = makeCase(watched);
        Session session = openingSessionOf(convscope::runPath(data, watched, m_devices));
        session.selectFirstWrong();
        return session;
    });
}

void Controller::runPath(const PathRequest& path)
{
    if (!m_frame) {
        m_path = path;
        return;
    }
    load(path, Keeping::Selection, [this, shown = m_frame->run](const PathRequest& watched) {
        return sessionOf(
            convscope::runPath(suitedToPath(shown->data, watched), watched, m_devices));
    });
}

void Controller::runNewShader(const PathRequest& path)
{
    load(path, Keeping::Selection, [this, shown = m_frame](const PathRequest& watched) {
        return openingSessionOf(convscope::runNewShader(
            shown ? shown->run->data : openCase({"example:cat"}), watched, m_devices));
    });
}

void Controller::replaceInput(const std::string& file, const Generator& generator)
{
    if (!m_frame)
        return;
    load(m_path, Keeping::Selection, [=, this, shown = m_frame->run](const PathRequest& watched) {
        return sessionOf(
            runPreferring(withOtherInput(shown->data, file, generator), watched, m_devices));
    });
}

void Controller::move(const Move& move)
{
    if (!m_session)
        return;
    m_jobs.start(
        Jobs::Moves, [this, move, session = m_session, ticket = ++m_latestMove]() -> Finish {
            const Stopwatch stopwatch;
            double reported = 0;
            session->setProgress([&](std::string_view activity, double done) {
                if (stopwatch.seconds() > reported + SecondsBetweenReports) {
                    reported = stopwatch.seconds();
                    QMetaObject::invokeMethod(this, [this, done, text = qt(activity)] {
                        Q_EMIT advanced(text, int(100 * done));
                    });
                }
                return ticket > m_cancelledMove && !m_jobs.isClosing()
                       && (ticket == m_latestMove || stopwatch.seconds() < PatientSeconds);
            });
            move(*session);
            session->setProgress({});
            if (reported > 0)
                QMetaObject::invokeMethod(this, &Controller::searchEnded);
            if (ticket != m_latestMove || m_jobs.isClosing())
                return {};
            return [this, session, frame = std::make_shared<const Frame>(session->frame())] {
                if (session == m_session)
                    show(frame);
            };
        });
}

void Controller::cancel()
{
    m_cancelledMove = m_latestMove.load();
    if (!isLoading() || std::exchange(m_loadHeeds, false))
        return m_load.cancel();
    m_load.drop();
    if (m_frame)
        m_path = m_openPath;
    Q_EMIT loadingChanged(false);
    Q_EMIT failed(m_frame ? tr("Cancelled. What was open is still open.")
                          : tr("Cancelled. Open something else, or choose an example."));
}

void Controller::listDevices()
{
    m_jobs.start(Jobs::Loads, [this]() -> Finish {
        return [this, devices = m_devices.list()] { Q_EMIT devicesListed(devices); };
    });
}

} // namespace convscope

#include "views/window/Controller.h"

#include "tensor/InputError.h"
#include "views/drawing/Theme.h"

namespace convscope {
namespace {

/// A session at the earlier frame's selection if there is one, or else at the opening place.
Session sessionOf(Run run, const FramePointer& earlier = {})
{
    Session session(std::make_shared<const Run>(std::move(run)));
    if (earlier)
        session.carryOver(*earlier);
    else
        session.selectOpening();
    return session;
}

/// If the path declines, another runs, and a note gives the reason.
Run runPreferring(const Case& data, PathRequest path, Devices& devices)
{
    if (data.actual || path.name == DumpPath)
        path.name.clear();
    try {
        return runPath(data, path, devices);
    } catch (const InputError& declined) {
        if (std::exchange(path.name, {}).empty())
            throw;
        path.defines.clear();
        Run run = runPath(data, path, devices);
        run.notes.push_back(std::string(declined.what()) + '.');
        return run;
    }
}

Case openPreferring(const CaseRequest& request, const std::string& picture)
{
    if (picture.empty())
        return openCase(request);
    CaseRequest pictured = request;
    pictured.flags["input"] = picture;
    try {
        return openCase(pictured);
    } catch (const InputError&) {
        return openCase(request); // the case's notes say that its input was generated
    }
}

} // namespace

Controller::Controller(Devices& devices, QObject* parent)
    : QObject(parent)
    , m_devices(devices)
{
    m_loads.setMaxThreadCount(1);
    m_moves.setMaxThreadCount(1);
}

Controller::~Controller()
{
    // Queued loads and frames become stale, but a queued save still happens.
    ++m_latestLoad;
    ++m_latestMove;
    stopComparing();
    m_loads.waitForDone();
    m_moves.waitForDone();
}

void Controller::start(QThreadPool& pool, std::function<Finish()> job)
{
    ++m_jobs;
    pool.start([this, job = std::move(job)] {
        Finish finish;
        try {
            finish = job();
        } catch (const std::exception&) {
            finish = [this, message = qt(currentErrorMessage())] { Q_EMIT failed(message); };
        }
        QMetaObject::invokeMethod(this, [this, finish = std::move(finish)] {
            if (finish)
                finish();
            if (--m_jobs == 0)
                Q_EMIT becameIdle();
        });
    });
}

void Controller::load(PathRequest path, std::function<Session(const PathRequest&)> makeSession)
{
    stopComparing();
    Q_EMIT loadingChanged(true);
    const int ticket = ++m_latestLoad;
    path.progress = [this, ticket, shown = std::make_shared<std::atomic<int>>(-1)](
                        std::string_view activity, double done) {
        if (const int percent = int(100 * done); percent > shown->load()) {
            *shown = percent;
            QMetaObject::invokeMethod(this, [=, this, text = qt(activity)] {
                if (ticket == m_latestLoad)
                    Q_EMIT diagnosisAdvanced(text, percent);
            });
        }
        return ticket == m_latestLoad && ticket != m_cancelledLoad;
    };
    start(m_loads,
          [this, ticket, path = std::move(path), makeSession = std::move(makeSession)]() -> Finish {
              if (ticket != m_latestLoad)
                  return {};
              std::shared_ptr<Session> session;
              FramePointer frame;
              QString error;
              try {
                  session = std::make_shared<Session>(makeSession(path));
                  frame = std::make_shared<const Frame>(session->frame());
              } catch (const std::exception&) {
                  error = qt(currentErrorMessage());
              }
              return [=, this] {
                  if (ticket != m_latestLoad)
                      return;
                  Q_EMIT loadingChanged(false);
                  if (!frame)
                      return Q_EMIT failed(error);
                  m_session = session;
                  Q_EMIT opened(frame);
                  show(frame);
              };
          });
}

void Controller::show(FramePointer frame)
{
    m_frame = std::move(frame);
    Q_EMIT frameChanged(m_frame);
}

void Controller::open(const CaseRequest& request, const PathRequest& path, const Target& target)
{
    load(path, [=, this](const PathRequest& watched) {
        Session session =
            showsSavedTrace(request, watched)
                ? Session(openTrace(request.source, watched))
                : sessionOf(convscope::runPath(openCase(request, watched), watched, m_devices));
        moveTo(session, target);
        return session;
    });
}

void Controller::openLoosely(const CaseRequest& request, const std::string& picture,
                             const PathRequest& path)
{
    const Finish proceed = [=, this] {
        load(path, [=, this](const PathRequest& watched) {
            return sessionOf(runPreferring(openPreferring(request, picture), watched, m_devices));
        });
    };
    if (extensionOf(request.source) != ".onnx" || !request.node.empty())
        return proceed();
    start(m_loads, [=, this]() -> Finish {
        const auto nodes =
            concerning(request.source, [&] { return listConvNodes(readFile(request.source)); });
        return nodes.size() == 1 ? proceed : [=, this] { Q_EMIT nodeNeeded(request, nodes); };
    });
}

void Controller::runPath(const PathRequest& path)
{
    if (m_frame)
        load(path, [this, shown = m_frame](const PathRequest& watched) {
            return sessionOf(convscope::runPath(shown->run->data, watched, m_devices), shown);
        });
}

void Controller::replaceInput(const std::string& file, const Generator& generator,
                              const PathRequest& path)
{
    if (!m_frame)
        return;
    load(path, [=, this, shown = m_frame](const PathRequest& watched) {
        return sessionOf(
            runPreferring(withOtherInput(shown->run->data, file, generator), watched, m_devices),
            shown);
    });
}

void Controller::move(const Move& move)
{
    if (!m_session)
        return;
    start(m_moves, [this, move, session = m_session, ticket = ++m_latestMove]() -> Finish {
        move(*session);
        if (ticket != m_latestMove)
            return {};
        return [this, session, frame = std::make_shared<const Frame>(session->frame())] {
            if (session == m_session)
                show(frame);
        };
    });
}

void Controller::saveTrace(const std::string& file)
{
    if (!m_session)
        return;
    start(m_moves, [this, file, session = m_session]() -> Finish {
        convscope::saveTrace(file, session->run(), session->selection());
        return [this, file] { Q_EMIT saved(qt(file)); };
    });
}

void Controller::comparePaths(const PathRequest& settings)
{
    if (!m_frame)
        return;
    start(m_loads, [this, settings, shown = m_frame, ticket = ++m_latestComparison]() -> Finish {
        const auto report = [&](const Run& run) {
            QMetaObject::invokeMethod(this, [this, ticket, row = comparisonRow(run)] {
                if (ticket == m_latestComparison)
                    Q_EMIT pathCompared(row);
            });
            return ticket == m_latestComparison;
        };
        return
            [this, ticket, declined = runAllPaths(shown->run->data, settings, m_devices, report)] {
                if (ticket == m_latestComparison)
                    Q_EMIT comparisonFinished(declined);
            };
    });
}

void Controller::listDevices()
{
    start(m_loads, [this]() -> Finish {
        return [this, devices = m_devices.list()] { Q_EMIT devicesListed(devices); };
    });
}

} // namespace convscope

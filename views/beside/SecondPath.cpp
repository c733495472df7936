#include "views/beside/SecondPath.h"

#include "tensor/InputError.h"
#include "views/drawing/Theme.h"

#include <utility>

namespace convscope {
namespace {

Run runBeside(const Case& data, PathRequest path, Devices& devices, const Progress& progress)
{
    if (path.name == DumpPath && !data.actual)
        refuse("this case has no output of its own");
    progress("Running the second path", 0);
    path.progress = [&progress](std::string_view activity, double done) {
        return progress(fmt::format("The second path: {}", activity), done);
    };
    return runPath(data, path, devices);
}

} // namespace

QString definesLine(const Defines& defines)
{
    QStringList words;
    for (const auto& [name, value] : defines)
        words.append(qt(name) + '=' + qt(value));
    return words.join(' ');
}

SecondPath::SecondPath(Controller& controller, QObject* parent)
    : QObject(parent)
    , m_controller(controller)
    , m_running(controller.jobs(), Jobs::Studies)
    , m_pairing(controller.jobs(), Jobs::Errands)
{
    connect(&m_running, &Task::failed, this, [this](const QString& message) {
        const QString advice = m_path->shader.empty()
                                   ? tr("Choose another, or change the problem.")
                                   : tr("Choose another, or change the problem. If you Swap, a "
                                        "generated case has a bias only if the shader takes one.");
        clear(tr("The second path gave no output: %1\n\n%2").arg(message, advice));
    });
    connect(&m_pairing, &Task::failed, this, &SecondPath::emptied);
    connect(&controller, &Controller::failed, this, [this] { m_swapped.reset(); });
    connect(&controller, &Controller::opened, this, [this] {
        const std::optional<Swapped> swapped = std::exchange(m_swapped, std::nullopt);
        if (swapped && kernelOf(m_controller.path()) == kernelOf(*m_path)) {
            m_running.drop();
            m_path = swapped->path;
            m_run = swapped->run;
            Q_EMIT pathChanged();
        }
    });
}

void SecondPath::choose(PathRequest path)
{
    m_path = std::move(path);
    m_run.reset();
    m_swapped.reset();
    Q_EMIT pathChanged();
    if (m_frame)
        start(true);
}

void SecondPath::follow(FramePointer frame)
{
    const FramePointer earlier = std::exchange(m_frame, std::move(frame));
    if (!m_path)
        return;
    if (!earlier || earlier->run != m_frame->run)
        start(false);
    else if (m_session && earlier->terms != m_frame->terms)
        pair();
}

void SecondPath::swap()
{
    m_swapped = {m_controller.path(), m_controller.frame()->run};
    m_controller.runPath(*m_path);
}

void SecondPath::cancel()
{
    m_running.drop();
    clear(tr("Cancelled. Press Run to start the second path again."));
}

void SecondPath::clear(const QString& message)
{
    m_pairing.drop();
    m_session.reset();
    m_difference.reset();
    m_last.reset();
    Q_EMIT emptied(message);
}

void SecondPath::start(bool wasAskedFor)
{
    const std::shared_ptr<const Run> first = m_frame->run;
    if (m_run && !sharesData(m_run->data, first->data))
        m_run.reset();
    if (!m_run && !wasAskedFor && first->saved) {
        m_running.drop();
        return clear(
            tr("Opening a trace runs nothing. Press Run to try the second path on its data."));
    }
    clear(tr("Running the second path…"));
    m_running.start([=, this, path = *m_path, kept = m_run,
                     &devices = m_controller.devices()](const Task::Link& link) -> Finish {
        const std::shared_ptr<const Run> second =
            kept
                ? kept
                : std::make_shared<const Run>(runBeside(first->data, path, devices, link.progress));
        std::shared_ptr<const RunDifference> difference;
        if (!first->heldBack && !second->heldBack) {
            if (std::optional<RunDifference> found = differenceOf(*first, *second, link.progress))
                difference = std::make_shared<const RunDifference>(std::move(*found));
        }
        return [=, this] {
            m_run = second;
            m_session = std::make_shared<Session>(second);
            m_difference = difference;
            pair();
        };
    });
}

void SecondPath::pair()
{
    m_pairing.start([this, first = m_frame, session = m_session, difference = m_difference,
                     last = m_last](const Task::Link& /*link*/) -> Finish {
        session->selectOutput(first->selection.element);
        Pairing pairing{{first, std::make_shared<const Frame>(session->frame())}, difference};
        pairing.terms = pairTerms(*first->terms, *pairing.frames[1]->terms);
        pairing.plane = Plane::around(pairing.output(), first->problem().outputShape());
        if (last && last->plane == pairing.plane)
            pairing.picture = last->picture;
        else if (difference)
            pairing.picture = pictureOfDifference(*first->run, session->run(), pairing.plane);
        return [this, made = std::make_shared<const Pairing>(std::move(pairing))] {
            m_last = made;
            Q_EMIT paired(made);
        };
    });
}

} // namespace convscope

#include "views/lessons/LessonGuide.h"

#include "lessons/Shelf.h"

namespace convscope {
namespace {

/// Copies of a case share its tensors.
bool isRunOf(const Run& run, const lessons::Setup& setup)
{
    return run.data.input.bytes().data() == setup.run->data.input.bytes().data()
           && run.path == setup.run->path && run.defines == setup.run->defines;
}

} // namespace

LessonGuide::LessonGuide(Controller& controller, QObject* parent)
    : QObject(parent)
    , m_controller(controller)
    , m_disguises(std::make_shared<lessons::Disguises>())
    , m_reading(controller.jobs(), Jobs::Errands)
    , m_posing(controller.jobs(), Jobs::Errands)
{
    connect(&m_reading, &Task::failed, &controller, &Controller::failed);
    connect(&m_posing, &Task::failed, &controller, &Controller::failed);
    connect(&m_posing, &Task::failed, this, &LessonGuide::leave);
    connect(&controller, &Controller::opened, this, &LessonGuide::takeOpened);
}

void LessonGuide::start(const QString& nameOrFile)
{
    m_reading.start([this, name = nameOrFile.toStdString()](const Task::Link&) -> Finish {
        return [this, read = lessons::openLesson(name, lessons::usersLessonFolder())] {
            leave();
            m_player = std::make_shared<lessons::Player>(read, m_controller.path(),
                                                         m_controller.devices(), m_disguises);
            m_page = std::min(m_leftAt[read.source()], read.pages.size() - 1);
            m_outcomes.assign(read.pages.size(), Outcome::Unanswered);
            Q_EMIT started();
            pose();
        };
    });
}

void LessonGuide::leave()
{
    if (m_player)
        m_leftAt[lesson()->source()] = m_page;
    m_posing.drop();
    m_player.reset();
    m_posed.reset();
    m_detour.reset();
    m_shown.reset();
    m_awaited.reset();
    Q_EMIT changed();
}

void LessonGuide::turnPage(int direction)
{
    if (direction > 0 && m_page + 1 == lesson()->pages.size()) {
        Q_EMIT finished(*lesson());
        m_page = 0;
        return leave();
    }
    m_page = direction > 0 ? m_page + 1 : m_page - 1;
    m_asksAgain = false;
    pose();
}

void LessonGuide::returnToOwnProblem()
{
    m_detour.reset();
    m_asksAgain = true;
    pose();
}

void LessonGuide::pose()
{
    m_posed.reset();
    Q_EMIT changed();
    m_posing.start(
        [this, player = m_player, page = m_page, detour = m_detour](const Task::Link&) -> Finish {
            return [this, result = player->pose(page, detour)] {
                m_posed = result;
                if (!result.followsDetour)
                    m_detour.reset();
                if (result.trouble.empty() && std::exchange(m_asksAgain, false))
                    std::fill(m_outcomes.begin() + Index(m_page), m_outcomes.end(),
                              Outcome::Unanswered);
                Q_EMIT changed();
                showSight();
            };
        });
}

const lessons::Cue& LessonGuide::cue() const
{
    const lessons::Page& own = lesson()->pages[m_page];
    return outcome() == Outcome::Unanswered ? own.opening : own.reveal;
}

bool LessonGuide::awaitsAnswer() const
{
    return m_posed && m_posed->question && outcome() == Outcome::Unanswered;
}

bool LessonGuide::answer(double given)
{
    if (m_posed->question->accepts(given))
        settle(Outcome::Right);
    return !awaitsAnswer();
}

bool LessonGuide::answerWithSelection()
{
    if (m_controller.frame() && m_posed->question->acceptsSelection(*m_controller.frame()))
        settle(Outcome::Right);
    return !awaitsAnswer();
}

void LessonGuide::giveUp()
{
    settle(Outcome::Shown);
}

void LessonGuide::settle(Outcome outcome)
{
    m_outcomes[m_page] = outcome;
    Q_EMIT changed();
    showSight();
}

const lessons::Sight* LessonGuide::sight() const
{
    if (!m_posed || !m_posed->trouble.empty())
        return nullptr;
    return outcome() == Outcome::Unanswered ? &m_posed->opening : &m_posed->reveal;
}

void LessonGuide::showSight()
{
    const lessons::Sight* const wanted = sight();
    if (!wanted)
        return;
    if (wanted->setup.run != m_shown || (m_awaited && m_controller.isLoading())) {
        m_awaited = wanted->setup;
        return m_controller.openMade([run = wanted->setup.run](PathRequest&) { return run->data; },
                                     wanted->setup.path);
    }
    m_controller.move([selection = wanted->selection](Session& session) {
        lessons::goToSight(session, selection);
    });
}

void LessonGuide::takeOpened(const FramePointer& frame)
{
    const std::optional<lessons::Setup> awaited = std::exchange(m_awaited, std::nullopt);
    if (awaited && isRunOf(*frame->run, *awaited)) {
        m_shown = awaited->run;
        return showSight();
    }
    // What opens before the first page has been worked out was asked for before the lesson.
    if (!m_shown && !m_posed)
        return;
    m_shown = frame->run;
    m_detour = {{frame->run, m_controller.path()}, m_page};
    m_asksAgain = true;
    Q_EMIT detoured();
    if (m_player)
        pose();
}

} // namespace convscope

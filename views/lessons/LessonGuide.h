// Takes the window through a lesson: opens each page's run, moves the selection, and judges
// answers. Whatever else opens meanwhile is the learner's own choice, and the lesson goes on with
// that.
#pragma once

#include "lessons/Player.h"
#include "views/window/Controller.h"

namespace convscope {

class LessonGuide final : public QObject {
    Q_OBJECT

public:
    enum class Outcome : std::uint8_t { Unanswered, Right, Shown };

    LessonGuide(Controller& controller, QObject* parent);

    /// A lesson that was left goes on from the page where that happened.
    void start(const QString& nameOrFile);
    void leave();
    void turnPage(int direction);
    void returnToOwnProblem();

    /// Each says whether the answer is right, and if so goes on to the reveal.
    bool answer(double given);
    bool answerWithSelection();
    void giveUp();

    /// Null between lessons. All that follows needs one.
    const lessons::Lesson* lesson() const { return m_player ? &m_player->lesson() : nullptr; }
    size_t page() const { return m_page; }
    /// Null while the page is being worked out.
    const lessons::PosedPage* posed() const { return m_posed ? &*m_posed : nullptr; }
    Outcome outcome() const { return m_outcomes[m_page]; }
    const lessons::Cue& cue() const;
    bool awaitsAnswer() const;

Q_SIGNALS:
    void started();
    void changed();
    /// The learner has opened something. Leaving the lesson now leaves that alone.
    void detoured();
    void finished(const convscope::lessons::Lesson& lesson);

private:
    void pose();
    void settle(Outcome outcome);
    const lessons::Sight* sight() const;
    void showSight();
    void takeOpened(const FramePointer& frame);

    Controller& m_controller;
    std::shared_ptr<lessons::Disguises> m_disguises;
    /// Only its lesson is read on this thread.
    std::shared_ptr<lessons::Player> m_player;
    size_t m_page = 0;
    std::vector<Outcome> m_outcomes;
    std::optional<lessons::PosedPage> m_posed;
    std::optional<lessons::Detour> m_detour;
    /// The run has changed under a page, so its question is to be asked again.
    bool m_asksAgain = false;
    /// The window makes a run again to show it. These are the player's runs that it shows, and that
    /// it is making.
    std::shared_ptr<const Run> m_shown;
    std::optional<lessons::Setup> m_awaited;
    std::map<std::string, size_t> m_leftAt;
    Task m_reading;
    Task m_posing;
};

} // namespace convscope

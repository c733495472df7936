// Works out what a page shows and asks, by running it. The window and the command line both play
// lessons through it.
#pragma once

#include "debugger/Session.h"
#include "lessons/Disguises.h"
#include "lessons/Lesson.h"

namespace convscope::lessons {

/// A run, with the request that makes it again.
struct Setup {
    std::shared_ptr<const Run> run;
    PathRequest path;
};

/// What the learner opened in place of a page's own. Later pages build on it, until one sets
/// another problem.
struct Detour {
    Setup setup;
    size_t page = 0;
};

/// A cue, worked out for one run.
struct Sight {
    Setup setup;
    Selection selection;
    std::string text;
};

/// For another session on the same run, or on one that was made in the same way.
void goToSight(Session& session, const Selection& selection);

struct PosedQuestion {
    /// Its texts are filled in.
    Question asked;
    /// The right numbers or lines, or the places of the right choices.
    std::vector<double> answers;
    /// The first of them in words, or the selection that the lesson goes to.
    std::string answerText;

    /// For a number, a line or a choice.
    bool accepts(double given) const;
    bool acceptsSelection(const Frame& frame) const;
};

struct PosedPage {
    Sight opening;
    std::optional<PosedQuestion> question;
    Sight reveal;
    bool followsDetour = false;
    /// Why the page makes no sense for this run. If so, there is nothing to show or to ask.
    std::string trouble;
};

/// A number as a learner types it, with marks for thousands or a decimal comma, or a fraction.
std::optional<double> typedNumber(std::string text);

/// It keeps the runs that it has made, and is used from one thread at a time.
class Player {
public:
    /// Of `settings`, only the choice of a device counts.  `devices` must outlive the player.
    Player(Lesson lesson, const PathRequest& settings, Devices& devices,
           std::shared_ptr<Disguises> disguises = std::make_shared<Disguises>());

    const Lesson& lesson() const { return m_lesson; }
    PosedPage pose(size_t page, const std::optional<Detour>& detour = {});

private:
    bool follows(const Detour& detour, size_t cue) const;
    PathRequest pathAfter(PathRequest path, size_t first, size_t last);
    Setup setupAt(size_t cue, const Detour* detour);

    const Lesson m_lesson;
    PathRequest m_settings;
    Devices& m_devices;
    std::shared_ptr<Disguises> m_disguises;
    /// The lesson's own runs, by the cue that sets each up.
    std::map<size_t, Setup> m_setups;
};

} // namespace convscope::lessons

#include "lessons/Moves.h"

#include "lessons/Formula.h"
#include "tensor/InputError.h"

namespace convscope::lessons {
namespace {

struct MoveKind {
    std::string_view name;
    Arity arity;
    void (*make)(Session& session, const Frame& frame, const Arguments& arguments);
};

void toStep(Session& session, Index step)
{
    session.selectEvent({step, session.selection().lane});
}

void toEvent(Session& session, const Event& event)
{
    if (!event)
        refuse("no step makes that term");
    session.selectEvent(event);
}

/// To the first of `steps`, or to the one that the second argument numbers.
void toOneOf(Session& session, const std::vector<Index>& steps, const Arguments& arguments)
{
    if (steps.empty())
        refuse("this unit never comes to {} {}", arguments.of, readingText(arguments.values[0]));
    toStep(session, steps[arguments.has(1) ? arguments.among(1, std::ssize(steps), "visit") : 0]);
}

/// The first step of each phase with that name, or the last.
std::vector<Index> phaseSteps(const Frame& frame, const std::string& name, bool last)
{
    const std::vector<Phase>& phases = outlineOf(frame).phases;
    std::vector<Index> steps;
    for (size_t i = 0; i < phases.size(); ++i) {
        const Index end = i + 1 < phases.size() ? phases[i + 1].firstStep : frame.stepCount();
        if (phases[i].name == name)
            steps.push_back(last ? end - 1 : phases[i].firstStep);
    }
    return steps;
}

void toNextStore(Session& session)
{
    while (session.frame().step.kind != StepKind::Store) {
        if (session.selection().position.step + 1 >= session.stepCount())
            refuse("no store comes after this step");
        session.stepBy(1);
    }
}

// A row is a name, its arity, and what it does to the session `s`, which is at the frame `f`.
#define MOVE(...)                                                                                  \
    [](Session& s, [[maybe_unused]] const Frame& f, [[maybe_unused]] const Arguments& a) {         \
        __VA_ARGS__;                                                                               \
    }

// clang-format off
const std::vector<MoveKind> MoveKinds{
    {"output", Coordinates, MOVE(s.selectOutput(a.elementIn(f.problem().outputShape())))},
    {"term", {1}, MOVE(toEvent(s, termOf(f, a).multiplied))},
    {"input_load", {1}, MOVE(toEvent(s, termOf(f, a).loaded()))},
    {"weight_load", {1}, MOVE(toEvent(s, termOf(f, a).factor.entered))},
    {"staging", {1}, MOVE(toEvent(s, termOf(f, a).input.value_or(Origin()).staged))},
    {"barrier", {1}, MOVE(toStep(s, outlineOf(f).barriers[a.among(0, std::ssize(outlineOf(f).barriers), "barrier")]))},
    {"phase", {1, 2}, MOVE(toOneOf(s, phaseSteps(f, a.word(0), false), a))},
    {"end_of", {1, 2}, MOVE(toOneOf(s, phaseSteps(f, a.word(0), true), a))},
    {"line", {1, 2}, MOVE(toOneOf(s, visitsTo(f, a.whole(0)), a))},
    {"step", {1}, MOVE(toStep(s, Index(a.among(0, f.stepCount(), "step"))))},
    {"store", {}, MOVE(toNextStore(s))},
    {"lane", {1}, MOVE(s.selectLane(int(a.among(0, f.unit ? f.stage().lanes : 0, "lane"))))},
    {"finding", {0, 1}, MOVE(s.selectFinding(findingOf(f, a)))},
    {"first_wrong", {}, MOVE(s.selectFirstWrong())},
};
// clang-format on

#undef MOVE

} // namespace

void checkMove(std::string_view move)
{
    const Call call = readCall(move);
    checkCall(call, rowNamed(MoveKinds, "move", call.name).arity);
    if (call.length < move.size())
        refuse("\"{}\" is more than one move; give several as a list", move);
}

void makeMove(Session& session, std::string_view move)
{
    const Call call = readCall(move);
    const Frame frame = session.frame();
    rowNamed(MoveKinds, "move", call.name).make(session, frame, argumentsOf(call, frame));
}

} // namespace convscope::lessons

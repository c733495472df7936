#include "lessons/Player.h"

#include "debugger/Suiting.h"
#include "io/Npy.h"
#include "io/pasted/Pasted.h"
#include "io/tensors/Numerals.h"
#include "lessons/Formula.h"
#include "lessons/Moves.h"
#include "problem/Backward.h"
#include "tensor/InputError.h"

#include <cmath>
#include <regex>

namespace convscope::lessons {
namespace {

/// Of an answer that is not a whole number, so that three digits will do.
constexpr double UsualShareOff = 0.005;

/// A lesson may come from a stranger.
Bytes refuseFile(const std::string& /*name*/)
{
    refuse("a lesson reads no files; give the values, or a fill");
}

CaseDraft draftOf(const Case& data)
{
    CaseDraft draft;
    draft.merge(caseFileOf(data), [&](const std::string& file) {
        const Role role = rowNamed(TensorRoleNames, "tensor", file.substr(0, file.find('.'))).value;
        const Tensor tensor = usersOperand(data, role);
        const std::span<std::byte> bytes = tensor.bytes();
        return Bytes::copyOf(
            npyHeader(tensor).append(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
    });
    return draft;
}

Case caseAfter(const Cue& cue, Case data)
{
    const bool isExample =
        cue.problem && cue.problem->isText() && cue.problem->text().starts_with(ExamplePrefix);
    if (isExample)
        data = loadCase({cue.problem->text()});
    if (!cue.with && (isExample || !cue.problem))
        return data;

    CaseDraft draft;
    if (isExample || !cue.problem)
        draft = draftOf(data);
    else if (cue.problem->isText())
        draft = draftFromPasted(cue.problem->text());
    else
        draft.merge(*cue.problem, refuseFile);
    const Json with = cue.with.value_or(Json::object({}));
    draft.merge(with, refuseFile);
    for (const auto& [key, value] : with.members()) {
        if (key == "bias" && value.isNull())
            draft.tensors.erase(Role::Bias);
    }
    return buildCase(std::move(draft), cue.generator);
}

void require(const Cue& cue, const Frame& frame)
{
    for (const auto& [that, because] : cue.requirements) {
        bool holds = false;
        try {
            holds = numberOf(that, frame) != 0;
        } catch (const InputError& error) {
            refuse("{} ({})", because, error.what());
        }
        if (!holds)
            refuse("{}", because);
    }
}

struct Visit {
    Sight sight;
    Frame frame;
};

Visit visit(const Cue& cue, const Setup& setup)
{
    Session session(setup.run);
    session.selectOpening();
    require(cue, session.frame());
    for (const std::string& move : cue.moves)
        makeMove(session, move);
    const Frame frame = session.frame();
    return {{setup, frame.selection, filledIn(cue.text, frame)}, frame};
}

PosedQuestion posed(const Question& question, const Frame& frame)
{
    PosedQuestion result{question};
    Question& asked = result.asked;
    asked.text = filledIn(asked.text, frame);
    asked.hint = filledIn(asked.hint, frame);
    for (std::string& choice : asked.choices)
        choice = filledIn(choice, frame);
    if (question.kind == QuestionKind::Selection) {
        if (!result.acceptsSelection(frame))
            refuse("the place that the page goes to does not answer its question");
        result.answerText =
            fmt::format("{}, as {} at {}", filledIn("{output}", frame),
                        frame.wording->lane(frame.selection.lane), filledIn("line {line}", frame));
        return result;
    }
    for (size_t i = 0; i < question.formulas.size(); ++i) {
        const double value = numberOf(question.formulas[i], frame);
        if (question.kind != QuestionKind::Choice || value != 0)
            result.answers.push_back(question.kind == QuestionKind::Choice ? double(i) : value);
    }
    if (result.answers.empty() || !std::isfinite(result.answers[0]))
        refuse("its question has no right answer");
    result.answerText = question.kind == QuestionKind::Choice
                            ? asked.choices[size_t(result.answers[0])]
                            : readingText(result.answers[0]);
    return result;
}

} // namespace

void goToSight(Session& session, const Selection& selection)
{
    session.selectOutput(selection.element);
    session.goTo(selection.position);
    session.selectLane(selection.lane);
}

bool PosedQuestion::accepts(double given) const
{
    return std::ranges::any_of(answers, [&](double answer) {
        const double usual = answer == std::trunc(answer) ? 0 : UsualShareOff * std::abs(answer);
        return std::abs(given - answer) <= asked.tolerance.value_or(usual);
    });
}

bool PosedQuestion::acceptsSelection(const Frame& frame) const
{
    try {
        return std::ranges::all_of(asked.formulas, [&](const std::string& formula) {
            return numberOf(formula, frame) != 0;
        });
    } catch (const InputError&) {
        return false; // the selection is somewhere that has no such thing to measure
    }
}

std::optional<double> typedNumber(std::string text)
{
    static const std::regex Minus("−");
    static const std::regex Spaces(R"(\s|%$)");
    static const std::regex Thousands(R"([-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?)");
    text = std::regex_replace(std::regex_replace(text, Minus, "-"), Spaces, "");
    if (std::regex_match(text, Thousands))
        std::erase(text, ',');
    std::ranges::replace(text, ',', '.');
    return numberIn(text);
}

Player::Player(Lesson lesson, const PathRequest& settings, Devices& devices,
               std::shared_ptr<Disguises> disguises)
    : m_lesson(std::move(lesson))
    , m_settings{.device = settings.device, .interpret = settings.interpret}
    , m_devices(devices)
    , m_disguises(std::move(disguises))
{
}

bool Player::follows(const Detour& detour, size_t cue) const
{
    const size_t taken = 2 * detour.page;
    for (size_t i = std::min(cue, taken) + 1; i <= std::max(cue, taken); ++i) {
        if (cue > taken ? m_lesson.cue(i).problem.has_value() : m_lesson.cue(i).changesRun())
            return false;
    }
    return true;
}

PathRequest Player::pathAfter(PathRequest path, size_t first, size_t last)
{
    const Path* concealed = nullptr;
    for (size_t i = first; i <= last; ++i) {
        const Cue& cue = m_lesson.cue(i);
        if (cue.path) {
            const Path& chosen = findPath(*cue.path);
            path = withoutPath(std::move(path));
            path.name = chosen.name;
            concealed = cue.conceals && chosen.isFaulty() && chosen.isGpu() ? &chosen : nullptr;
        }
        path.defines = cue.defines.value_or(path.defines);
    }
    if (concealed) {
        path.name.clear();
        path.shader = m_disguises->launchFileFor(*concealed);
    }
    return path;
}

Setup Player::setupAt(size_t cue, const Detour* detour)
{
    if (detour && !detour->setup.path.command.empty())
        refuse("a lesson runs no program");
    const size_t start = detour ? 2 * detour->page + 1 : 0;
    while (cue >= start && !m_lesson.cue(cue).changesRun())
        --cue;
    if (detour && cue < start)
        return detour->setup;
    const PathRequest path = pathAfter(detour ? detour->setup.path : m_settings, start, cue);
    if (!detour && m_setups.contains(cue) && m_setups.at(cue).path.shader == path.shader)
        return m_setups.at(cue);

    Case data = detour ? detour->setup.run->data : Case();
    size_t first = cue;
    while (first > start && !m_lesson.cue(first).problem)
        --first;
    for (size_t i = first; i <= cue; ++i)
        data = caseAfter(m_lesson.cue(i), std::move(data));
    Setup setup{std::make_shared<const Run>(runPath(data, path, m_devices)), path};
    if (!detour)
        m_setups[cue] = setup;
    return setup;
}

PosedPage Player::pose(size_t page, const std::optional<Detour>& detour)
{
    const auto detourAt = [&](size_t cue) {
        return detour && follows(*detour, cue) ? &*detour : nullptr;
    };
    const Page& own = m_lesson.pages[page];
    PosedPage result{.followsDetour = detourAt(2 * page) != nullptr};
    try {
        const Setup setup = setupAt(2 * page, detourAt(2 * page));
        result.opening = visit(own.opening, setup).sight;
        if (own.question) {
            const Visit revealed = visit(
                own.reveal,
                own.reveal.changesRun() ? setupAt(2 * page + 1, detourAt(2 * page + 1)) : setup);
            result.question = posed(*own.question, revealed.frame);
            result.reveal = revealed.sight;
        }
    } catch (const InputError& error) {
        result.opening = {};
        result.trouble = error.what();
    }
    return result;
}

} // namespace convscope::lessons

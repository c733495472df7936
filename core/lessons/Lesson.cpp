#include "lessons/Lesson.h"

#include "debugger/Paths.h"
#include "io/CaseDraft.h"
#include "lessons/Formula.h"
#include "lessons/Moves.h"
#include "problem/Fill.h"
#include "tensor/InputError.h"

#include <fmt/ranges.h>

namespace convscope::lessons {
namespace {

using Keys = std::vector<std::string_view>;

const Keys DockNames{"input",    "memory", "source", "output",   "error", "mask",      "terms",
                     "findings", "lanes",  "stops",  "timeline", "flow",  "histogram", "sum"};
constexpr auto QuestionKeys =
    std::to_array<Named<QuestionKind>>({{"number", QuestionKind::Number},
                                        {"line", QuestionKind::Line},
                                        {"choices", QuestionKind::Choice},
                                        {"select", QuestionKind::Selection}});

Keys cueKeys(Keys more = {})
{
    more.insert(more.end(), {"problem", "fill", "seed", "with", "path", "defines", "conceal",
                             "requires", "go", "show", "cover", "text"});
    return more;
}

std::string dockNamed(const std::string& name)
{
    if (std::ranges::count(DockNames, name) == 0)
        refuseUnknown("view", name, DockNames);
    return name;
}

/// A list is a paragraph for each item.
std::string proseOf(const Json& object, std::string_view key)
{
    std::string text = fmt::format("{}", fmt::join(object[key].texts(), "\n\n"));
    concerning(key, [&] { checkProse(text); });
    return text;
}

std::vector<std::string> formulasOf(const Json& object, std::string_view key)
{
    std::vector<std::string> formulas = object[key].texts();
    if (formulas.empty())
        refuse("{} is empty", key);
    for (const std::string& formula : formulas)
        concerning(key, [&] { checkFormula(formula); });
    return formulas;
}

std::vector<Requirement> requirementsOf(const Json& object)
{
    std::vector<Requirement> requirements;
    for (const Json& item : object.find("requires").value_or(Json::array({})).items()) {
        item.allowOnly({"that", "because"});
        for (std::string& formula : formulasOf(item, "that"))
            requirements.push_back({std::move(formula), item["because"].text()});
    }
    return requirements;
}

std::optional<Json> caseKeysOf(const Json& object, std::string_view key)
{
    std::optional<Json> value = object.find(key);
    if (value && !(key == "problem" && value->isText())) {
        for (const Json::Member& member : value->members())
            rowNamed(caseFields(), fmt::format("{} key", key), member.first);
    }
    return value;
}

/// Concealment goes on from the cue before, until the path or the problem is set.
Cue readCue(const Json& object, bool concealed)
{
    Cue cue{.problem = caseKeysOf(object, "problem"), .with = caseKeysOf(object, "with")};
    if (!cue.problem && (object.find("fill") || object.find("seed")))
        refuse("fill and seed need a problem beside them");
    if (const std::optional<Json> fill = object.find("fill"))
        cue.generator.fill = rowNamed(FillNames, "fill", fill->text()).value;
    cue.generator.seed = object.find("seed").value_or(1).integer();
    if (const std::optional<Json> path = object.find("path"))
        cue.path = findPath(path->text()).name;
    if (const std::optional<Json> defines = object.find("defines")) {
        cue.defines.emplace();
        for (const auto& [name, value] : defines->members())
            cue.defines->emplace(name, value.scalarText());
    }
    cue.conceals =
        object.find("conceal").value_or(concealed && !cue.path && !cue.problem).boolean();

    cue.requirements = requirementsOf(object);
    cue.moves = object.find("go").value_or(Json::array({})).texts();
    for (const std::string& move : cue.moves)
        concerning("go", [&] { checkMove(move); });
    if (const std::optional<Json> dock = object.find("show"))
        cue.spotlight = dockNamed(dock->text());
    for (const std::string& name : object.find("cover").value_or(Json::array({})).texts())
        cue.covered.push_back(dockNamed(name));
    if (object.find("text"))
        cue.text = proseOf(object, "text");
    return cue;
}

Question readQuestion(const Json& ask)
{
    ask.allowOnly({"question", "number", "line", "choices", "select", "within", "hint", "then"});
    const auto given = [&](const Named<QuestionKind>& key) {
        return ask.find(key.name).has_value();
    };
    if (std::ranges::count_if(QuestionKeys, given) != 1)
        refuse("ask needs exactly one of number, line, choices and select");
    const auto& [key, kind] = *std::ranges::find_if(QuestionKeys, given);

    Question question{.kind = kind, .text = proseOf(ask, "question"), .hint = proseOf(ask, "hint")};
    if (const std::optional<Json> within = ask.find("within"))
        question.tolerance = within->number();
    if (kind != QuestionKind::Choice) {
        question.formulas = formulasOf(ask, key);
        return question;
    }
    for (const Json& choice : ask[key].items()) {
        choice.allowOnly({"text", "if"});
        question.choices.push_back(proseOf(choice, "text"));
        concerning("if",
                   [&] { checkFormula(question.formulas.emplace_back(choice["if"].text())); });
    }
    if (question.choices.size() < 2)
        refuse("choices needs at least two");
    return question;
}

Page readPage(const Json& object, bool concealed)
{
    object.allowOnly(cueKeys({"title", "ask"}));
    Page page{.title = object["title"].text(), .opening = readCue(object, concealed)};
    const std::optional<Json> ask = object.find("ask");
    if (ask)
        page.question = readQuestion(*ask);
    const Json then = (ask ? ask->find("then") : std::nullopt).value_or(Json::object({}));
    then.allowOnly(cueKeys());
    page.reveal = readCue(then, page.opening.conceals);
    if (page.reveal.moves.empty())
        page.reveal.moves = page.opening.moves;
    return page;
}

} // namespace

Lesson parseLesson(std::string_view text)
{
    const Json file = Json::parse(text);
    file.allowOnly({"title", "summary", "requires", "pages"});
    Lesson lesson{.title = file["title"].text(), .summary = file["summary"].text()};
    const std::vector<Requirement> everywhere = requirementsOf(file);
    for (const Json& item : file["pages"].items()) {
        const bool concealed = !lesson.pages.empty() && lesson.pages.back().reveal.conceals;
        // A copy forgets that it was "pages[2]", which a teacher would call page 3.
        Page page = concerning(fmt::format("page {}", lesson.pages.size() + 1),
                               [&] { return readPage(Json::object(item.members()), concealed); });
        std::vector<Requirement>& requirements = page.opening.requirements;
        requirements.insert(requirements.begin(), everywhere.begin(), everywhere.end());
        lesson.pages.push_back(std::move(page));
    }
    if (lesson.pages.empty() || !lesson.cue(0).problem || !lesson.cue(0).path)
        refuse("page 1 must set the problem and the path");
    return lesson;
}

} // namespace convscope::lessons

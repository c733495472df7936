#include "cli/Commands.h"

#include "debugger/Report.h"
#include "lessons/Player.h"
#include "lessons/Shelf.h"

#include <utility>

namespace convscope {
namespace {

Outcome listLessons()
{
    const std::string folder = lessons::usersLessonFolder();
    const lessons::Shelf shelf = lessons::readShelf(folder);
    std::vector<std::vector<std::string>> rows;
    for (const lessons::Lesson& lesson : shelf.lessons)
        rows.push_back({lesson.name, fmt::format("{} pages", lesson.pages.size()), lesson.title});
    std::string text = "Lessons (convscope-gui --lesson NAME)\n" + table(rows)
                       + fmt::format("\nAdd your own to {}\n", folder);
    for (const std::string& mistake : shelf.mistakes)
        text += mistake + '\n';
    return {text, shelf.mistakes.empty() ? AllWell : BadInput};
}

std::string sightText(const lessons::Sight& sight, const Run*& lastRun)
{
    const Run& run = *sight.setup.run;
    const std::string setup =
        std::exchange(lastRun, &run) == &run
            ? ""
            : fmt::format("[{} on {}]\n", problemSummary(run.data.problem), run.path);
    return setup + (sight.text.empty() ? "" : sight.text + '\n');
}

std::string questionText(const lessons::PosedQuestion& question)
{
    std::string text = fmt::format("\nQuestion: {}\n", question.asked.text);
    for (const std::string& choice : question.asked.choices)
        text += fmt::format("  - {}\n", choice);
    return text + fmt::format("Hint: {}\nAnswer: {}\n\n", question.asked.hint, question.answerText);
}

} // namespace

Outcome lessonsCommand(const Options& options, Devices& devices)
{
    if (options.lesson.empty())
        return listLessons();

    lessons::Player player(lessons::openLesson(options.lesson, lessons::usersLessonFolder()),
                           options.path, devices);
    const lessons::Lesson& lesson = player.lesson();
    Outcome outcome{fmt::format("{}\n{}\n", lesson.title, lesson.summary)};
    const Run* lastRun = nullptr;
    for (size_t i = 0; i < lesson.pages.size(); ++i) {
        const lessons::PosedPage page = player.pose(i);
        outcome.text += fmt::format("\nPage {}: {}\n", i + 1, lesson.pages[i].title);
        if (!page.trouble.empty()) {
            outcome.text += fmt::format("This page cannot be played: {}\n", page.trouble);
            outcome.status = BadInput;
            continue;
        }
        outcome.text += sightText(page.opening, lastRun);
        if (page.question)
            outcome.text += questionText(*page.question) + sightText(page.reveal, lastRun);
    }
    return outcome;
}

} // namespace convscope

// A lesson as its file has it; docs/lessons.md gives the format. It holds formulas, and no answers.
#pragma once

#include "problem/Case.h"
#include "steps/Program.h"
#include "json/Json.h"

namespace convscope::lessons {

struct Requirement {
    std::string that;
    std::string because;
};

/// What the window does and says at one moment. The case and the path are those of the cue before,
/// as far as this one leaves them alone.
struct Cue {
    /// A descriptor, or a case file's keys.
    std::optional<Json> problem;
    Generator generator{Fill::Integers};
    /// Keys of a case file, over those of the case.
    std::optional<Json> with;
    std::optional<std::string> path;
    std::optional<Defines> defines;
    /// The cause and the findings are not to be shown.
    bool conceals = false;

    std::vector<Requirement> requirements;
    std::vector<std::string> moves;
    /// A dock's name, or empty.
    std::string spotlight;
    /// The docks that would give the answer away.
    std::vector<std::string> covered;
    std::string text;

    bool changesRun() const { return problem || with || path || defines; }
};

enum class QuestionKind : std::uint8_t { Number, Line, Choice, Selection };

struct Question {
    QuestionKind kind = QuestionKind::Number;
    std::string text;
    /// For a number or a line, the answers, of which any will do. For a choice, when each is right.
    /// For a selection, what must hold there.
    std::vector<std::string> formulas;
    std::vector<std::string> choices;
    std::optional<double> tolerance;
    std::string hint;
};

struct Page {
    std::string title;
    Cue opening;
    std::optional<Question> question;
    /// What follows the answer. The question is measured here, before the learner sees it.
    Cue reveal;
};

struct Lesson {
    /// Its file's name, without the folder, a leading number or the extension.
    std::string name;
    /// Empty for one that is built in.
    std::string file;
    std::string title;
    std::string summary;
    std::vector<Page> pages;

    /// What opens it again.
    const std::string& source() const { return file.empty() ? name : file; }
    /// Each page has two, in order: its opening and its reveal.
    const Cue& cue(size_t index) const
    {
        return index % 2 == 0 ? pages[index / 2].opening : pages[index / 2].reveal;
    }
};

/// Refuses any mistake that shows without a run, and says on which page it is.
Lesson parseLesson(std::string_view text);

} // namespace convscope::lessons

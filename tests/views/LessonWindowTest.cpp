#include "lessons/Shelf.h"
#include "lessons/TeachersFile.h"
#include "support/Folder.h"
#include "views/Driver.h"
#include "views/lessons/Curtain.h"
#include "views/lessons/LessonGuide.h"
#include "views/panels/CodePane.h"

#include <QDockWidget>
#include <QFileDialog>
#include <QListWidget>

namespace convscope {
namespace {

using lessons::QuestionKind;

class Learner : public Driver {
public:
    LessonGuide& guide() { return find<LessonGuide>(); }
    const lessons::PosedQuestion& question() { return guide().posed()->question.value(); }
    QListWidget& list() { return find<QListWidget>("lessonList"); }
    bool canGoOn() { return find<QAbstractButton>("lessonNext").isEnabled(); }

    bool isCovered(const QString& dock)
    {
        return find<QDockWidget>(dock + "Dock").findChild<Curtain*>() != nullptr;
    }

    void begin(int row)
    {
        press(Qt::Key_J, Qt::ControlModifier);
        press(Qt::Key_Home);
        for (int i = 0; i < row; ++i)
            press(Qt::Key_Down);
        press(Qt::Key_Return);
    }

    /// To whatever has the keyboard.
    void typeAnswer(double number)
    {
        for (const QChar key : QString::number(number, 'g', 12))
            QTest::keyClick(window.windowHandle(), key.toLatin1());
        press(Qt::Key_Return);
    }

    void clickLine(int line)
    {
        auto& code = *find<QDockWidget>("sourceDock").findChild<CodePane*>();
        code.scrollToLine(line);
        click(*code.viewport(), {60.0, double(code.lineRect(line).top() + 5)});
        click("lessonCheck");
    }

    void give(double answer)
    {
        if (question().asked.kind == QuestionKind::Number)
            return typeAnswer(answer);
        if (question().asked.kind == QuestionKind::Line)
            return clickLine(int(answer));
        click(QString("lessonChoice%1").arg(answer));
        press(Qt::Key_Return);
    }

    /// A selection is made with a click in the tests of its own.
    void answerWronglyThenRightly()
    {
        const lessons::PosedQuestion asked = question();
        const bool selects = asked.asked.kind == QuestionKind::Selection;
        if (selects)
            press(Qt::Key_Return);
        else if (asked.asked.kind == QuestionKind::Choice)
            give(asked.answers[0] == 0 ? 1 : 0);
        else
            give(std::ranges::max(asked.answers) + 2);
        CHECK(text("lessonFeedback") == "✕ Not quite. " + asked.asked.hint);
        CHECK_FALSE(canGoOn());
        if (selects)
            click("lessonShowMe");
        else
            give(asked.answers[0]);
        CHECK(guide().outcome()
              == (selects ? LessonGuide::Outcome::Shown : LessonGuide::Outcome::Right));
        checkShows(guide().posed()->reveal);
    }

    void checkShows(const lessons::Sight& sight)
    {
        CHECK(frame().problem() == sight.setup.run->data.problem);
        CHECK(frame().run->path == sight.setup.run->path);
        CHECK(position() == sight.selection.position);
        CHECK(frame().selection.element == sight.selection.element);
        CHECK(window.docks().spotlit().toStdString() == guide().cue().spotlight);
    }

    void skipTo(size_t page)
    {
        while (guide().page() < page) {
            if (guide().awaitsAnswer())
                click("lessonShowMe");
            press(Qt::Key_Right, Qt::ControlModifier);
        }
    }
};

} // namespace

TEST_CASE("the window plays every lesson to its end", "[views]")
{
    Learner learner;
    const std::vector<lessons::Lesson> all = lessons::readShelf({}).lessons;
    learner.press(Qt::Key_J, Qt::ControlModifier);
    CHECK(learner.window.docks().layoutName() == "learning");
    for (const lessons::Lesson& lesson : all) {
        learner.press(Qt::Key_Return); // the first that is not finished
        for (const lessons::Page& page : lesson.pages) {
            CAPTURE(lesson.name, page.title);
            REQUIRE(learner.text("lessonTitle") == page.title);
            REQUIRE(learner.text("lessonNotice") == "");
            learner.checkShows(learner.guide().posed()->opening);
            if (page.question)
                learner.answerWronglyThenRightly();
            learner.press(Qt::Key_Return);
        }
        REQUIRE(learner.list().isVisible());
    }
    CHECK(learner.text("lessonCount") == fmt::format("{0} of {0} finished", all.size()));
    CHECK(learner.window.docks().spotlit().isEmpty());
}

TEST_CASE("a lesson asks about the learner's problem, or offers its own back", "[views]")
{
    Learner learner;
    learner.begin(1);
    learner.typeProblem("mb1ic1ih12oc1kh5");
    CHECK_THAT(learner.text("lessonText"), mentions("8 places in a row of 12"));
    learner.typeAnswer(7);
    CHECK_FALSE(learner.canGoOn());
    learner.typeAnswer(10);
    CHECK(learner.text("lessonFeedback") == "✓ Right: 10");
    CHECK(learner.frame().problem().outputShape() == Shape{1, 1, 10, 10});

    learner.press(Qt::Key_Right, Qt::ControlModifier);
    CHECK(learner.question().answerText == "16");
    learner.typeProblem("mb1ic1ih9oc1kh3");
    CHECK(learner.text("lessonNotice")
          == "This page makes no sense for what you have opened: it needs padding.");
    learner.click("lessonOwnProblem");
    CHECK(learner.frame().problem().outputShape() == Shape{1, 1, 7, 7});
    CHECK(learner.question().answerText == "4");

    learner.press(Qt::Key_Left, Qt::ControlModifier);
    CHECK(learner.text("lessonPlace") == "Page 1 of 7");
}

TEST_CASE("an exercise conceals the diagnosis, takes a click, and can be mended", "[views]")
{
    Learner learner;
    learner.begin(11);
    const Run& run = *learner.frame().run;
    const std::string cause = run.diagnosis.confirmed()->causes[0].text;
    for (const QLabel* label : learner.window.findChildren<QLabel*>())
        CHECK_THAT(label->text().toStdString(), !mentions(cause) && !mentions("row-tile"));
    CHECK(learner.isCovered("findings"));
    CHECK_FALSE(learner.find<QAbstractButton>("firstWrong").isVisible());

    learner.clickCell("error", {0, 5});
    learner.click("lessonCheck");
    CHECK_FALSE(learner.canGoOn());
    learner.clickCell("error", {1, 5});
    learner.click("lessonCheck");
    CHECK(learner.text("lessonFeedback") == "✓ Right.");

    learner.skipTo(2);
    CHECK(learner.isCovered("findings"));
    learner.click("lessonShowMe");
    CHECK_FALSE(learner.isCovered("findings"));
    CHECK_THAT(learner.text("verdictDetail"), mentions(cause));

    const std::string shader = learner.frame().run->pathFiles.back();
    std::string source = contentsOf(shader);
    source = std::regex_replace(source, std::regex(R"(firstPixel ([/%]) outWidth.*;)"),
                                "(firstPixel + thread % TILE) $1 outWidth;");
    writeFile(shader, {source});
    Learner::waitUntil([&] { return learner.frame().run->isGood(); });
    learner.settle();
    CHECK_THAT(learner.text("verdict"), mentions("✓ Match"));
    learner.click("lessonOwnProblem");
    CHECK(learner.frame().run->judgement.mismatches > 0);

    learner.press(Qt::Key_J, Qt::ControlModifier);
    CHECK_FALSE(learner.isCovered("findings"));
    learner.begin(11);
    CHECK(learner.text("lessonPlace") == "Page 3 of 7");
}

TEST_CASE("a click on a cell of LDS answers a question", "[views]")
{
    Learner learner;
    learner.begin(7);
    learner.skipTo(2);
    learner.clickCell("memory 0", {2, 3});
    learner.click("lessonCheck");
    CHECK_FALSE(learner.canGoOn());
    learner.press(Qt::Key_B);
    learner.clickCell("memory 1", {12, 3});
    CHECK_THAT(learner.text("lessonSelection"), mentions("thread 35"));
    learner.click("lessonCheck");
    CHECK(learner.text("lessonFeedback") == "✓ Right.");
}

TEST_CASE("a teacher's lesson is dropped, opened or found in the folder", "[views]")
{
    Learner learner;
    const Folder folder;
    learner.drop(folder.write("bad.lesson", teachersLesson("\"show\"", "\"shw\"")));
    CHECK_THAT(learner.text("messageText"), mentions("page 1: unknown key \"shw\""));

    const std::string file = folder.write("mine.lesson", teachersLesson());
    learner.drop(file);
    CHECK(learner.text("lessonText") == "<h1>{x}</h1> has 4 terms.");
    CHECK(learner.find<QLabel>("lessonText").textFormat() == Qt::PlainText);
    CHECK(learner.isCovered("terms"));
    learner.press(Qt::Key_Return);
    CHECK_THAT(learner.text("lessonFeedback"), mentions("Give a number"));
    learner.typeAnswer(9);
    CHECK_FALSE(learner.isCovered("terms"));

    learner.click("allLessons");
    learner.pick("openLesson");
    auto& dialog = learner.find<QFileDialog>();
    learner.type(*dialog.findChild<QLineEdit*>("fileNameEdit"), file);
    CHECK(learner.text("lessonTitle") == "Sum");

    const std::filesystem::path shelf = lessons::usersLessonFolder();
    std::filesystem::create_directories(shelf);
    for (const char* name : {"mine.lesson", "bad.lesson"})
        std::filesystem::copy(folder / name, shelf / name);
    learner.press(Qt::Key_J, Qt::ControlModifier);
    std::filesystem::remove_all(shelf);
    CHECK(learner.list().item(learner.list().count() - 1)->text() == "Mine & <b>yours</b>");
    CHECK_THAT(learner.text("lessonMistakes"), mentions("bad.lesson: page 1"));
}

} // namespace convscope

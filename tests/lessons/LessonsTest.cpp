#include "app/Printed.h"
#include "debugger/Opening.h"
#include "lessons/Formula.h"
#include "lessons/Moves.h"
#include "lessons/Player.h"
#include "lessons/Shelf.h"
#include "lessons/TeachersFile.h"
#include "support/Catch.h"
#include "support/Folder.h"

namespace convscope::lessons {
namespace {

Frame frameAt(const Sight& sight)
{
    Session session(sight.setup.run);
    goToSight(session, sight.selection);
    return session.frame();
}

/// Answers every question wrongly and then rightly, and returns how many there were.
int playToTheEnd(const Lesson& lesson, const PathRequest& settings)
{
    Player player(lesson, settings, validatedDevices());
    int questions = 0;
    for (size_t i = 0; i < lesson.pages.size(); ++i) {
        CAPTURE(lesson.name, i + 1);
        const PosedPage page = player.pose(i);
        REQUIRE(page.trouble == "");
        if (!page.question)
            continue;
        ++questions;
        const PosedQuestion& question = *page.question;
        if (question.asked.kind == QuestionKind::Selection) {
            CHECK_FALSE(question.acceptsSelection(frameAt(page.opening)));
            CHECK(question.acceptsSelection(frameAt(page.reveal)));
            continue;
        }
        CHECK_FALSE(question.accepts(std::ranges::max(question.answers) + 1));
        CHECK(question.accepts(question.answers.front()));
        if (question.asked.kind == QuestionKind::Choice)
            CHECK(question.answers.size() == 1);
        else
            CHECK(question.accepts(typedNumber(question.answerText).value()));
    }
    return questions;
}

/// Nothing if it has no CPU path.
std::optional<Lesson> onInstructionSet(Lesson lesson, std::string_view isa)
{
    bool isCpu = false;
    bool hasCpu = false;
    for (Page& page : lesson.pages) {
        for (Cue* cue : {&page.opening, &page.reveal}) {
            isCpu = cue->path ? !findPath(*cue->path).isGpu() : isCpu;
            hasCpu |= isCpu;
            if (isCpu && (cue->path || cue->defines)) {
                cue->defines = cue->defines.value_or(Defines());
                cue->defines->emplace("isa", isa);
            }
        }
    }
    return hasCpu ? std::optional(lesson) : std::nullopt;
}

Detour detourTo(const std::string& descriptor, const PathRequest& path, size_t page)
{
    const Case data = openCase({.source = descriptor, .generator = {Fill::Integers}});
    return {{std::make_shared<const Run>(runPath(data, path, validatedDevices())), path}, page};
}

Player playerOf(const std::string& name)
{
    return {openLesson(name, {}), {}, validatedDevices()};
}

} // namespace

TEST_CASE("every lesson plays to its end, with wrong answers and right ones", "[lessons]")
{
    const Shelf shelf = readShelf({});
    REQUIRE(shelf.lessons.size() >= 14);
    for (const Lesson& lesson : shelf.lessons) {
        CHECK(lesson.pages.size() >= 6);
        CHECK(playToTheEnd(lesson, {}) >= 2);
    }
}

TEST_CASE("lessons hold for every width of vector, and with no device", "[lessons]")
{
    for (const Lesson& lesson : readShelf({}).lessons) {
        playToTheEnd(lesson, {.interpret = true});
        for (const std::string_view isa : cpuInstructionSets()) {
            CAPTURE(isa);
            if (const std::optional<Lesson> narrower = onInstructionSet(lesson, isa))
                playToTheEnd(*narrower, {.interpret = true});
        }
    }
}

TEST_CASE("the runs give the answers that are worked by hand", "[lessons]")
{
    const std::map<std::string, std::vector<std::string>> worked{
        {"padding-stride-dilation", {"7", "4", "", "4", "3", "3", "3"}},
        {"convolution-and-transposed", {"9", "1", "", "5", "3", "7"}},
        {"depthwise", {"9", "36", "11", "", "12", "4"}},
        {"packed-layouts", {"50", "57", "9", "6", "", "8"}},
        {"lds-and-barriers", {"4", "16", "", "32", "19", "", "13"}},
        {"bank-conflicts", {"5", "1", "1", "Thread 8", "4", "2", "Neither"}},
        {"quantisation", {"−1.5", "21", "105", "106", "−636", "−17,149", "No"}},
        {"why-floats-differ", {"16,777,216", "1", "2", "", "0", "2,048"}},
    };
    for (const auto& [name, answers] : worked) {
        Player player = playerOf(name);
        for (size_t i = 0; i < answers.size(); ++i) {
            CAPTURE(name, i + 1);
            if (!answers[i].empty())
                CHECK(player.pose(i).question.value().answerText == answers[i]);
        }
    }
}

TEST_CASE("measurements are read from the steps", "[lessons]")
{
    Session session(detourTo("mb1ic2ih4oc3kh3ph1", {.name = "lds"}, 0).setup.run);
    for (const char* move : {"output(0, 1, 0, 2)", "staging(4)"})
        makeMove(session, move);
    const Frame frame = session.frame();
    CHECK(filledIn("{output} {n} {k} {oy} {ox} {shape} {op} {unit} {unit_outputs} {unit_inputs}",
                   frame)
          == "y[0,1,0,2] 0 1 0 2 1x3x4x4 conv 0 48 32");
    CHECK(filledIn("{real_terms} {padding_terms} {missing_terms} {extra_terms}", frame)
          == "12 6 0 0");
    // The shader takes tap 4 of both channels before tap 5 of either.
    CHECK(filledIn("{term_input(4)} {term_order(5) - term_order(4)}", frame) == "x[0,0,0,2] 2");
    CHECK(filledIn("{phase} {buffer} {address} {variable('tap')} {stored('global')}", frame)
          == "stage lds 2 4 192");
    CHECK(numberOf("loaded('lds')", frame) == 4 * 64 * (9 * 16 * 8 + 16));
    CHECK_THAT(filledIn("{finding_text('bank-conflict')}", frame), mentions("2-way"));
    CHECK(filledIn("{verdict == 'match' ? 'a, }' : 'b'}", frame) == "a, }");
    CHECK(refusalOf([&] { evaluate("finding_line", frame); }) == "this run has no such finding");
}

TEST_CASE("a lesson goes on with the learner's problem", "[lessons]")
{
    Player player = playerOf("padding-stride-dilation");
    const Detour wider = detourTo("mb1ic2ih12oc3kh5", {.name = "im2col"}, 0);
    const PosedPage first = player.pose(0, wider);
    CHECK_THAT(first.opening.text, mentions("A window 5 wide has only 8 places in a row of 12"));
    CHECK(first.question->answers == std::vector{10.0});
    CHECK_FALSE(first.question->accepts(7));
    CHECK(player.pose(1, wider).question->answers == std::vector{32.0});
    CHECK(player.pose(3, wider).reveal.setup.run->path == "im2col");

    const PosedPage padded = player.pose(0, detourTo("mb1ic1ih7oc1kh3ph1", {}, 0));
    CHECK(padded.followsDetour);
    CHECK_THAT(padded.trouble, mentions("it starts with no padding"));
    CHECK_FALSE(padded.question);

    Player sliding = playerOf("sliding-window");
    const Detour later = detourTo("mb1ic5ih6oc2kh3", {.name = "direct"}, 3);
    CHECK(sliding.pose(3, later).question->answers == std::vector{45.0});
    CHECK_FALSE(sliding.pose(2, later).followsDetour);
    CHECK_FALSE(sliding.pose(4, later).followsDetour);

    Detour program = later;
    program.setup.path.command = "true";
    CHECK(sliding.pose(3, program).trouble == "a lesson runs no program");
}

TEST_CASE("any page either suits an odd problem or says why not", "[lessons]")
{
    const std::vector<Detour> odd{detourTo("mb1ic1ih1oc1kh1", {.name = "direct"}, 0),
                                  detourTo("mb2ic3iw9oc2kw3pw1", {.name = "im2col"}, 0),
                                  detourTo("mb1ic2id3oc2kd2", {.name = "direct"}, 0),
                                  detourTo("mb2ic3ih5oc5kh3sh2ph1", {.name = "lds"}, 0)};
    for (const Lesson& lesson : readShelf({}).lessons) {
        Player player(lesson, {}, validatedDevices());
        for (size_t i = 0; i < lesson.pages.size() * odd.size(); ++i) {
            const size_t at = i / odd.size();
            const PosedPage page = player.pose(at, Detour{odd[i % odd.size()].setup, at});
            CHECK(page.followsDetour);
            CHECK(page.trouble.empty() != page.opening.text.empty());
        }
    }
}

TEST_CASE("an exercise is the gallery's shader, with nothing that names the fault", "[lessons]")
{
    Disguises disguises;
    for (const Path& path : builtInPaths()) {
        if (!path.isFaulty() || !path.isGpu())
            continue;
        CAPTURE(path.name);
        const Case data = openCase({"mb1ic3ih6oc12kh3ph1"});
        const std::string launch = disguises.launchFileFor(path);
        const Run copy = runPath(data, {.shader = launch, .interpret = true}, validatedDevices());
        const Run original =
            runPath(data, {.name = std::string(path.name), .interpret = true}, validatedDevices());
        if (std::ranges::count(original.inspection.findings, FindingKind::Race, &Finding::kind)
            == 0)
            CHECK(std::ranges::equal(copy.judgement.actual.bytes(),
                                     original.judgement.actual.bytes()));
        CHECK(std::ranges::equal(copy.inspection.findings, original.inspection.findings, {},
                                 &Finding::kind, &Finding::kind));
        CHECK_FALSE(copy.isGood());
        for (const std::string& file : copy.pathFiles)
            CHECK_FALSE(std::regex_search(contentsOf(file), std::regex(R"(\b(fault|FAULT))")));

        CHECK(disguises.launchFileFor(path) == launch);
        writeFile(launch, {"edited"});
        CHECK(disguises.launchFileFor(path) != launch);
        CHECK(contentsOf(launch) == "edited");
    }
}

TEST_CASE("a teacher's file is listed and played", "[lessons]")
{
    const Folder folder;
    const std::string file = folder.write("3-mine.lesson", teachersLesson());
    folder.write("broken.lesson", "{");
    const Shelf shelf = readShelf(folder / "");
    CHECK(shelf.lessons.back().name == "mine");
    REQUIRE(shelf.mistakes.size() == 1);
    CHECK_THAT(shelf.mistakes[0], mentions("broken.lesson: not valid UTF-8 JSON"));
    CHECK(openLesson("mine", folder / "").file == file);

    const Printed played = convscope({"lessons", file});
    CHECK(played.status == AllWell);
    CHECK_THAT(played.out, mentions("<h1>{x}</h1> has 4 terms.")
                               && mentions("Hint: 1×1 + 2×0 + 3×0 + 4×2\nAnswer: 9\n"));
    CHECK_THAT(convscope({"lessons"}).out, mentions("bank-conflicts"));
    CHECK_THAT(convscope({"lessons", "depthwize"}).err, mentions("did you mean \"depthwise\""));
}

TEST_CASE("a mistake in a lesson is named, with its place", "[lessons]")
{
    struct Slip {
        std::string replaced, with, message;
    };
    const Folder folder;
    const std::string secret = folder.write("secret.txt", "1 2; 3 4");
    const std::vector<Slip> slips{
        {"\"summary\"", "\"sumary\"", R"(unknown key "sumary"; did you mean "summary"?)"},
        {"\"hint\": \"Count", "\"hnit\": \"Count",
         R"(page 2: unknown ask key "hnit"; did you mean "hint"?)"},
        {"\"outputs\"", "\"outpts\"",
         R"(page 2: number: unknown measurement "outpts"; did you mean "outputs"?)"},
        {"\"outputs\"", "\"outputs +\"", "page 2: number: outputs +: cannot read"},
        {"\"outputs\"", "9", "page 2: ask.number must be a string"},
        {"\"outputs\"", "\"degree\"", "degree has 0 arguments, but takes 1"},
        {"{terms}", "{terms", "page 1: text: a bracket or a brace is not closed"},
        {"\"direct\"", "\"drect\"", R"(page 1: unknown path "drect"; did you mean "direct"?)"},
        {"\"show\": \"input\"", "\"show\": \"imput\"", R"(did you mean "input"?)"},
        {"\"pads\"", "\"pad\"", R"(page 2: unknown with key "pad"; did you mean "pads"?)"},
        {"output(0", "outptu(0", R"(page 2: go: unknown move "outptu")"},
        {"\"Two pages.\",", "\"Two pages.\"", "at line 3"},
        {", \"path\": \"direct\"", "", "page 1 must set the problem and the path"},
        {"\"path\"", "\"exec\": \"true\", \"path\"", "page 1: unknown key \"exec\""},
        {"output(0, 0, 0, 0)", "output(0, 0, 7, 0)", "output[0,0,7,0] is outside"},
        {"\"outputs\"", "\"verdict\"", "verdict is 'match', which is not a number"},
        {"1 2; 3 4", secret, "a lesson reads no files"},
    };
    for (const Slip& slip : slips) {
        const Printed printed = convscope(
            {"lessons", folder.write("slip.lesson", teachersLesson(slip.replaced, slip.with))});
        CHECK(printed.status == BadInput);
        CHECK_THAT(printed.out + printed.err, mentions(slip.message));
    }
}

TEST_CASE("a number is read as a learner types it", "[lessons]")
{
    CHECK(typedNumber(" 1,044 ") == 1044);
    CHECK(typedNumber("−1,5") == -1.5);
    CHECK(typedNumber("16 777 216") == 16777216);
    CHECK(typedNumber("9/4") == 2.25);
    CHECK_FALSE(typedNumber("nine"));
    CHECK_FALSE(typedNumber(""));
}

TEST_CASE("the manual names every measurement and lesson", "[lessons]")
{
    const std::string manual = contentsOf(PROJECT_ROOT "/docs/lessons.md");
    for (const Measurement& measurement : measurements())
        CHECK_THAT(manual, mentions(fmt::format("`{}`", measurement.name))
                               || mentions(fmt::format("`{}(", measurement.name)));
    for (const Lesson& lesson : readShelf({}).lessons)
        CHECK_THAT(manual, mentions(fmt::format("`{}`", lesson.name)));
}

} // namespace convscope::lessons

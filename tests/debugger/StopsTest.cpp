#include "debugger/Edits.h"
#include "debugger/RowShader.h"
#include "debugger/Suiting.h"
#include "support/Runs.h"

namespace convscope {
namespace {

Session rowSession(std::string_view source = RowSource)
{
    const Folder folder;
    return Session(std::make_shared<const Run>(
        runPath(caseOf(RowProblem), {.shader = writeRowShader(folder, source), .subgroupSize = 32},
                validatedDevices())));
}

double valueIn(const Frame& frame, std::string_view name)
{
    const auto found = std::ranges::find(frame.variables, name, &Variable::name);
    REQUIRE(found != frame.variables.end());
    return found->values.at(0);
}

std::vector<Position> stopsGoing(Session& session, int direction)
{
    std::vector<Position> positions;
    while (session.toStop(direction))
        positions.push_back(session.selection().position);
    return positions;
}

} // namespace

TEST_CASE("a breakpoint stops at each turn of a loop, in every unit and both ways", "[debugger]")
{
    Session session = rowSession();
    CHECK_FALSE(session.toStop(1));
    CHECK_THAT(session.frame().notice, mentions("no breakpoint"));
    session.toggleBreakpoint("row.comp", RowMultiplyLine - 1);
    CHECK(session.frame().notice == "Line 17 makes no step, so the breakpoint is at line 18.");
    for (int turn = 0; turn < 6; ++turn) {
        REQUIRE(session.toStop(1));
        const Frame frame = session.frame();
        CHECK(frame.step.line.number == RowMultiplyLine);
        CHECK(3 * valueIn(frame, "c") + valueIn(frame, "s") == turn);
    }

    session.goTo({});
    std::vector<Position> forwards = stopsGoing(session, 1);
    REQUIRE(forwards.size() == 4 * 6);
    CHECK(session.selection().position == forwards.back());
    forwards.pop_back();
    std::ranges::reverse(forwards);
    CHECK(stopsGoing(session, -1) == forwards);

    session.toggleBreakpoint("row.comp", RowMultiplyLine);
    CHECK(session.frame().stops.isEmpty());
    session.toggleBreakpoint("row.comp", RowStoreLine + 1);
    CHECK_THAT(session.frame().notice, mentions("may never stop"));
    CHECK_FALSE(session.toStop(1));
}

TEST_CASE("a line that only another unit takes keeps its breakpoint", "[debugger]")
{
    Session session = rowSession(edited(RowSource, "    if (t < 16 && first",
                                        "    if (first > 0 && at.x > 0 && t == 40)\n"
                                        "        tile[31] = 7;\n    if (t < 16 && first"));
    session.toggleBreakpoint("row.comp", 22);
    CHECK(session.frame().stops.breakpoints.at(0).line() == 22);

    const Selection before = session.selection();
    session.setProgress([](std::string_view, double done) { return done < 0.5; });
    CHECK_FALSE(session.toStop(1));
    CHECK((session.selection() == before));
    CHECK_THAT(session.frame().notice, mentions("cancelled"));

    session.setProgress({});
    REQUIRE(session.toStop(1));
    CHECK(session.selection().position.unit == 3);
    CHECK(session.selection().lane == 40);
}

TEST_CASE("stepping by line keeps to the selected lane's subgroup", "[debugger]")
{
    Session session = rowSession();
    const auto lines = [&](int lane, int count) {
        session.goTo({0, 0, INT64_MAX});
        session.selectLane(lane);
        std::vector<int> visited;
        while (std::ssize(visited) < count && session.toLine(1)) {
            visited.push_back(session.frame().step.line.number);
            CHECK(session.selection().lane % 32 == lane % 32);
        }
        return visited;
    };
    CHECK(lines(3, 7) == std::vector{15, 16, 18, 18, 18, 19, 15});
    REQUIRE(session.toLine(-1));
    CHECK(session.frame().step.line.number == 19);
    CHECK(lines(40, 4) == std::vector{16, 19, 16, 19});
}

TEST_CASE("a watchpoint meets the writes that a cell's origin names", "[debugger]")
{
    for (const char* path : {"lds", "im2col", "direct"}) {
        CAPTURE(path);
        Session session(std::make_shared<const Run>(runOn(caseOf("mb1ic3ih6oc4kh3ph1"), path)));
        const Problem& problem = session.run().data.problem;
        session.selectOutput(100);
        const Frame stored = session.frame();
        session.goTo({});
        session.toggleWatchpoint(Watchpoint::onOutput(problem, 100));
        REQUIRE(session.toStop(1));
        CHECK((session.selection() == stored.selection));
        CHECK_THAT(session.frame().notice, mentions("to y[0,2,4,4]"));
        CHECK_FALSE(session.toStop(1));
        CHECK_FALSE(session.toLastWrite(Watchpoint::onOutput(problem, 100)));
        session.goTo({0, INT64_MAX, INT64_MAX});
        REQUIRE(session.toLastWrite(Watchpoint::onOutput(problem, 100)));
        CHECK(session.selection().position == stored.selection.position);

        const std::vector<Buffer>& buffers = stored.unit->outline.buffers;
        const auto buffer =
            size_t(std::ranges::find_if_not(buffers, &Buffer::isGlobal) - buffers.begin());
        const MemoryCell held = stored.memories.at(buffer).at(1);
        REQUIRE(session.toLastWrite(Watchpoint::onCell(buffers[buffer], 1)));
        CHECK(session.frame().memories[buffer][1].origin == held.origin);
        session.stepBy(-1);
        const std::vector<MemoryCell> before = session.frame().memories[buffer];
        CHECK((before.empty() || before[1].origin != held.origin || before[1].value != held.value));
    }
}

TEST_CASE("an output that two groups store stops in both", "[debugger]")
{
    Session session = rowSession(edited(RowSource, " && first + t < outWidth", ""));
    session.toggleWatchpoint(Watchpoint::onOutput(session.run().data.problem, 21));
    const std::vector<Position> stops = stopsGoing(session, 1);
    REQUIRE(stops.size() == 2);
    CHECK(stops[0].unit == 1);
    CHECK(stops[1].unit == 2);
}

TEST_CASE("lines are followed through edits", "[debugger]")
{
    constexpr auto Before = "a();\nsync();\nb(1);\nsync();\nc();\n";
    const auto followed = [&](std::string_view after) {
        std::vector<int> lines;
        for (int line = 1; line <= 5; ++line)
            lines.push_back(followLine(Before, after, line));
        return lines;
    };
    CHECK(followed("// new\r\n  a();\r\nsync();\r\nb(1);\r\nsync();\r\nc();")
          == std::vector{2, 3, 4, 5, 6});
    CHECK(followed("a();\nb(1);\nsync();\nc();\n") == std::vector{1, 2, 2, 3, 4});
    CHECK(followed("a();\nsync();\nnew();\nb(2);\nsync();\nc();\n") == std::vector{1, 2, 4, 5, 6});
    CHECK(followed("x;\na();\nsync();\nb(1);\ny;\nsync();\nc();\nz;")
          == std::vector{2, 3, 4, 6, 7});
    CHECK(followed("other") == std::vector{1, 1, 1, 1, 1});
}

TEST_CASE("an edited shader resumes at the same visit to the same line", "[debugger]")
{
    Session first = rowSession();
    first.toggleBreakpoint("row.comp", RowMultiplyLine);
    for (int i = 0; i < 11; ++i)
        first.toStop(1);
    first.selectLane(2);
    const Frame earlier = first.frame();

    Session second = rowSession(
        edited(RowSource, "        int column", "        tile[31] = 0;\n        int column"));
    second.carryOver(earlier);
    second.keepStops(earlier.stops);
    const Frame frame = second.frame();
    CHECK(frame.step.line.number == RowMultiplyLine + 1);
    CHECK(frame.selection.position.unit == 1);
    CHECK(frame.selection.element == earlier.selection.element);
    CHECK(frame.variables == earlier.variables);
    CHECK(frame.stops.breakpoints.at(0).line() == RowMultiplyLine + 1);
}

TEST_CASE("the table of lanes has every variable, and marks who takes the step", "[debugger]")
{
    Session session = rowSession();
    session.toggleBreakpoint("row.comp", RowMultiplyLine);
    session.toStop(1);
    CHECK_FALSE(session.frame().lanes);
    session.setTabulatesLanes(true);
    const Frame frame = session.frame();
    const LaneTable& table = *frame.lanes;
    const auto text = [&](size_t lane, std::string_view title) {
        const auto column = std::ranges::find(table.columns(), title, &LaneTable::Column::title);
        REQUIRE(column != table.columns().end());
        return table.text(lane, *column);
    };
    CHECK(table.states().size() == 64);
    CHECK(table.states()[15] == LaneState::Active);
    CHECK(table.states()[16] == LaneState::Inactive);
    CHECK(table.states()[32] == LaneState::Waiting);
    CHECK(text(0, "column") == "-1");
    CHECK(text(50, "column") == "49");
    CHECK(text(7, "at") == "(0, 0)");
    CHECK(text(7, "parts[4]") == "7");
    CHECK(text(50, "s").empty());
}

TEST_CASE("a new shader gets a problem that suits it, but never in place of the user's",
          "[debugger]")
{
    const Folder folder;
    const PathRequest path{.shader = writeRowShader(folder)};
    const Run generated =
        runNewShader(caseOf(RowProblem, {}, Fill::Random, true), path, validatedDevices());
    CHECK(generated.isGood());
    CHECK(generated.data.problem == caseOf(RowProblem).problem);

    const Run example = runNewShader(loadCase({"example:cat"}), path, validatedDevices());
    CHECK(example.isGood());
    CHECK_THAT(example.notes.back(),
               mentions("cannot run mb1ic3ih56") && mentions("along the rows"));

    // With its size written in, it is refused nothing, and is right only for 1x1.
    const PathRequest fixed{.shader = folder.write("fixed.json", R"json({"source": "row.comp",
        "defines": {"SHORT": 0}, "buffers": {"X": "input", "W": "weights", "Y": "output"},
        "values": {"channels": "C", "height": "H", "width": "W", "taps": 1, "pad": 0, "outWidth": "OW"},
        "dispatch": ["ceil(OW / 16)", "OH", "K"]})json")};
    CHECK(runNewShader(caseOf("mb1ic1ih4oc1kh3ph1"), fixed, validatedDevices()).judgement.mismatches
          > 8);
    Case unchosen = caseOf("mb1ic1ih4oc1kh3ph1");
    unchosen.generated.clear();
    // Values that were typed are the user's, and an example's picture is not.
    CHECK(runNewShader(unchosen, fixed, validatedDevices()).data.problem == unchosen.problem);
    unchosen.picture = "cat.png";
    CHECK(runNewShader(unchosen, fixed, validatedDevices()).isGood());

    const PathRequest rectified{
        .shader = folder.write("relu.json",
                               edited(RowLaunch, "{", R"({"case": {"activation": "relu"}, )"))};
    const Problem withFields =
        runNewShader(caseOf(RowProblem), rectified, validatedDevices()).data.problem;
    CHECK(withFields == caseOf(RowProblem, {{"activation", "relu"}}).problem);

    const Case own = loadCase(
        {folder.write("case.json", R"({"input": [[[[1], [2]]]], "weights": [[[[1], [2]]]]})")});
    CHECK_THROWS_WITH(runNewShader(own, path, validatedDevices()), mentions("along the rows"));
    CHECK_THROWS_WITH(runPreferring(own, path, validatedDevices()), mentions("along the rows"));
}

} // namespace convscope

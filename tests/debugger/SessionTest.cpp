#include "debugger/Session.h"

#include "debugger/Describe.h"
#include "debugger/Report.h"
#include "support/Cases.h"
#include "support/Catch.h"
#include "support/Gpu.h"

#include <numeric>
#include <set>

namespace convscope {
namespace {

Session sessionOn(const Case& data, const char* path)
{
    return Session(std::make_shared<const Run>(runPath(data, {path}, validatedDevices())));
}

std::string maskText(const Frame& frame)
{
    std::string text;
    for (Index tap = 0; tap < frame.mask->taps; ++tap) {
        for (Index column = 0; column < std::ssize(frame.mask->outputs); ++column)
            text += "s#0cd?"[size_t(frame.mask->at(column, 0, tap).use)];
        text += ' ';
    }
    return text;
}

} // namespace

TEST_CASE("a frame owes nothing to the frames before it", "[debugger]")
{
    const Case data = caseOf("mb1ic16ih9oc20kh3ph1");
    for (const char* path : {"im2col", "matmul-mk4", "lds", "convgemm-im2col"}) {
        CAPTURE(path);
        const auto run = std::make_shared<const Run>(runPath(data, {path}, validatedDevices()));
        Session used(run);
        Draw draw(3);
        for (int i = 0; i < 9; ++i) {
            if (i % 3 == 0)
                used.selectOutput(draw.between(0, run->judgement.actual.size() - 1));
            used.selectEvent({draw.between(0, used.stepCount() - 1)});
            Session fresh(run);
            fresh.selectOutput(used.selection().element);
            fresh.selectEvent({used.selection().position.step});

            const Frame frame = used.frame();
            const Frame expected = fresh.frame();
            CHECK((frame.step == expected.step));
            CHECK(frame.unit->inputs == expected.unit->inputs);
            CHECK(maskText(frame) == maskText(expected));
            const auto isSame = [](const MemoryCells& a, const MemoryCells& b) {
                return std::ranges::equal(a, b, {}, &MemoryCell::origin, &MemoryCell::origin)
                       && std::ranges::equal(a, b, {}, &MemoryCell::value, &MemoryCell::value);
            };
            CHECK(std::ranges::equal(frame.memories, expected.memories, isSame));
        }
    }
}

TEST_CASE("the units of wrong outputs are found, however many are wrong", "[debugger]")
{
    Run run = runPath(caseOf("mb4ic1ih128oc16kh1"), {"im2col"}, validatedDevices());
    Judgement& judgement = run.judgement;
    const Index count = judgement.actual.size();
    // A few, and then so many that they are sampled. The last output is far from the others.
    for (const Index many : {Index{100}, count / 2}) {
        std::vector<Index> outputs(size_t(many), count - 1);
        std::iota(outputs.begin(), outputs.end() - 1, 48);
        std::set<Index> units;
        for (const Index output : outputs) {
            judgement.wrong.data<std::uint8_t>()[output] = 1;
            units.insert(run.program->writerOf(output));
        }
        judgement.firstWrong = outputs.front();
        judgement.mismatches = many;
        CHECK(std::ranges::equal(findWrongUnits(run), units));
    }
}

TEST_CASE("the terms of a wrong output account for its value", "[debugger]")
{
    const Case data = caseOf("mb1ic3ih40oc12kh3ph1", {}, Fill::Integers);
    Session session = sessionOn(data, "gallery/row-tile");
    session.selectOutput(elementAt({0, 2, 21, 0}, data.problem.outputShape()));
    const Frame frame = session.frame();
    CHECK(frame.unit->name == "workgroup (26, 0, 0)");
    CHECK(frame.step.kind == StepKind::Store);
    CHECK(termsSummary(frame) == "18 missing and 9 extra.");
    CHECK(frame.wording->should(frame.terms->rows[3]) == "padding");
    CHECK(frame.wording->did(frame.terms->rows[3]) == "x[0,0,20,39]");
    CHECK(frame.wording->should(frame.terms->rows[4]) == "x[0,0,21,0]");
    CHECK(frame.wording->did(frame.terms->rows[4]) == "padding");

    double sum = 0;
    for (const TermRow& row : frame.terms->rows) {
        if (row.input->is(Role::Input))
            sum += data.input.at(row.input->element) * data.weights.at(row.factor.element);
    }
    CHECK(sum == session.run().judgement.actual.at(frame.selection.element));

    const TermRow& extra = frame.terms->rows[3];
    session.selectEvent(extra.loaded());
    const Frame load = session.frame();
    const auto access = std::ranges::find(load.step.accesses, load.selection.lane, &Access::lane);
    CHECK(load.step.kind == StepKind::Load);
    CHECK(access->address == extra.input->element);
    CHECK(load.inputFocus == extra.input->element);

    session.selectEvent(extra.input->staged);
    const MemoryCell cell =
        session.frame()
            .memories[size_t(extra.input->stagedBuffer)][size_t(extra.input->stagedAddress)];
    CHECK(cell.value == data.input.at(extra.input->element));
    CHECK(cell.origin.element == extra.input->element);
}

TEST_CASE("each path's way of padding shows in the mask", "[debugger]")
{
    const Case row = caseOf("mb1ic1iw3oc1kw3pw1");
    const auto spare = [](size_t count) { return std::string(count, 'd') + ' '; };
    CHECK(maskText(sessionOn(row, "lds").frame())
          == "c##" + spare(29) + "###" + spare(29) + "##c" + spare(29));
    CHECK(maskText(sessionOn(caseOf("mb1ic1iw1oc1kw3pw1"), "direct").frame()) == "s # s ");
    const std::string corner =
        maskText(sessionOn(caseOf("mb1ic1ih2oc1kh3ph1"), "depthwise").frame());
    CHECK(corner.starts_with("000#" + spare(12) + "00##" + spare(12)));
}

TEST_CASE("a second pass reads its origins back through the first", "[debugger]")
{
    Session session = sessionOn(caseOf("mb2ic4ih8oc3kh3ph1"), "convgemm-im2col");
    session.selectOutput(elementAt({1, 2, 0, 3}, session.run().data.problem.outputShape()));
    const Frame frame = session.frame();
    CHECK(frame.unit->name == "gemm workgroup (0, 0, 1)");
    CHECK(frame.wording->did(frame.terms->rows[0]) == "padding");
    CHECK(frame.wording->did(frame.terms->rows[4]) == "x[1,0,0,3]");
    // Image 1, row 4 of 36, pixel 3 of 64.
    CHECK_THAT(frame.wording->route(frame.terms->rows[4]),
               mentions("an earlier pass left it in columns[2563]"));

    session.goTo({1, 0, 0});
    REQUIRE(session.stepBy(-1));
    CHECK(session.selection().position.stage == 0);
    CHECK(session.frame().source().name == "convgemm-im2col.comp");
    CHECK_THAT(session.frame().narration, mentions("in columns["));
}

TEST_CASE("every step of every path is narrated, and each scope is explained", "[debugger]")
{
    for (const Path& path : builtInPaths()) {
        if (path.isFaulty())
            continue;
        const Flags flags = path.name == "local"            ? Flags{{"op", "local"}}
                            : path.name == "matmul-mk4-dot" ? Flags{{"dtype", "int8"}}
                                                            : Flags();
        Session session = sessionOn(caseOf("mb1ic1ih2oc1kh2ph1", flags, Fill::Random, true),
                                    std::string(path.name).c_str());
        for (int step = 0; step < 300; ++step, session.stepBy(1 + step / 100 * 4)) {
            const Frame frame = session.frame();
            CAPTURE(path.name, frame.narration);
            REQUIRE(frame.narration.ends_with('.'));
            REQUIRE((frame.step.kind != StepKind::Scope
                     || frame.narration.find(". ") != std::string::npos));
        }
    }
}

TEST_CASE("stepping crosses units, stops at the ends, and fills in the output", "[debugger]")
{
    Session session = sessionOn(caseOf("mb1ic1ih2iw32oc1kh1kw1"), "lds");
    CHECK_FALSE(session.stepBy(-1));
    CHECK_FALSE(session.frame().isWritten(0, 0));
    REQUIRE(session.toBarrier(1));
    CHECK(session.frame().step.kind == StepKind::Barrier);

    session.goTo({0, 0, INT64_MAX});
    const Selection end = session.selection();
    CHECK(session.frame().isWritten(31, 0));
    CHECK_FALSE(session.frame().isWritten(32, 1));
    REQUIRE(session.stepBy(1));
    CHECK(session.selection().position == Position{0, 1, 0});
    CHECK(session.selection().element == 32);
    REQUIRE(session.stepBy(-1));
    CHECK(session.selection().position == end.position);

    session.goTo({9, 9, INT64_MAX});
    CHECK_FALSE(session.stepBy(1));
    CHECK_FALSE(session.toUnit(1));
    CHECK_FALSE(session.toBarrier(1));
}

TEST_CASE("a step shows its source line and any lane's variables", "[debugger]")
{
    const auto variable = [](const Frame& frame, std::string_view name) {
        return std::ranges::find(frame.variables, name, &Variable::name)->values.at(0);
    };
    const auto line = [](const Frame& frame) {
        std::istringstream lines(frame.source().text);
        std::string text;
        for (int i = 0; i < frame.step.line.number; ++i)
            std::getline(lines, text);
        return text;
    };
    const Case data = caseOf("mb1ic1ih8oc1kh3ph1");
    for (const char* path : {"direct", "depthwise", "lds"}) {
        Session session = sessionOn(data, path);
        session.selectOutput(4 * 8);
        CHECK(variable(session.frame(), "oy") == 4);
        session.selectEvent(session.frame().terms->rows[4].multiplied);
        CHECK_THAT(line(session.frame()), mentions("multiplyAdd(") || mentions("fma("));
    }
    Session session = sessionOn(data, "lds");
    session.toBarrier(1);
    session.selectLane(43);
    CHECK(variable(session.frame(), "thread") == 43);
    CHECK(variable(session.frame(), "ox") == 3);
}

} // namespace convscope

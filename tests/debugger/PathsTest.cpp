// The properties that every correct path has, whatever its kind.
#include "debugger/Report.h"
#include "debugger/Session.h"
#include "io/Descriptor.h"
#include "support/Cases.h"
#include "support/Catch.h"
#include "support/Gpu.h"

#include <set>

namespace convscope {
namespace {

template <class Check>
void forRandomPrograms(Index problems, Check check)
{
    for (const Path& path : builtInPaths()) {
        for (Index seed = 0;
             seed < (path.isGpu() ? ceilDivide(problems, 3) : problems) && !path.isFaulty();
             ++seed) {
            Draw draw(1000 + seed);
            const auto [data, defines] = draw.trialFor(path.name);
            CAPTURE(path.name, seed, descriptorOf(data.problem));
            check(data, *path.make(data, defines), draw);
        }
    }
}

/// A unit's state after some of its steps, kept by an observer that starts at step 0.
struct Walk {
    Index steps = 0;
    std::map<Index, UnitState> states;
};

Walk walk(const Program& program, Index stage, Index unit, const std::set<Index>& stops, int lane)
{
    Walk result;
    Lineage lineage;
    std::map<std::pair<int, Index>, Cell> stored;
    const std::unique_ptr<Unit> running = program.startUnit(stage, unit, Tracing::Lineage);
    const auto observe = [&](const Step& step) {
        for (const Access& access : step.accesses) {
            // Packed parameters are bytes, of which a wider value covers several.
            const bool bytes =
                step.isAccess() && traits(running->buffers()[size_t(step.buffer)].type).bytes == 1;
            for (int i = 0; step.kind == StepKind::Store && i < (bytes ? step.bits / 8 : 1); ++i)
                stored[{step.buffer, access.address + i}] = {access.value, access.tag};
        }
        if (stops.contains(result.steps)) {
            UnitState& state = result.states[result.steps];
            state = {step, {}, running->variables(lane), lineage.cursor().next};
            for (int buffer = 0; buffer < std::ssize(running->buffers()); ++buffer) {
                const Buffer& declared = running->buffers()[size_t(buffer)];
                std::vector<Cell>& cells = state.cells.emplace_back(
                    declared.isGlobal() ? std::vector<Cell>() : running->cells(buffer));
                // Memory is rebuilt from the stores alone, so that it checks the unit's own
                // account.
                for (size_t address = 0; declared.role != Role::Registers && address < cells.size();
                     ++address)
                    cells[address] = stored[{buffer, Index(address)}];
            }
        }
        ++result.steps;
        return true;
    };
    running->run(lineage, observe, 0);
    return result;
}

} // namespace

TEST_CASE("every shader matches on the device and in the interpreter, and has no error",
          "[debugger]")
{
    for (const Path& path : builtInPaths()) {
        for (Index seed = 0; seed < 24 && path.isGpu() && !path.isFaulty(); ++seed) {
            const auto [data, defines] = Draw(seed).trialFor(path.name);
            CAPTURE(path.name, seed, descriptorOf(data.problem));
            const Run run = runPath(data, {.name = std::string(path.name), .defines = defines},
                                    validatedDevices());
            INFO(runText(run));
            REQUIRE(run.onDevice);
            REQUIRE(run.runSeconds > 0);
            REQUIRE(run.isGood());
            REQUIRE(judge(data, run.program->run().output).mismatches == 0);
        }
    }
}

TEST_CASE("no correct kernel has a finding", "[debugger]")
{
    forRandomPrograms(10, [](const Case& data, const Program& program, Draw&) {
        if (program.info().lanesAreThreads)
            return;
        Inspector inspector(program, data, {});
        inspector.checkOutput(judge(data, program.run().output), false);
        const Inspection inspection = inspector.result();
        REQUIRE(inspection.findings.empty());
        REQUIRE((!inspection.isComplete()
                 || inspection.traffic.multiplyAdds >= usefulMultiplyAdds(data.problem)));
    });
}

TEST_CASE("the quick trace that the checks use has the steps that the window shows", "[debugger]")
{
    forRandomPrograms(9, [](const Case&, const Program& program, Draw& draw) {
        const Index stage = draw.between(0, program.info().lastStage());
        const Index unit = draw.between(0, program.info().stages[size_t(stage)].units() - 1);
        std::vector<SourceLine> quick;
        std::vector<SourceLine> shown;
        Lineage lineage;
        const auto note = [&](const Step& step) {
            quick.push_back(step.line);
            return true;
        };
        program.startUnit(stage, unit, Tracing::Accesses)->run(lineage, note, 0);
        const UnitTrace trace(program, stage, unit);
        std::ranges::transform(trace.outline().steps, std::back_inserter(shown),
                               &StepOutline::line);
        REQUIRE((quick == shown));
    });
}

TEST_CASE("with integer data the interpreter and the device agree exactly, fault and all",
          "[debugger]")
{
    for (Index seed = 0; seed < 8; ++seed) {
        const Case data = Draw(seed).trialFor("lds").data;
        const Case exact = caseOf(descriptorOf(data.problem), {}, Fill::Integers, true);
        for (const char* path : {"lds", "gallery/row-tile"}) {
            CAPTURE(path, descriptorOf(data.problem));
            REQUIRE(
                valuesOf(runPath(exact, {path}, validatedDevices()).judgement.actual)
                == valuesOf(runPath(exact, {.name = path, .interpret = true}, validatedDevices())
                                .judgement.actual));
        }
    }
}

TEST_CASE("an output's traced terms are exactly the required ones", "[debugger]")
{
    forRandomPrograms(36, [](const Case& data, const Program& program, Draw& draw) {
        const Index outputs = elementCount(data.problem.outputShape());
        for (const Index output : {Index{0}, draw.between(0, outputs - 1), outputs - 1}) {
            const UnitTrace trace(program, program.info().lastStage(), program.writerOf(output));
            const OutputWrite* const write = trace.outline().writeOf(output);
            REQUIRE(write);
            const Origins origins(trace, data.problem);
            const Recipe recipe = recipeOf(origins, write->stored.tag);
            std::multiset<std::pair<Index, Index>> traced;
            std::multiset<std::pair<Index, Index>> required;
            for (const TracedTerm& term : recipe.terms) {
                if (term.input.kind != Origin::Padding)
                    traced.emplace(term.weight.is(Role::Weights) ? term.weight.element : -1,
                                   term.input.is(Role::Input) ? term.input.element : -1);
            }
            for (const RequiredTerm& term : requiredTerms(data.problem, output)) {
                if (term.input != NoInput)
                    required.emplace(term.weight, term.input);
            }
            REQUIRE(recipe.complete);
            REQUIRE(traced == required);
            const TermReport report = compareTerms(origins, *write);
            REQUIRE(report.missing + report.extra == 0);
        }
    });
}

TEST_CASE("every output is written once, by the unit that the program names", "[debugger]")
{
    forRandomPrograms(4, [](const Case& data, const Program& program, Draw&) {
        std::vector<Index> traced(size_t(elementCount(data.problem.outputShape())), -1);
        std::vector<Index> named;
        size_t writes = 0;
        for (Index unit = 0; unit < program.info().stages.back().units(); ++unit) {
            const UnitTrace trace(program, program.info().lastStage(), unit);
            writes += trace.outline().writes.size();
            for (const OutputWrite& write : trace.outline().writes)
                traced[size_t(write.element)] = unit;
        }
        for (Index output = 0; output < std::ssize(traced); ++output)
            named.push_back(program.writerOf(output));
        REQUIRE(writes == traced.size());
        REQUIRE(named == traced);
    });
}

TEST_CASE("seeking to a step gives the state that walking there does", "[debugger]")
{
    const auto check = [](const Case&, const Program& program, Draw& draw) {
        const Index stage = draw.between(0, program.info().lastStage());
        const Index unit = draw.between(0, program.info().stages[size_t(stage)].units() - 1);
        const int lane = int(draw.between(0, program.info().stages[size_t(stage)].lanes - 1));
        UnitTrace trace(program, stage, unit);
        const Index last = std::ssize(trace.outline().steps) - 1;
        std::vector<Index> stops{last, 0, std::min<Index>(1023, last), std::min<Index>(1024, last)};
        for (int i = 0; i < 8; ++i)
            stops.push_back(draw.between(0, last));
        Walk walked = walk(program, stage, unit, {stops.begin(), stops.end()}, lane);
        REQUIRE(walked.steps == last + 1);
        for (const Index stop : stops) {
            CAPTURE(unit, stop);
            const UnitState sought = trace.seek(stop, lane);
            UnitState& expected = walked.states.at(stop);
            expected.cells.resize(sought.cells.size());
            REQUIRE((sought.step == expected.step));
            REQUIRE((sought.cells == expected.cells));
            REQUIRE((sought.variables == expected.variables));
            REQUIRE(sought.nextTag == expected.nextTag);
        }
    };
    forRandomPrograms(9, check);

    // A unit so long that its checkpoints are thinned.
    Draw draw(1);
    const Case deep = caseOf("mb1ic300ih3oc2kh3");
    check(deep, *findPath("lds").make(deep, {}), draw);
}

TEST_CASE("a checkpoint at any step goes on as its unit does", "[debugger]")
{
    forRandomPrograms(9, [](const Case&, const Program& program, Draw& draw) {
        const Index stage = draw.between(0, program.info().lastStage());
        const Index unit = draw.between(0, program.info().stages[size_t(stage)].units() - 1);
        const Index last = std::ssize(UnitTrace(program, stage, unit).outline().steps) - 1;
        std::set<Index> starts{last};
        for (int i = 0; i < 6; ++i)
            starts.insert(draw.between(0, last));

        Lineage lineage;
        std::vector<Step> steps;
        std::vector<std::pair<Lineage::Cursor, std::unique_ptr<Unit>>> checkpoints;
        const std::unique_ptr<Unit> running = program.startUnit(stage, unit, Tracing::Lineage);
        const auto keep = [&](const Step& step) {
            if (auto copy = starts.contains(std::ssize(steps)) ? running->checkpoint() : nullptr)
                checkpoints.emplace_back(lineage.cursor(), std::move(copy));
            steps.push_back(step);
            return true;
        };
        running->run(lineage, keep, 0);
        REQUIRE(!checkpoints.empty());

        for (const auto& [cursor, checkpoint] : checkpoints) {
            lineage.rewind(cursor);
            size_t same = cursor.step;
            const auto compare = [&](const Step& step) {
                return step == steps.at(same) && ++same > 0;
            };
            checkpoint->checkpoint()->run(lineage, compare, 0);
            REQUIRE(same == steps.size());
        }
    });
}

TEST_CASE("a path says why it declines", "[debugger]")
{
    struct Row {
        const char* path;
        const char* descriptor;
        Flags flags;
        Defines defines;
        const char* reason;
    };
    const std::vector<Row> rows{
        {"lds", "g2ic2ih4oc2kh1", {}, {}, "no groups: it requires G == 1, and G = 2"},
        {"lds", "ic2ih8oc2kh3dh1", {}, {}, "no dilation"},
        {"lds", "ic2id4oc2kd1", {}, {}, "no depth"},
        {"lds", "ic2ih4oc2kh1", {{"dtype", "bf16"}}, {}, "as f16, and the case has bf16"},
        {"lds", "ic2ih4oc2kh1", {{"op", "local"}}, {}, "this is local"},
        {"lds", "ic2ih4oc2kh1", {}, {{"WRITE_OUT", "swizled"}}, "did you mean \"swizzled\""},
        {"lds", "ic2ih4oc2kh1", {}, {{"FAULT", "row-tile"}}, "this path has FAULT=none"},
        {"lds-wide", "ic2ih4oc2kh1", {}, {{"TILE_PIXELS", "96"}}, "64 or 128"},
        {"convgemm", "ic2ih4oc2kh1", {}, {{"WGD", "8"}}, "share the results evenly"},
        {"convgemm", "ic2ih4oc2kh1", {}, {{"WGD", "0"}}, "must be positive"},
        {"convgemm", "ic2ih4oc2kh1", {}, {{"PADA", "one"}}, "must be a whole number"},
        {"convgemm", "ic2ih4oc2kh1", {}, {{"INPUT_OFFSET", "-1"}}, "offset is -1"},
        {"im2col", "ic2ih4oc2kh1", {{"dtype", "int8"}}, {}, "it sums in f32"},
        {"im2col", "ic2ih4oc2kh1", {}, {{"tile", "2"}}, "unknown variant"},
        {"local", "ic2ih4oc2kh1", {}, {}, "--op local"},
        {"local",
         "ic2ih4oc2kh1",
         {{"op", "local"}},
         {{"isa", "portable"}, {"fused", "1"}},
         "from 0 to 0"},
        {"depthwise", "ic2ih8oc2kh3", {}, {}, "a group for each of the 2 channels"},
        {"depthwise", "g2ic2ih8oc2kh3", {{"dtype", "bf16"}}, {}, "bf16 by bf16"},
        {"depthwise", "g2ic2ih8oc2kh3", {}, {{"isa", "mmx"}}, "portable"},
        {"matmul-mk4", "g2ic6ih4oc8kh1", {}, {}, "cannot straddle groups"},
        {"matmul", "ic2ih4oc2kh1", {{"op", "conv_transpose"}}, {}, "this is conv_transpose"},
    };
    for (const Row& row : rows) {
        const auto run = [&] {
            runPath(caseOf(row.descriptor, row.flags), {.name = row.path, .defines = row.defines},
                    validatedDevices());
        };
        CHECK_THAT(refusalOf(run), mentions(row.reason));
    }
}

TEST_CASE("a grid that is too large for the device is launched in pieces", "[debugger]")
{
    for (const char* path : {"lds", "convgemm"}) {
        const Case data = caseOf("mb65537ic1ih1oc1kh1");
        const Defines small = path == std::string("lds")
                                  ? Defines()
                                  : Defines{{"WGD", "8"}, {"MDIMCD", "8"}, {"NDIMBD", "8"}};
        CHECK(runPath(data, {.name = path, .defines = small}, validatedDevices()).isGood());
    }
}

} // namespace convscope

// The properties that every correct path has, whatever its kind.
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
        for (Index seed = 0; seed < problems && !path.isFaulty(); ++seed) {
            Draw draw(1000 + seed);
            const Case data = draw.caseFor(path.name);
            CAPTURE(path.name, seed, descriptorOf(data.problem));
            check(data, *path.make(data, {}), draw);
        }
    }
}

/// A unit's state after some of its steps, kept by an observer that starts at step 0.
struct Walk {
    Index steps = 0;
    std::map<Index, UnitState> states;
};

Walk walk(const Program& program, Index unit, const std::set<Index>& stops, int lane)
{
    Walk result;
    Lineage lineage;
    std::map<std::pair<int, Index>, Cell> stored;
    const std::unique_ptr<Unit> running = program.startUnit(0, unit);
    const auto observe = [&](const Step& step) {
        for (const Access& access : step.accesses) {
            if (step.kind == StepKind::Store)
                stored[{step.buffer, access.address}] = {access.value, access.tag};
        }
        if (stops.contains(result.steps)) {
            UnitState& state = result.states[result.steps];
            state = {step, {}, running->variables(lane), lineage.cursor().next};
            for (int buffer = 0; buffer < std::ssize(running->buffers()); ++buffer) {
                const Buffer& declared = running->buffers()[size_t(buffer)];
                std::vector<Cell>& cells = state.cells.emplace_back(
                    declared.isTensor() ? std::vector<Cell>() : running->cells(buffer));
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

TEST_CASE("lds matches the reference on the device, and the interpreter agrees with the device",
          "[debugger]")
{
    for (Index seed = 0; seed < 40; ++seed) {
        const Case data = Draw(seed).ldsCase();
        CAPTURE(seed, descriptorOf(data.problem));
        const Run device = runPath(data, {"lds"}, validatedDevices());
        const Run interpreter =
            runPath(data, {.name = "lds", .interpret = true}, validatedDevices());
        REQUIRE(device.onDevice);
        REQUIRE(device.runSeconds > 0);
        REQUIRE_FALSE(interpreter.onDevice);
        REQUIRE(device.isGood());
        REQUIRE(interpreter.isGood());
    }
}

TEST_CASE("with integer data the interpreter and the device agree exactly, fault and all",
          "[debugger]")
{
    for (Index seed = 0; seed < 20; ++seed) {
        const Case data = Draw(seed).ldsCase();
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
    forRandomPrograms(60, [](const Case& data, const Program& program, Draw& draw) {
        const Index outputs = elementCount(data.problem.outputShape());
        for (const Index output : {Index{0}, draw.between(0, outputs - 1), outputs - 1}) {
            const UnitTrace trace(program, 0, program.writerOf(output));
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
                if (term.input != Padding)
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
    forRandomPrograms(8, [](const Case& data, const Program& program, Draw&) {
        std::vector<Index> traced(size_t(elementCount(data.problem.outputShape())), -1);
        std::vector<Index> named;
        size_t writes = 0;
        for (Index unit = 0; unit < program.info().stages[0]; ++unit) {
            const UnitTrace trace(program, 0, unit);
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
        const Index unit = draw.between(0, program.info().stages[0] - 1);
        const int lane = int(draw.between(0, program.info().lanes - 1));
        UnitTrace trace(program, 0, unit);
        const Index last = std::ssize(trace.outline().steps) - 1;
        std::vector<Index> stops{last, 0, std::min<Index>(1023, last), std::min<Index>(1024, last)};
        for (int i = 0; i < 8; ++i)
            stops.push_back(draw.between(0, last));
        Walk walked = walk(program, unit, {stops.begin(), stops.end()}, lane);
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
    forRandomPrograms(25, check);

    // A unit so long that its checkpoints are thinned.
    Draw draw(1);
    const Case deep = caseOf("mb1ic300ih3oc2kh3");
    check(deep, *findPath("lds").make(deep, {}), draw);
}

TEST_CASE("lds says why it declines, and names a device's limit", "[debugger]")
{
    const auto reason = [](const char* descriptor, const Flags& flags = {}) {
        return refusalOf([&] { runPath(caseOf(descriptor, flags), {"lds"}, validatedDevices()); });
    };
    CHECK_THAT(reason("g2ic2ih4oc2kh1"), mentions("no groups: it requires G == 1, and G = 2"));
    CHECK_THAT(reason("ic2ih8oc2kh3dh1"), mentions("no dilation"));
    CHECK_THAT(reason("ic2id4oc2kd1"), mentions("no depth"));
    CHECK_THAT(reason("ic2ih4oc2kh1", {{"dtype", "f16"}}),
               mentions("as f32, and the case has f16"));
    CHECK_THAT(reason("ic2ih4oc2kh1", {{"op", "local"}}), mentions("this is local"));
    CHECK_THAT(reason("mb70000ic1ih1oc1kh1"), mentions("maxComputeWorkGroupCount of 70,000"));
}

} // namespace convscope

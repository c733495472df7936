#include "io/Trace.h"
#include "debugger/Report.h"
#include "debugger/ResultJson.h"
#include "debugger/Session.h"
#include "io/Zip.h"
#include "support/Cases.h"
#include "support/Catch.h"
#include "support/Folder.h"
#include "support/Gpu.h"

namespace convscope {
namespace {

/// Writes a trace of the opening example, changed by `edit`, and opens it.
template <class Edit>
OpenedTrace openEdited(const char* path, Edit edit)
{
    const Folder folder;
    const std::string file = folder / "a.convtrace";
    saveTrace(file, runPath(loadCase({"example:cat"}), {path}, validatedDevices()),
              {{0, 3, 20}, 100, 0});
    Trace trace = readTrace(file);
    edit(trace);
    writeTrace(file, trace);
    return openTrace(file);
}

} // namespace

TEST_CASE("every path's trace reopens with the same case, verdict, position and steps", "[io]")
{
    const Folder folder;
    const std::string file = folder / "a.convtrace";
    for (const Path& path : builtInPaths()) {
        for (Index seed = 0; seed < (path.isFaulty()         ? 1
                                     : path.isGpu()          ? 2
                                     : path.name == "direct" ? 30
                                                             : 5);
             ++seed) {
            Draw draw(seed);
            auto [data, defines] = path.isFaulty()
                                       ? Trial{caseOf(std::string(path.example), path.exampleFlags,
                                                      Fill::Random, true)}
                                       : draw.trialFor(path.name);
            if (seed % 2 == 1)
                data = withOtherInput(data, {}, {Fill::Random, seed});
            CAPTURE(path.name, seed);
            Session saved(std::make_shared<const Run>(runPath(
                data, {.name = std::string(path.name), .defines = defines}, validatedDevices())));
            saved.selectOutput(draw.between(0, elementCount(data.problem.outputShape()) - 1));
            saved.stepBy(-draw.between(1, 30));
            saveTrace(file, saved.run(), saved.selection());

            Session opened(openTrace(file));
            REQUIRE((opened.run().data.problem == data.problem));
            REQUIRE(valuesOf(opened.run().data.input) == valuesOf(data.input));
            REQUIRE(std::ranges::equal(opened.run().judgement.actual.bytes(),
                                       saved.run().judgement.actual.bytes()));
            REQUIRE((opened.selection() == saved.selection()));
            REQUIRE(runText(opened.run()) == runText(saved.run()));
            REQUIRE(frameJson(opened.frame()).dump() == frameJson(saved.frame()).dump());
        }
    }
}

TEST_CASE("a trace holds seeds in place of generated tensors, and no path of its maker's", "[io]")
{
    const Folder folder;
    const std::string input = folder.save("x.npy", caseOf("ic2ih6oc1kh1").input);
    saveTrace(folder / "a.convtrace",
              runPath(caseOf("ic2ih6oc3kh3", {{"input", input}}), {"lds"}, validatedDevices()), {});
    const ZipReader archive(folder / "a.convtrace");
    CHECK(archive.contains("input.npy"));
    CHECK_FALSE(archive.contains("weights.npy"));
    CHECK_THAT(std::string(archive.read("trace.json").text()), !mentions(folder / ""));
}

TEST_CASE("a trace whose device disagrees with its steps says so", "[io]")
{
    OpenedTrace opened = openEdited("lds", [](Trace& trace) { trace.data.actual->set(100, 42); });
    CHECK(opened.run.judgement.mismatches == 1);
    CHECK(opened.run.inspection.findings.at(0).kind == FindingKind::DeviceDisagrees);
    CHECK_THAT(termsSummary([&] {
                   Session session(std::move(opened));
                   session.selectOutput(100);
                   return session.frame();
               }()),
               mentions("do not explain this output"));
}

TEST_CASE("a trace from another processor or with a damaged shader still gives its verdict", "[io]")
{
    Session foreign(openEdited("direct", [](Trace& trace) { trace.variant["isa"] = "future"; }));
    CHECK(foreign.run().isGood());
    CHECK_THAT(foreign.run().notes.at(0), mentions("another instruction set"));
    CHECK(foreign.selection().element == 100);
    CHECK(foreign.frame().step.kind == StepKind::Store);

    Session damaged(
        openEdited("lds", [](Trace& trace) { trace.shader->passes[0].spirv.resize(99); }));
    CHECK(damaged.run().isGood());
    CHECK_THAT(damaged.run().notes.at(0), mentions("cannot be stepped"));
    CHECK_FALSE(damaged.frame().unit);

    const Session beyond(openEdited("lds", [](Trace& trace) {
        trace.selection = {{7, 9999, -5}, 0, 9999};
    }));
    CHECK(beyond.selection().position == Position{0, 97, 0});
}

TEST_CASE("a truncated, damaged or newer trace is refused", "[io]")
{
    const Folder folder;
    const std::string file = folder / "a.convtrace";
    saveTrace(file, runPath(caseOf("ic2ih20oc8kh3"), {"direct"}, validatedDevices()), {});
    std::string bytes = contentsOf(file);
    CHECK_THAT(refusalOf([&] { openTrace(folder.write("b.convtrace", bytes.substr(0, 5000))); }),
               mentions("truncated"));
    bytes[5000] ^= 1;
    CHECK_THAT(refusalOf([&] { openTrace(folder.write("b.convtrace", bytes)); }),
               mentions("actual.npy is damaged"));

    writeZip(file, {{"trace.json", {R"({"version": 2})"}}});
    CHECK_THAT(refusalOf([&] { openTrace(file); }), mentions("version 2"));
    const std::string outside = folder.save("x.npy", caseOf("ic1ih1oc1kh1").input);
    writeZip(file, {{"trace.json", {R"({"version": 1, "case": {"input": ")", outside, "\"}}"}}});
    CHECK_THAT(refusalOf([&] { openTrace(file); }), mentions("the archive has no"));
}

} // namespace convscope

#include "io/Trace.h"
#include "debugger/Report.h"
#include "debugger/ResultJson.h"
#include "debugger/Session.h"
#include "debugger/traces/Packing.h"
#include "io/CaseDraft.h"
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
    writeFile(file, {packTrace(trace).text()});
    return openTrace(file);
}

/// What the memory view shows.
std::vector<std::string> cellsOf(const Frame& frame)
{
    std::vector<std::string> cells;
    for (const std::vector<MemoryCell>& memory : frame.memories) {
        for (const MemoryCell& cell : memory)
            cells.push_back(valueText(cell.value) + frame.wording->contents(cell.origin));
    }
    return cells;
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
            const Notebook notebook{"Seen on\ntwo lines", {{saved.selection(), "<b>here</b>"}}};
            saveTrace(file, saved.run(), saved.selection(), notebook);

            Session opened(openTrace(file));
            REQUIRE((opened.run().data.problem == data.problem));
            REQUIRE(valuesOf(opened.run().data.input) == valuesOf(data.input));
            REQUIRE(std::ranges::equal(opened.run().judgement.actual.bytes(),
                                       saved.run().judgement.actual.bytes()));
            REQUIRE((opened.selection() == saved.selection()));
            REQUIRE((opened.run().saved->notebook == notebook));
            REQUIRE((environmentOf(opened.run()) == environmentOf(saved.run())));
            REQUIRE(layoutFields(opened.run().data) == layoutFields(data));
            REQUIRE(runText(opened.run()) == runText(saved.run()));
            REQUIRE(frameJson(opened.frame()).dump() == frameJson(saved.frame()).dump());
            if (path.isGpu())
                continue;

            // As if from a processor that this one is not.
            Trace trace = readTrace(file);
            trace.variant["isa"] = "future";
            writeFile(file, {packTrace(trace).text()});
            Session replayed(openTrace(file));
            REQUIRE(replayed.run().saved->showsRecording);
            REQUIRE_THAT(runText(replayed.run()), mentions(runText(saved.run())));
            for (const Index steps : {0, -1}) {
                saved.goTo(
                    {0, saved.selection().position.unit, saved.selection().position.step + steps});
                replayed.goTo(saved.selection().position);
                const Frame theirs = saved.frame();
                const Frame ours = replayed.frame();
                REQUIRE(frameJson(ours).dump() == frameJson(theirs).dump());
                REQUIRE((ours.step == theirs.step));
                REQUIRE(cellsOf(ours) == cellsOf(theirs));
                REQUIRE(ours.mask->outputs == theirs.mask->outputs);
            }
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
    CHECK_THAT(opened.run.notes.at(0),
               mentions("judges the output otherwise") && mentions("verdict: match"));
    CHECK(opened.run.inspection.findings.at(0).kind == FindingKind::DeviceDisagrees);
    CHECK_THAT(termsSummary([&] {
                   Session session(std::move(opened));
                   session.selectOutput(100);
                   return session.frame();
               }()),
               mentions("do not explain this output"));
}

TEST_CASE("recorded steps show after the kernel has changed, and say where they end", "[io]")
{
    Session session(openEdited("matmul", [](Trace& trace) {
        Recording recording = *trace.recording;
        recording.info.sources[0].text += "// an older version\n";
        trace.recording = std::make_shared<const Recording>(recording);
    }));
    CHECK_THAT(session.run().notes.at(0), mentions("these are its recorded steps"));
    CHECK(session.selection().position == Position{0, 3, 20});
    CHECK(session.run().program->info().sources[0].text.ends_with("an older version\n"));
    CHECK_THAT(session.frame().narration, !mentions("not recorded"));
    CHECK_FALSE(session.frame().step.accesses.empty());

    REQUIRE(session.toUnit(1));
    CHECK_THAT(session.frame().narration, mentions("not recorded"));
    session.selectOutput(37'000);
    CHECK_THAT(termsSummary(session.frame()), mentions("did not record"));

    const Folder folder;
    saveTrace(folder / "again.convtrace", session.run(), {{0, 3, 21}}, Notebook{"mine"});
    Session again(openTrace(folder / "again.convtrace"));
    CHECK(again.run().saved->showsRecording);
    CHECK_THAT(again.frame().narration, !mentions("not recorded"));
}

TEST_CASE("with generated data a trace is at most its output and 2 MB, whatever is bookmarked",
          "[io]")
{
    const Run run = runPath(caseOf("ic128ih28oc32kh3ph1"), {"im2col"}, validatedDevices());
    Notebook notebook;
    for (Index unit = 0; unit < 40; ++unit)
        notebook.bookmarks.push_back({{{0, unit, 3000}}});
    const Bytes bytes = traceBytes(run, {}, notebook);
    CHECK(bytes.size <= run.judgement.actual.bytes().size() + 2'000'000);
    CHECK(ZipReader(bytes).contains("steps/0.bin"));
    CHECK_FALSE(ZipReader(bytes).contains("steps/39.bin"));
    size_t listed = 0;
    for (const TracePart& part : partsOfTrace(bytes))
        listed += part.bytes;
    CHECK(listed == bytes.size);
}

TEST_CASE("a trace with a damaged shader or a wild position still gives its verdict", "[io]")
{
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

} // namespace convscope

// Traces that are damaged or too large, saves that fail, and what must not leave the machine.
#include "debugger/RowShader.h"
#include "debugger/Session.h"
#include "debugger/traces/Packing.h"
#include "io/Privacy.h"
#include "io/Trace.h"
#include "support/Runs.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace convscope {
namespace {

using Entries = std::map<std::string, std::string>;

Entries entriesOf(const Bytes& trace)
{
    const ZipReader archive(trace);
    Entries entries;
    for (const std::string& name : archive.names())
        entries[name] = archive.read(name).text();
    return entries;
}

std::string writeEntries(const Folder& folder, const Entries& entries)
{
    std::vector<ZipEntry> list;
    for (const auto& [name, contents] : entries)
        list.push_back({name, {contents}, true});
    writeZip(folder / "edited.convtrace", list);
    return folder / "edited.convtrace";
}

Bytes smallTrace()
{
    return traceBytes(runOn(caseOf("ic2ih20oc8kh3"), "direct"), {}, {});
}

/// Why a small trace does not open once its manifest, on one line, has `to` in place of `from`.
std::string refusalOfManifest(std::string_view from, std::string_view to)
{
    const Folder folder;
    Entries entries = entriesOf(smallTrace());
    entries["trace.json"] = edited(Json::parse(entries["trace.json"]).dump(), from, to);
    return refusalOf([&] { openTrace(writeEntries(folder, entries)); });
}

/// Writes in a process whose files cannot grow past 1,000 bytes, and returns how that ended.
int writeWithLittleRoom(const std::string& file, sighandler_t whenFull)
{
    const std::string contents(100'000, 'x');
    const pid_t child = fork();
    if (child == 0) {
        const rlimit little{1000, 1000};
        const rlimit none{0, 0};
        setrlimit(RLIMIT_FSIZE, &little);
        setrlimit(RLIMIT_CORE, &none);
        std::ignore = std::signal(SIGXFSZ, whenFull);
        _exit(refusalOf([&] { writeFile(file, {contents}); }).starts_with("cannot write") ? 2 : 0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return status;
}

} // namespace

TEST_CASE("a truncated, damaged or newer trace is refused", "[io]")
{
    const Folder folder;
    const auto refusalOfBytes = [&](std::string_view bytes) {
        return refusalOf([&] { openTrace(folder.write("b.convtrace", bytes)); });
    };
    std::string bytes(smallTrace().text());
    CHECK_THAT(refusalOfBytes(bytes.substr(0, 5000)), mentions("truncated"));
    CHECK_THAT(refusalOfBytes(""), mentions("truncated"));
    bytes[5000] ^= 1;
    CHECK_THAT(refusalOfBytes(bytes), mentions("actual.npy is damaged"));
    CHECK_THAT(refusalOfBytes(zipped({{"x.npy", {"x"}}}).text()), mentions("not a trace"));
    CHECK_THAT(refusalOfManifest(R"("version":1)", R"("version":2)"),
               mentions("version 2") && mentions("newer convscope"));
    CHECK_THAT(refusalOfManifest("actual.npy", folder.save("x.npy", caseOf("ic1ih1oc1kh1").input)),
               mentions("reads no other file"));
}

TEST_CASE("a trace that asks for too much is refused before any of it is made", "[io]")
{
    CHECK_THAT(refusalOfManifest(",20,20]", ",20000,20000]"), mentions("too large: its seeds"));
    CHECK_THAT(refusalOfManifest(R"("actual.npy")", R"("actual.npy","strides":[0,0,0,0])"),
               mentions("strides"));
    const Folder folder;
    Entries entries = entriesOf(smallTrace());
    entries["actual.npy"] = std::string(110 << 20, 0);
    CHECK_THAT(refusalOf([&] { openTrace(writeEntries(folder, entries)); }),
               mentions("would unpack to 116 MB"));
}

TEST_CASE("recorded steps with any byte changed are refused, or can be stepped", "[io]")
{
    const Folder folder;
    Entries whole = entriesOf(traceBytes(runOn(caseOf("ic2ih3oc2kh2ph1"), "im2col"), {}, {}));
    whole.at("source/Im2col.inc") += "// older\n";
    Draw draw(1);
    std::set<bool> outcomes;
    for (int trial = 0; trial < 150; ++trial) {
        Entries entries = whole;
        std::string& steps = entries.at("steps/0.bin");
        steps[size_t(draw.between(0, std::ssize(steps) - 1))] = char(draw.between(0, 255));
        Session session(openTrace(writeEntries(folder, entries)));
        outcomes.insert(session.run().program != nullptr);
        for (int move = 0; move < 4; ++move) {
            session.stepBy(draw.between(1, 40));
            CHECK(session.frame().run->isGood());
        }
    }
    CHECK(outcomes.size() == 2);
}

TEST_CASE("a full disk or a kill leaves the old file whole, and nothing beside it", "[io]")
{
    const Folder folder;
    const std::string file = folder.write("a.convtrace", "old");
    const int full = writeWithLittleRoom(file, SIG_IGN);
    CHECK((WIFEXITED(full) && WEXITSTATUS(full) == 2));
    CHECK(contentsOf(file) == "old");
    CHECK(std::distance(std::filesystem::directory_iterator(folder / ""), {}) == 1);
    CHECK(WIFSIGNALED(writeWithLittleRoom(file, SIG_DFL)));
    CHECK(contentsOf(file) == "old");
}

TEST_CASE("replacing a file keeps a link to it, and who may read it", "[io]")
{
    namespace fs = std::filesystem;
    const Folder folder;
    const std::string file = folder.write("a", "old");
    fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink(file, folder / "link");
    folder.write("link", "new");
    CHECK(contentsOf(file) == "new");
    CHECK(fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
}

TEST_CASE("paths lose their folders for a mark, and all other words stay", "[io]")
{
    const auto [text, safe] = GENERATE(Catch::Generators::table<std::string, std::string>({
        {"/home/ann/work/conv.comp:41: error", ".../conv.comp:41: error"},
        {"in '/home/ann/My Work/a b.npy' and (~/x/y.h)", "in '.../a b.npy' and (.../y.h)"},
        {R"(at "C:\Users\Ann Lee\src\k.hlsl" now)", R"(at ".../k.hlsl" now)"},
        {"see /home/ann.lee, /root or /srv/ann.", "see .../, .../ or .../."},
        {"-I/opt/ann/include --w=../../ann/w.npy", "-I.../ --w=.../w.npy"},
        {"Shader in /opt/shaders fails on 3/4 of GPUs", "Shader in .../ fails on 3/4 of GPUs"},
        {"Dump at /data/x.npy and/or 1/2 https://example.com/a/b/c",
         "Dump at .../x.npy and/or 1/2 https://example.com/a/b/c"},
        {"gallery/row-tile, 3 GB/s, ~3/4, a / b, ./run.sh",
         "gallery/row-tile, 3 GB/s, ~3/4, a / b, ./run.sh"},
    }));
    CHECK(withoutPaths(text) == safe);
    CHECK(withoutPaths(safe) == safe);
}

TEST_CASE("a path has spaces where the disk has them, and keeps no folder's name", "[io]")
{
    const Folder folder;
    const std::string home = folder / "ann lee (v1.old)";
    std::filesystem::create_directory(home);
    writeFile(home + "/run", {"x"});
    CHECK(withoutPaths(fmt::format("In {0}. Run {0}/run on 3/4 of {0}/x.npy", home))
          == "In .../. Run .../run on 3/4 of .../x.npy");
    CHECK(valueWithoutPaths(home) == ".../");
    CHECK(commandWithoutPaths(fmt::format("'{0}/run' --home '{0}'", home))
          == ".../run --home .../");
}

TEST_CASE("source loses its paths, and keeps its divisions", "[io]")
{
    CHECK(sourceWithoutPaths(
              "#include </home/ann/a.h>\nx = a /b/c + ~d/e; // in /home/ann for 3/4\n#line 1 "
              "\"/home/ann/c.h\"\n#if 0\n/ann/old\n#endif\n#error /home/ann/d.h")
          == "#include <.../a.h>\nx = a /b/c + ~d/e; // in .../ for 3/4\n#line 1 \".../c.h\"\n#if "
             "0\n.../\n#endif\n#error .../d.h");
}

TEST_CASE("a command loses its folders, variables, users and hosts, each for a mark", "[io]")
{
    const auto [command, safe] = GENERATE(Catch::Generators::table<std::string, std::string>({
        {"/opt/ann/py.sh ann/conv.py --w=/home/ann/w.npy {case}",
         ".../py.sh .../conv.py --w=.../w.npy '{case}'"},
        {"./run.sh --scale 1/255 TILE=4 KEY=abc", "./run.sh --scale 1/255 TILE=4 KEY=..."},
        {"env PIN=12 http_proxy=x T={T} ./run tile=8", "env ...=... ...=... 'T={T}' ./run tile=8"},
        {"run --env=TOKEN=abc N=4 -e pin=1 -ePIN=1", "run --env=...=... N=4 -e ...=... -e...=..."},
        {"ssh -p 22 farm7 ./run", "ssh -p HOST HOST ./run"},
        {"run ann@farm7 https://farm7.example/a", "run HOST HOST"},
        {"sh -c 'true;TOKEN=abc ./run /home/ann/x.npy | tee log'",
         "sh -c 'true;...=... ./run .../x.npy | tee log'"},
        {R"(bash -lc 'T="x abc" U=$(echo abc) ./run "a b"')",
         R"(bash -lc '...=... ...=... ./run "a b"')"},
        {"sh -c 'export token=abc; ./run {case}'", "sh -c 'export ...=...; ./run {case}'"},
    }));
    CHECK(commandWithoutPaths(command) == safe);
}

TEST_CASE("a trace's notes and names lose only their absolute paths", "[io]")
{
    const Folder folder;
    Case data = caseOf("ic2ih4oc1kh3");
    data.filterNames = {"/home/ann/f.npy"};
    saveTrace(folder / "a.convtrace", runOn(data, "direct"), {},
              Notebook{"See /home/ann/x.npy for 3/4\n\tof ../b/y.npy", {{{}, "in /home/ann too"}}});
    const Run opened = openTrace(folder / "a.convtrace").run;
    CHECK(opened.saved->notebook
          == Notebook{"See .../x.npy for 3/4\n\tof ../b/y.npy", {{{}, "in .../ too"}}});
    CHECK(opened.data.filterNames.at(0) == ".../f.npy");
}

TEST_CASE("includes with one file name each keep their source and findings in a trace", "[io]")
{
    const Folder folder;
    const std::string place = GENERATE(true, false) ? folder / "" : "";
    for (const char* const name : {"a", "b"})
        std::filesystem::create_directory(folder / name);
    folder.write("a/util.glsl", "float start() { float zero = 0.0; return zero; }\n");
    folder.write("b/util.glsl",
                 "\nshared float last;\nfloat racy(float v) { last = v; return last; }\n");
    folder.write(
        "row.comp",
        edited(edited(RowSource, "sum = 0,", "sum = racy(start() + gl_LocalInvocationID.x),"),
               "shared float",
               fmt::format("#extension GL_GOOGLE_include_directive : enable\n#include "
                           "\"{0}a/util.glsl\"\n#include \"{0}b/util.glsl\"\nshared float",
                           place)));
    const Run run = runPath(caseOf(RowProblem),
                            {.shader = folder.write("row.json", RowLaunch), .interpret = true},
                            validatedDevices());
    saveTrace(folder / "a.convtrace", run, {});
    const Run opened = openTrace(folder / "a.convtrace").run;
    const auto cited = [](const Run& each) {
        std::multiset<std::string> lines;
        for (const Finding& finding : each.inspection.findings)
            lines.emplace(sourceOf(each, finding.line));
        return lines;
    };
    CHECK(cited(run).contains("float racy(float v) { last = v; return last; }"));
    CHECK(cited(opened) == cited(run));
    CHECK(opened.saved->trace->shaderSources.size() == 3);
}

TEST_CASE("a shader's trace holds none of the paths that built it, and steps without its files",
          "[io]")
{
    const Folder kept;
    std::string place;
    std::vector<Step> steps;
    {
        const Folder folder;
        place = folder / "";
        folder.write("sum.glsl", "float start() { return 0.0; }\n");
        folder.write("row.comp",
                     edited(edited(RowSource, "sum = 0,", "sum = start(),"), "shared float",
                            fmt::format("#extension GL_GOOGLE_include_directive : enable\n#include "
                                        "\"{0}sum.glsl\"\n// after {0}old.comp\nshared float",
                                        place)));
        const std::string launch = folder.write(
            "row.json",
            edited(RowLaunch, R"("row.comp")",
                   fmt::format(R"("{0}row.comp", /* {0} */ "include_dirs": ["{0}"])", place)));
        const Run run = runPath(caseOf(RowProblem), {.shader = launch, .defines = {{"SHORT", "1"}}},
                                validatedDevices());
        steps = stepsOf(*run.program);
        saveTrace(kept / "a.convtrace", run, {});
    }
    for (const auto& [name, contents] : entriesOf(readFile(kept / "a.convtrace"))) {
        CAPTURE(name);
        CHECK(contents.find(place.substr(place.size() - 8, 7)) == std::string::npos);
    }
    const Run opened = openTrace(kept / "a.convtrace").run;
    CHECK(opened.verdict() == Verdict::Mismatch);
    CHECK(
        std::ranges::equal(stepsOf(*opened.program), steps, {}, &Step::accesses, &Step::accesses));
    CHECK_THAT(sourceOf(opened, stepsOf(*opened.program).back().line), mentions("= sum;"));
}

} // namespace convscope

#include "app/Printed.h"
#include "debugger/RowShader.h"
#include "io/Trace.h"
#include "support/Catch.h"

namespace convscope {
namespace {

constexpr auto TwoRowTiles = "mb1ic3ih10oc4kh3ph1";

/// Checks with these arguments, and returns the trace of it.
std::string traceOfCheck(const Folder& folder, const std::string& name,
                         std::vector<std::string> arguments)
{
    std::string file = folder / (name + ".convtrace");
    arguments.insert(arguments.begin(), {"check", "--trace", file});
    const Printed printed = convscope(arguments);
    REQUIRE(printed.err.empty());
    return file;
}

} // namespace

TEST_CASE("check shows a trace's machine and notes as text, and saves notes back into it", "[app]")
{
    const Folder folder;
    const std::string file =
        traceOfCheck(folder, "a", {TwoRowTiles, "--path", "lds", "--note", "red \x1b[31m\nMatch"});
    const Printed shown = convscope({"check", file, "--trace", file, "--note", "a reply"});
    CHECK_THAT(shown.out, mentions("Driver") && mentions("  | red \\x1b[31m\n  | Match\n"));
    CHECK(convscope({"step", file, "--trace", file}).status == 0);
    const Json saved = convscope({"check", file, "--json"}).json()["trace"];
    CHECK(saved["notes"].text().ends_with("Match\na reply"));
    CHECK(saved["environment"]["device"].text() == validatedDevices().list()[0].name);
    CHECK(saved["judged_alike"].boolean());
    CHECK_THAT(convscope({"check", file, "--path", "direct", "--trace", file}).err,
               mentions("not overwritten"));
}

TEST_CASE("--again runs a trace's own shader here, and sets the two machines side by side", "[app]")
{
    const Folder kept;
    const std::string file = [&] {
        const Folder gone;
        return traceOfCheck(kept, "a",
                            {RowProblem, "--shader", writeRowShader(gone), "-D", "SHORT=1",
                             "--device", "interpreter"});
    }();
    const Printed again = convscope({"check", file, "--again", "--json"});
    CHECK(again.status == KernelWrong);
    CHECK(again.json()["ran_on"].text() == validatedDevices().list()[0].name);
    CHECK(again.json()["diff"]["agree"].boolean());

    // As if the reporter's driver had spoilt one output.
    Trace trace = readTrace(file);
    trace.data.actual->set(2, 42);
    trace.environment.driver = "Acme 1.0";
    writeFile(file, {packTrace(trace).text()});
    CHECK_THAT(convscope({"check", file, "--again"}).out,
               mentions("Acme 1.0")
                   && mentions("1 by more than rounding. The first, y[0,0,0,2], is 42")
                   && mentions("takes the same steps"));
}

TEST_CASE("a trace keeps a command as text without its paths, and never runs it", "[app]")
{
    const Folder folder;
    const std::string output = folder / "y.npy";
    convscope({"check", TwoRowTiles, "--path", "direct", "--save-output", output});
    const std::string file = traceOfCheck(
        folder, "a", {TwoRowTiles, "--exec", "env SECRET=1 /bin/cp " + output + " {output}"});
    const std::string manifest(ZipReader(file).read("trace.json").text());
    CHECK_THAT(manifest, mentions("env ...=... .../cp .../y.npy") && !mentions("SECRET")
                             && !mentions(folder / ""));
    const Printed again = convscope({"check", file, "--again"});
    CHECK(again.status == BadInput);
    CHECK_THAT(again.err, mentions("never runs"));
    CHECK(convscope({"check", file, "--again", "--path", "im2col", "--json"})
              .json()["diff"]["agree"]
              .boolean());
}

TEST_CASE("diff finds the first step that differs", "[app]")
{
    const Folder folder;
    const auto traceOfPath = [&](const std::string& problem, const std::string& path) {
        return traceOfCheck(folder, fileNameOf(path) + problem,
                            {problem, "--path", path, "--device", "interpreter"});
    };
    const std::string good = traceOfPath(TwoRowTiles, "lds");
    const std::string bad = traceOfPath(TwoRowTiles, "gallery/row-tile");
    const Printed same = convscope({"diff", good, good});
    CHECK(same.status == AllWell);
    CHECK_THAT(same.out,
               mentions("The outputs are the same") && mentions("All their steps are the same"));

    const Printed differs = convscope({"diff", good, bad, "--json"});
    CHECK(differs.status == KernelWrong);
    CHECK(differs.json()["first_output"].integers() == Shape{0, 0, 1, 0});
    const Json first = differs.json()["first_step"];
    CHECK(first["a"]["text"].text() != first["b"]["text"].text());
    const auto stepText = [&](const std::string& file, Index step) {
        return convscope(
                   {"step", file, "--at", "0,0,1,0", "--step", std::to_string(step), "--json"})
            .json()["position"]["text"]
            .text();
    };
    const Index step = first["a"]["step"].integer();
    CHECK(stepText(good, step) != stepText(bad, step));
    CHECK(stepText(good, step - 1) == stepText(bad, step - 1));

    CHECK_THAT(convscope({"diff", bad, traceOfPath(TwoRowTiles, "direct")}).out,
               mentions("its terms are compared") && mentions("For w[0,0,0,1]: padding.")
                   && mentions("For w[0,0,0,1]: x[0,0,0,0]."));
    CHECK_THAT(convscope({"diff", good, traceOfPath("mb1ic1ih4oc1kh1", "direct")}).err,
               mentions("different problems"));
}

TEST_CASE("a shrunk failure's trace is under 200 kB", "[app]")
{
    const Folder folder;
    const std::string file = folder / "small.convtrace";
    const auto arguments = GENERATE(
        std::vector<std::string>{"mb1ic8ih40oc16kh3ph1", "--path", "gallery/row-tile"},
        std::vector<std::string>{"g4mb2ic4ih12oc4kh3ph5", "--path", "gallery/first-tile-pad"});
    std::vector<std::string> words{"shrink", "--trace", file};
    words.insert(words.end(), arguments.begin(), arguments.end());
    CHECK(convscope(words).status == KernelWrong);
    CHECK(std::filesystem::file_size(file) < 200'000);
    CHECK(convscope({"check", file}).status == KernelWrong);
}

} // namespace convscope

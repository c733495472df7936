#include "app/Printed.h"
#include "debugger/Layers.h"
#include "process/ChildProcess.h"
#include "process/Words.h"
#include "support/Catch.h"
#include "support/Folder.h"

namespace convscope {
namespace {

bool runsToSuccess(const std::vector<std::string>& words)
{
    const std::optional<ChildProcess::Ending> ending = ChildProcess(words, {{2, 2}}).wait(120);
    return ending && ending->isSuccess();
}

/// The folder of layers that tests/app/capture/layers.c writes.
std::string capturedIn(const Folder& folder, const std::string& compiler)
{
    std::vector<std::string> words = splitWords(
        compiler + " -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Werror");
    const std::string root = PROJECT_ROOT;
    words.insert(words.end(), {"-I", root + "/capture", root + "/tests/app/capture/layers.c", "-o",
                               folder / "layers"});
    REQUIRE(runsToSuccess(words));
    REQUIRE(runsToSuccess({folder / "layers", folder / "my net"}));
    return folder / "my net";
}

} // namespace

TEST_CASE("the header captures from C and from C++, and check names the bad layer", "[app]")
{
    const Folder folder;
    const std::string layers =
        capturedIn(folder, GENERATE("gcc -std=c99 -O2", "g++ -x c++ -std=c++11"));
    const Printed printed = convscope({"check", layers, "--json"});
    CHECK(printed.status == 1);
    std::vector<std::string> verdicts;
    for (const Json& layer : printed.json()["layers"].items())
        verdicts.push_back(layer["name"].text() + ' ' + layer["result"]["verdict"].text());
    CHECK(verdicts
          == std::vector<std::string>{"000-stem_conv_1 match", "001-.._q match", "002-up mismatch",
                                      "003-conv match"});
    CHECK(printed.json()["first_bad"].text() == "002-up");
    CHECK(openCase({layers + "/000-stem_conv_1"}).filterNames.at(0) == "a \"b\" \\ \n é");
    CHECK(openCase({.source = layers, .node = "001-.._q"}).problem.requantization->outputScale
          == double(0.1F));

    std::vector<std::string> command =
        splitWords(printed.json()["layers"].items().at(2)["command"].text());
    CHECK_THAT(convscope({"check", layers}).out,
               mentions("1 of 4 layers does not match. The first is 002-up.")
                   && mentions(shellText(command)));
    command[0] = "check";
    CHECK_THAT(convscope(command).out, mentions("Mismatch: 4 of 5"));
}

TEST_CASE("layers are checked in order, and one that is unreadable hides no other", "[app]")
{
    const Folder folder;
    const auto add = [&](const std::string& name, std::string_view actual) {
        std::filesystem::create_directory(folder / name);
        folder.write(
            name + "/case.json",
            fmt::format(R"({{"input": [[[1, 2]]], "weights": [[[3]]], "actual": {}}})", actual));
    };
    CHECK_THAT(convscope({"check", folder / ""}).err, mentions("no captured layers"));
    add("1000-last", "[[[3, 6]]]");
    add("099-first", "[[[3, 6]]]");
    add("100-broken", R"("gone.npy")");
    std::filesystem::create_directory(folder / "101-cut-short");
    const Printed unread = convscope({"check", folder / ""});
    CHECK(unread.status == 2);
    CHECK_THAT(unread.out, mentions("not checked: actual: gone.npy") && mentions("did not finish")
                               && mentions("2 of 4 layers matched. 2 could not be checked."));
    CHECK(convscope({"check", folder / "", "--only", "LAST"}).status == 0);
    CHECK_THAT(convscope({"check", folder / "", "--only", "nil"}).err, mentions("none of its 4"));
    CHECK_THAT(convscope({"step", folder / ""}).err, mentions("choose one with --node"));

    add("1001-wrong", "[[[3, 7]]]");
    add("999-wrong", "[[[3, 7]]]");
    const Printed wrong = convscope({"check", folder / ""});
    CHECK(wrong.status == 1);
    CHECK_THAT(wrong.out, mentions("The first is 999-wrong."));

    int taken = 0;
    const LayersCheck cancelled =
        checkLayers({folder / ""}, "", {.progress = [&](auto, double) { return taken == 0; }},
                    validatedDevices(), [&](const LayerCheck&) { ++taken; });
    CHECK(cancelled.layers.size() == 1);
    CHECK_THAT(cancelled.headline(), mentions("cancelled"));
}

} // namespace convscope

#include "app/Printed.h"
#include "debugger/Shrink.h"
#include "debugger/Sweep.h"
#include "debugger/reruns/Resizing.h"
#include "debugger/reruns/Rules.h"
#include "io/Descriptor.h"
#include "process/Words.h"
#include "support/Cases.h"
#include "support/Catch.h"
#include "support/Folder.h"

namespace convscope {
namespace {

Printed runPrinted(const Json& command)
{
    std::vector<std::string> words = splitWords(command.text() + " --json");
    REQUIRE(words.at(0) == "convscope");
    return convscope({words.begin() + 1, words.end()});
}

std::string sweptDescriptor(const std::string& descriptor, const std::vector<std::string>& varied)
{
    std::vector<SweepAxis> axes;
    std::ranges::transform(varied, std::back_inserter(axes), parseSweepAxis);
    return descriptorOf(sweptCase(caseOf(descriptor), {}, axes, 0).data.problem);
}

/// Over `channels` values of C and `side` values each of H and W, all from 1.
Rules rulesFor(Index channels, Index side,
               const std::function<bool(Index c, Index h, Index w)>& fails)
{
    std::vector<Observation> observations;
    for (Index i = 0; i < channels * side * side; ++i) {
        const Shape at = coordinatesOf(i, {channels, side, side});
        Problem problem{.channels = at[0] + 1};
        problem.axes[1].input = at[1] + 1;
        problem.axes[2].input = at[2] + 1;
        observations.push_back({problem, {}, fails(at[0] + 1, at[1] + 1, at[2] + 1)});
    }
    return findRules(observations);
}

/// 1-D, and right only for a leading pad of 1, which its launch file does not say. It has no check
/// on its store, so it also needs a multiple of 4 outputs.
std::string writeNarrowShader(const Folder& folder, const std::string& requirements)
{
    folder.write("it's.comp", R"(#version 450
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) readonly buffer F { float f[]; };
layout(binding = 2) writeonly buffer Y { float y[]; };
layout(push_constant) uniform P { int width; int taps; };
void main() {
    int i = int(gl_GlobalInvocationID.x);
    float sum = 0;
    for (int t = 0; t < taps; ++t)
        if (i + t >= 1 && i + t <= width) sum += x[i + t - 1] * f[t];
    y[i] = sum;
})");
    return folder.write("it's.json", R"json({"source": "it's.comp",
        "buffers": {"X": "input", "F": "weights", "Y": "output"}, "values": {"width": "W", "taps": "KW"},
        "dispatch": ["ceil(OW / 4)", 1, 1], "requires": [)json"
                                         + requirements + "]}");
}

} // namespace

TEST_CASE("a sweep's keys are a descriptor's", "[app]")
{
    CHECK(parseSweepAxis("oc=1,8..24:8,08").values
          == std::vector<std::string>{"1", "8", "16", "24"});
    const std::string square = "mb1ic2ih8oc2kh3ph1";
    CHECK(sweptDescriptor(square, {"ih=5"}) == "mb1ic2ih5oc2kh3ph1");
    CHECK(sweptDescriptor(square, {"ih=5", "iw=6"}) == "mb1ic2ih5iw6oc2kh3kw3ph1pw1");
    CHECK(sweptDescriptor(square, {"kh=5", "dh=1"}) == "mb1ic2ih8oc2kh5ph1dh1");
    CHECK(sweptDescriptor(square, {"oh=4", "sh=2"}) == "mb1ic2ih7oc2kh3sh2ph1");
    CHECK(sweptDescriptor(square, {"g,ic,oc=3"}) == "g3mb1ic3ih8oc3kh3ph1");
    CHECK(sweptDescriptor("mb1ic2ih8iw9oc2kh1kw1", {"ih=5"}) == "mb1ic2ih5iw9oc2kh1kw1");

    const std::vector<std::pair<std::string, std::string>> refused{{"ic", "a key and its values"},
                                                                   {"ic=4..1", "has no values"},
                                                                   {"ic=x", "not a whole number"},
                                                                   {"ic=1..99999", "over 10,000"},
                                                                   {"id=1", "no such axis"},
                                                                   {"ic,ic=1", "varied twice"},
                                                                   {"ik=1", "ik"},
                                                                   {"g=3", "must divide"}};
    for (const auto& [varied, message] : refused) {
        const Printed printed = convscope({"sweep", square, "--path", "direct", "--vary", varied});
        CHECK(printed.status == 2);
        CHECK_THAT(printed.err, mentions(message));
    }
}

TEST_CASE("a resized case crops real tensors within their groups", "[app]")
{
    const Case base = caseWith("g2mb1ic4iw2oc2kw1", {1, 2, 3, 4, 5, 6, 7, 8}, {1, 2, 3, 4});
    Problem smaller = base.problem;
    smaller.channels = 2;
    smaller.axes[2].input = 3;
    CHECK(valuesOf(resized(base, smaller).input) == Values{1, 2, 1, 5, 6, 5});
    CHECK(valuesOf(resized(base, smaller, farStart({}, base.problem, smaller)).weights)
          == Values{2, 4});
}

TEST_CASE("a rule is given where one fits, and seldom for noise", "[app]")
{
    const auto first = [](const Rules& rules) { return rules.fitting.at(0); };
    CHECK(first(rulesFor(40, 1, [](Index c, Index, Index) { return c % 12 != 0; }))
          == "C is not a multiple of 12");
    CHECK(first(rulesFor(2, 8, [](Index, Index h, Index w) { return h * w > 16; }))
          == "OH*OW is 18 or more");
    CHECK(first(rulesFor(1, 6, [](Index, Index h, Index w) { return h > w; }))
          == "OH is more than OW");
    CHECK(first(rulesFor(6, 8, [](Index c, Index, Index w) { return c > 4 && w % 4 != 0; }))
          == "OW is not a multiple of 4 and C is 5 or more");
    CHECK(rulesFor(3, 1, [](Index c, Index, Index) { return c != 2; }).isThin);
    CHECK(rulesFor(4, 1, [](Index c, Index, Index) { return c > 2; }).isThin);

    std::mt19937 engine(1);
    for (const auto& [channels, side] : {std::pair(8, 1), {16, 1}, {2, 2}, {2, 3}}) {
        int ruled = 0;
        for (int i = 0; i < 100; ++i)
            ruled += !rulesFor(channels, side, [&](Index, Index, Index) {
                          return engine() % 2 == 0;
                      }).fitting.empty();
        CHECK(ruled <= 10);
    }
}

TEST_CASE("sweep maps a path, and tells failures from what did not run", "[app]")
{
    const Printed map = convscope({"sweep", "mb1ic1ih2oc1kh1", "--path", "gallery/row-tile",
                                   "--vary", "iw=16,31,32,33,48,64,96", "--vary", "dh=0,1"});
    CHECK(map.status == 1);
    CHECK_THAT(map.out, mentions("  iw    16 31 32 33 48 64 96\n"
                                 "  dh=0   X  X  .  X  X  .  .\n"
                                 "  dh=1   -  -  -  -  -  -  -\n")
                            && mentions("it has no dilation")
                            && mentions("It fails when OW is not a multiple of 32.\n"));

    const Json errors = convscope({"sweep", "mb1ic1ih1oc1kh1", "--path", "gallery/unchecked-bias",
                                   "--vary", "oc=32,33", "--vary", "WRITE_OUT=swizzled", "--json"})
                            .json();
    CHECK(errors["points"].items().at(0)["result"].text() == "pass");
    CHECK(errors["points"].items().at(1)["result"].text() == "error");
    CHECK(errors["rules"].items().empty());
    CHECK_THAT(errors["command"].text(), mentions("-D WRITE_OUT=swizzled"));
    CHECK(runPrinted(errors["command"]).status == 1);
    CHECK(convscope({"sweep", "example:cat", "--path", "im2col", "--vary", "ih=3..5", "--vary",
                     "oc=1,20"})
              .status
          == 0);
}

TEST_CASE("a cancelled sweep or shrink keeps what it had", "[app]")
{
    const Case data = caseOf("mb1ic4ih6oc4kh1");
    PathRequest request{.name = "gallery/mk4-as-dot"};
    request.progress = [](std::string_view activity, double) { return activity != "ic=3"; };
    const Sweep sweep = runSweep(data, request, {parseSweepAxis("ic=1..4")}, validatedDevices());
    CHECK(sweep.cancelled);
    CHECK(sweep.points[1].standing == Standing::WrongNumbers);
    CHECK(sweep.points[3].standing == Standing::NotRun);

    request.progress = [](std::string_view activity, double) {
        return !activity.starts_with("trying");
    };
    const Shrunk shrunk = shrink(data, request, validatedDevices());
    CHECK(shrunk.cancelled);
    CHECK(shrunk.smallest.problem == data.problem);
}

TEST_CASE("shrink takes row-tile from a layer to two outputs", "[app]")
{
    const Folder folder;
    const std::string trace = folder / "small.convtrace";
    const Printed printed = convscope({"shrink", "mb1ic24ih56oc40kh3ph1", "--path",
                                       "gallery/row-tile", "--json", "--trace", trace});
    const Json shrunk = printed.json();
    CHECK(printed.status == 1);
    CHECK(shrunk["elements"].integer() == 2);
    CHECK(shrunk["passing"]["difference"].text() == "ih is 1, not 2");
    CHECK(runPrinted(shrunk["passing"]["command"]).status == 0);
    for (const Printed& again :
         {runPrinted(shrunk["command"]), convscope({"check", trace, "--json"})}) {
        CHECK(again.json()["elements"].integer() == 2);
        CHECK(again.json()["causes"].items().at(0)["id"].text() == "tile-row-crossing");
    }
}

TEST_CASE("shrink's command has the flags that matter", "[app]")
{
    const Json shrunk =
        convscope({"shrink", "g8mb1ic8ih12oc8kh3ph1", "--path", "gallery/zero-padding", "--dtype",
                   "uint8", "--input-zero-point", "128", "--seed", "7", "--weights-zero-point",
                   "1,2,3,4,5,6,7,8", "--layout", "NHWC", "--json"})
            .json();
    CHECK(shrunk["elements"].integer() <= 4);
    CHECK_THAT(shrunk["command"].text(), mentions("--seed=7") && !mentions("--layout"));
    CHECK(runPrinted(shrunk["command"]).json()["first_wrong"].dump()
          == shrunk["result"]["first_wrong"].dump());
}

TEST_CASE("shrink keeps to what a shader requires, and to what it was written for", "[app]")
{
    const Folder folder;
    const std::string single = R"("N * C * K == 1")";
    const auto shrunkWith = [&](const std::string& requirements) {
        return convscope({"shrink", "mb1ic1iw50oc1kw3pw1", "--shader",
                          writeNarrowShader(folder, requirements), "--device", "interpreter",
                          "--json"})
            .json();
    };
    const Json free = shrunkWith(single);
    CHECK(free["failure"].text() == "out-of-bounds at it's.comp:12");
    CHECK_THAT(free["problem"].text(), mentions("iw1") && mentions("pw1"));
    CHECK(runPrinted(free["command"]).json()["verdict"].text() == "match");
    CHECK(shrunkWith(single + R"(, "W % 5 == 0", "KW == 3", "OW == W")")["problem"].text()
          == "mb1ic1iw5oc1kw3pw1");
}

TEST_CASE("shrink crops tensors that the failure needs", "[app]")
{
    // Only the sum of these two large values overflows 16 bits.
    const Folder folder;
    Values input(4 * 10 * 10, 1);
    input[163] = input[263] = -128;
    const std::vector<std::string> arguments{
        "shrink",
        "mb1ic4ih10oc1kh1",
        "--path",
        "gallery/narrow-accumulator",
        "--json",
        "--input",
        folder.save("x.npy", Tensor::fromValues(DType::I8, {1, 4, 10, 10}, input)),
        "--weights",
        folder.save("w.npy",
                    Tensor::fromValues(DType::I8, {1, 4, 1, 1}, Values{1, -128, -128, 1}))};
    const Json unsaved = convscope(arguments).json();
    CHECK(!unsaved.find("command"));
    CHECK(unsaved["elements"].integer() <= 32);

    std::vector<std::string> saving = arguments;
    saving.insert(saving.end(), {"--save-case", folder / "small case"});
    CHECK(runPrinted(convscope(saving).json()["command"]).json()["mismatches"].integer() == 1);
    CHECK_THAT(convscope(saving).err, mentions("is not overwritten"));
}

TEST_CASE("sweep and shrink need a failure, and a path that can run again", "[app]")
{
    const Folder folder;
    const Printed passing = convscope({"shrink", "mb1ic1ih2oc1kh1", "--path", "direct"});
    CHECK(passing.status == 0);
    CHECK_THAT(passing.out, mentions("nothing to shrink"));
    const std::string dump =
        folder.save("y.npy", Tensor::fromValues(DType::F32, {1, 1, 1, 1}, Values{0}));
    CHECK_THAT(convscope({"shrink", "mb1ic1ih1oc1kh1", "--actual", dump}).err,
               mentions("a saved output cannot be run again"));
    CHECK_THAT(convscope({"sweep", "mb1ic1ih1oc1kh1", "--vary", "ic=1,2"}).err,
               mentions("needs one path"));
}

} // namespace convscope

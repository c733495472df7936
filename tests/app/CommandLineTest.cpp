#include "app/Printed.h"
#include "io/Npy.h"
#include "support/Cases.h"
#include "support/Catch.h"
#include "support/Folder.h"
#include "support/Gpu.h"

#include <sstream>

namespace convscope {

TEST_CASE("check tells lds from its faulty twin", "[app]")
{
    const Printed right = convscope({"check", "mb1ic24ih56oc40kh3ph1", "--path", "lds", "--json"});
    CHECK(right.status == 0);
    CHECK(right.json()["verdict"].text() == "match");
    CHECK(right.json()["elements"].integer() == 125440);
    CHECK(right.json()["seconds"]["run"].number() > 0);

    const Printed wrong =
        convscope({"check", "mb1ic24ih56oc40kh3ph1", "--path", "gallery/row-tile"});
    CHECK(wrong.status == 1);
    // Of every 4 rows of 56, three tiles cross a row's end, by 8, 16 and 24 pixels.
    CHECK_THAT(wrong.out,
               mentions("Mismatch: 26,880 of 125,440 outputs are wrong. The first, y[0,0,1,0],"));
    CHECK(convscope({"check", "mb1ic24ih64oc40kh3ph1", "--path", "gallery/row-tile"}).status == 0);
}

TEST_CASE("check with no path runs all that apply, and never a faulty one", "[app]")
{
    const Json all =
        convscope({"check", "g3ic3ih9oc3kh3", "--activation", "relu6", "--json"}).json();
    std::vector<std::string> ran;
    for (const Json& result : all["results"].items())
        ran.push_back(result["path"].text());
    CHECK(ran == std::vector<std::string>{"direct", "im2col", "depthwise", "matmul"});
    CHECK(all["declined"].items().at(0)["path"].text() == "local");

    const Printed table = convscope({"check", "mb1ic3ih8oc4kh1", "--path", "all"});
    CHECK(table.status == 0);
    CHECK_THAT(table.out, mentions("LDS or scratch  reuse  useful")
                              && mentions("convgemm-im2col  match") && !mentions("gallery"));
}

TEST_CASE("findings are reported with their place, and survive a trace", "[app]")
{
    const Folder folder;
    const std::string trace = folder / "bias.convtrace";
    const Printed printed = convscope({"check", "mb1ic1ih1oc1kh1", "--path",
                                       "gallery/unchecked-bias", "--json", "--trace", trace});
    const Json finding = printed.json()["findings"].items().at(0);
    CHECK(printed.status == 1);
    CHECK(printed.json()["verdict"].text() == "match");
    CHECK(printed.json()["groups_checked"].integer() == 1);
    CHECK(finding["kind"].text() == "out-of-bounds");
    CHECK(finding["severity"].text() == "error");
    CHECK(finding["count"].integer() == 31 * 8);
    CHECK(convscope({"check", trace, "--json"}).json()["findings"].dump()
          == printed.json()["findings"].dump());
    CHECK(convscope({"step", trace, "--json"}).json()["position"]["line"].integer()
          == finding["line"].integer());
}

TEST_CASE("a shader that is held back has a null verdict and status 1", "[app]")
{
    const Folder folder;
    const std::string trace = folder / "held.convtrace";
    const Printed limit = convscope({"check", "mb1ic1ih1oc1kh1", "--path", "convgemm", "-D",
                                     "PADA=1000", "--json", "--trace", trace});
    for (const Printed& printed : {limit, convscope({"check", trace, "--json"})}) {
        CHECK(printed.status == 1);
        CHECK(!printed.json().find("verdict"));
        CHECK_THAT(printed.json()["findings"].items().at(0)["text"].text(),
                   mentions("maxComputeSharedMemorySize of 136,192"));
    }
    const Printed barrier = convscope({"step", "example:cat", "--path", "gallery/early-return"});
    CHECK(barrier.status == 1);
    CHECK_THAT(barrier.out, mentions("Not run") && mentions("barrier();"));
}

TEST_CASE("the checks' settings reach the result", "[app]")
{
    const Folder folder;
    const std::vector<std::string> check{"check", "mb1ic32ih56oc32kh3", "--path", "lds", "--json"};
    const auto with = [&](std::vector<std::string> more) {
        more.insert(more.begin(), check.begin(), check.end());
        return convscope(more).json();
    };
    CHECK(with({})["groups_checked"].integer() < 92);
    CHECK(with({"--groups", "all"})["groups_checked"].integer() == 92);
    CHECK(with({"--banks", "16"})["bank_model"]["sites"].items().at(0)["degree"].integer() == 2);
    CHECK(with({"--repeat", "3", "--save-variation", folder / "v.npy"})["findings"].items().size()
          == 1);
    CHECK(valuesOf(parseNpy(readFile(folder / "v.npy"))) == Values(32 * 54 * 54));
}

TEST_CASE("a saved output is checked as a dump, in the case's layout", "[app]")
{
    const Folder folder;
    const std::string output = folder / "y.npy";
    const auto check = [&](const char* seed, const char* flag) {
        std::vector<std::string> arguments{"check",  "ic3ih6oc5kh3", "--layout", "NHWC",
                                           "--seed", seed,           flag,       output};
        if (flag == std::string("--save-output"))
            arguments.insert(arguments.end(), {"--path", "direct", "-D", "isa=portable"});
        return convscope(arguments).status;
    };
    REQUIRE(check("7", "--save-output") == 0);
    CHECK(parseNpy(readFile(output)).shape() == Shape{2, 4, 4, 5});
    CHECK(check("7", "--actual") == 0);
    CHECK(check("8", "--actual") == 1);

    const std::string before = contentsOf(output);
    const Printed clash = convscope({"check", "ic3ih6oc5kh3", "--layout", "NHWC", "--actual",
                                     output, "--path", "direct", "--save-output", output});
    CHECK_THAT(clash.err, mentions("not overwritten"));
    CHECK(contentsOf(output) == before);
}

TEST_CASE("step lists a wrong output's missing and extra terms, and a trace keeps the place",
          "[app]")
{
    const Folder folder;
    const std::string trace = folder / "bug.convtrace";
    const Printed text =
        convscope({"step", "mb1ic3ih40oc12kh3ph1", "--path", "gallery/row-tile", "--at", "0,2,21,0",
                   "--step", "1500", "--lane", "9", "--trace", trace});
    CHECK(text.status == 1);
    CHECK_THAT(text.out, mentions("18 missing and 9 extra.") && mentions("x[0,0,19,39]  extra")
                             && mentions("Step 1500 of"));

    const Json json = convscope({"step", trace, "--json"}).json();
    CHECK(json["output"]["at"].integers() == Shape{0, 2, 21, 0});
    CHECK(json["position"]["step"].integer() == 1500);
    CHECK(json["position"]["variables"]["thread"].integer() == 9);
    CHECK(json["terms"].items()[1]["status"].text() == "missing");
    CHECK(json["terms"].items()[0]["cell"].text() == "lds[8]");
    CHECK(convscope({"check", trace, "--json"}).json()["mismatches"].integer() == 5760);
    CHECK(convscope({"check", trace, "--path", "lds"}).status == 0);
}

TEST_CASE("step reads the device's LDS only when asked", "[app]")
{
    std::vector<std::string> step{"step", "mb1ic2ih4oc2kh1", "--path", "lds", "--json"};
    CHECK(!convscope(step).json().find("device_lds"));
    step.emplace_back("--device-lds");
    CHECK(convscope(step).json()["device_lds"]["written"].integer() > 0);
    step[3] = "direct";
    CHECK_THAT(convscope(step).err, mentions("--device-lds: "));
}

TEST_CASE("init writes a launch file that finds its shader, and overwrites nothing", "[app]")
{
    const Folder folder;
    const std::string shader = folder.write("scale.comp", R"(#version 450
layout(local_size_x = SIZE) in;
layout(binding = 0) readonly buffer Input { float x[]; };
layout(binding = 1) writeonly buffer Output { float y[]; };
layout(push_constant) uniform Values { float mystery; };
void main() { y[gl_GlobalInvocationID.x] = mystery * x[gl_GlobalInvocationID.x]; })");
    CHECK_THAT(convscope({"init", shader}).err, mentions("SIZE"));
    const Printed printed = convscope({"init", shader, "-D", "SIZE=4"});
    CHECK_THAT(printed.out, mentions("mystery") && mentions("--shader " + folder / "scale.json"));
    CHECK(Json::parse(contentsOf(folder / "scale.json"))["source"].text() == "scale.comp");

    folder.write("scale.json", "mine");
    CHECK_THAT(convscope({"init", shader, "-D", "SIZE=4"}).err, mentions("is not overwritten"));
    CHECK(contentsOf(folder / "scale.json") == "mine");

    std::filesystem::create_directory(folder / "launch");
    CHECK(convscope({"init", shader, "-D", "SIZE=4", "-o", folder / "launch/a.json"}).status == 0);
    CHECK(Json::parse(contentsOf(folder / "launch/a.json"))["source"].text() == "../scale.comp");
}

TEST_CASE("paths lists the paths and the devices", "[app]")
{
    const Json json = convscope({"paths", "--json"}).json();
    CHECK(json["paths"].items().size() == builtInPaths().size());
    CHECK_THAT(convscope({"paths"}).out,
               mentions("gallery/row-tile")
                   && mentions(json["devices"].items().at(0)["name"].text()));
    CHECK_THAT(convscope({"check", "--help"}).out, mentions("--weights-layout"));
}

TEST_CASE("bad input gives one message, status 2, and no result", "[app]")
{
    const std::string small = "ic1ih4oc1kh1";
    const std::vector<std::pair<std::vector<std::string>, std::string>> rows{
        {{"check", small, "--strides", "0"}, "stride along the height is 0"},
        {{"check", small, "--strides", "two"}, "strides must be a whole number, but is \"two\""},
        {{"check", "missing.json", "--json"}, "missing.json: there is no such file"},
        {{"check", small, "--path", "ldss"}, "did you mean \"lds\""},
        {{"check", small, "--path", "local"}, "local cannot run this"},
        {{"check", small, "--banks", "33"}, "the bank count is 33"},
        {{"check", small, "--repeat", "0"}, "--repeat is 0"},
        {{"check", small, "--groups", "al"}, "did you mean \"all\""},
        {{"check", small, "--path", "lds", "-D", "TRANSPOSE=1"}, "did you mean \"TRANSPOSED\""},
        {{"check", small, "--device", "99"}, "--device is 99"},
        {{"check", small, "--fill", "zeros"}, "unknown fill"},
        {{"check", small, "--path", "direct", "--trace", "/no/such/folder/a.convtrace"},
         "cannot write"},
        {{"check", small, "--trace", "a.convtrace"}, "choose it with --path"},
        {{"step", small, "--at", "0,0,4,0"},
         "--at is [0,0,4,0], which is outside the output, 2x1x4x4"},
        {{"step", small, "--path", "direct", "--step", "999"}, "--step is 999"},
        {{"check"}, "CASE is required"},
        {{"chek", small}, "did you mean \"check\""},
        {{"check", "\x1b[2J"}, "\\x1b[2J"},
    };
    for (const auto& [arguments, message] : rows) {
        const Printed printed = convscope(arguments);
        CHECK_THAT(printed.err, mentions(message));
        CHECK(std::ranges::count(printed.err, '\n') == 1);
        CHECK(printed.status == 2);
        CHECK(printed.out.empty());
    }
}

TEST_CASE("an output of the wrong shape says what would give that shape", "[app]")
{
    const Folder folder;
    const auto errorFor = [&](const Shape& shape) {
        const std::string file = folder.save("y.npy", sentinelTensor(DType::F32, Layout(shape)));
        const Printed printed = convscope({"check", "mb1ic2ih16oc6kh3ph1", "--actual", file});
        CHECK(printed.status == 2);
        return printed.err;
    };
    CHECK_THAT(errorFor({1, 6, 14, 14}), mentions("pads 0,0,0,0") && mentions("dilations 2,2"));
    CHECK_THAT(errorFor({1, 6, 8, 8}), mentions("strides 2,2"));
    CHECK_THAT(errorFor({1, 16, 16, 6}), mentions("NHWC"));
}

TEST_CASE("the next experiment runs as it is printed", "[app]")
{
    const Folder folder;
    Case data = caseOf("mb1ic2ih8oc3kh3sh2", {{"pads", "0,0,1,1"}, {"activation", "relu"}});
    Values noise;
    for (int i = 0; i < 48; ++i)
        noise.push_back(2 + std::sin(i * i));
    const Printed printed = convscope(
        {"check", "mb1ic2ih8oc3kh3sh2", "--pads", "0,0,1,1", "--activation", "relu", "--json",
         "--actual", folder.save("y.npy", Tensor::fromValues(DType::F32, {1, 3, 4, 4}, noise))});
    std::istringstream words(printed.json()["next_experiment"].items().at(0).text());
    std::vector<std::string> command(++std::istream_iterator<std::string>(words), {});
    REQUIRE(command.back() == "probe");
    command.back() = folder / "probe";
    REQUIRE(convscope(command).status == 0);
    const Case probe = loadCase({folder / "probe/case.json"});
    CHECK(probe.problem.axes == data.problem.axes);
    CHECK(probe.problem.activation == Activation::Relu);
    CHECK(probe.input.at(5) == std::round(probe.input.at(5)));
}

TEST_CASE("a trace keeps the memory that a layout mistake needs", "[app]")
{
    const Folder folder;
    Case misread = caseOf("mb1ic3ih8oc4kh3");
    const Tensor memory = misread.input.viewed(Layout({1, 8, 8, 3}));
    const std::string trace = folder / "t.convtrace";
    const Json first =
        convscope({"check", "mb1ic3ih8oc4kh3", "--no-bias", "--input", folder.save("x.npy", memory),
                   "--layout", "NHWC", "--output-layout", "NCHW", "--weights",
                   folder.save("w.npy", misread.weights), "--actual",
                   folder.save("y.npy", computeReference(misread).expected.rowMajor(DType::F32)),
                   "--json", "--trace", trace})
            .json();
    CHECK(first["causes"].items().at(0)["id"].text() == "input-layout");
    CHECK(convscope({"check", trace, "--json"}).json()["causes"].dump() == first["causes"].dump());
}

} // namespace convscope

#include "cli/Commands.h"
#include "support/Cases.h"
#include "support/Catch.h"
#include "support/Folder.h"
#include "support/Gpu.h"

#include <sstream>

namespace convscope {
namespace {

struct Printed {
    int status;
    std::string out;
    std::string err;

    Json json() const { return Json::parse(out); }
};

Printed convscope(const std::vector<std::string>& arguments)
{
    std::ostringstream out;
    std::ostringstream err;
    const int status = runCommandLine(arguments, validatedDevices(), out, err);
    return {status, out.str(), err.str()};
}

} // namespace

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
    REQUIRE(all["results"].items().size() == 2);
    CHECK(all["results"].items()[1]["path"].text() == "depthwise");
    CHECK(all["declined"].items().at(0)["path"].text() == "lds");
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
        {{"check", small, "--path", "depthwise"}, "depthwise cannot run this"},
        {{"check", small, "--path", "lds", "-D", "ROWTILE=1"}, "did you mean \"ROW_TILE\""},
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

} // namespace convscope

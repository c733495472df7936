#include "io/Trace.h"
#include "report/Reporting.h"

namespace convscope {
namespace {

Json dataOfPage(const std::string& page)
{
    const size_t start = page.find('>', page.find("<script id=\"data\"")) + 1;
    return Json::parse(page.substr(start, page.find("</script>", start) - start));
}

/// A right output, but for one element.
Run withOneWrong(const std::string& descriptor, Index element)
{
    Case data = caseOf(descriptor);
    data.actual = computeReference(data).expected.rowMajor(DType::F32);
    data.actual->set(element, 1000);
    return runPath(data, {.diagnoses = false}, validatedDevices());
}

} // namespace

TEST_CASE("the page works in a browser, with no error and no request", "[report]")
{
    const Folder folder;
    Run run = rowTileRun();
    run.data.filterNames.assign(4, AwkwardText);
    ReportRequest request = requestFor(run);
    request.notebook = {AwkwardText, {{request.selection, AwkwardText}}};
    const auto pageOf = [&](const std::string& name, const Run& other) {
        return folder.write(name, reportAs("html", requestFor(other)));
    };
    CHECK_THAT(pythonPrints({std::string(PROJECT_ROOT) + "/tests/report/browser.py",
                             folder.write("full.html", reportAs("html", request)),
                             pageOf("cpu.html", runOn(caseOf("mb2ic2id7oc3kd2"), "im2col")),
                             pageOf("dump.html", withOneWrong("mb1ic1iw900oc2kw3", 700)),
                             pageOf("held.html",
                                    runOn(caseOf("mb1ic3ih8oc4kh3ph1"), "gallery/early-return"))}),
               mentions("4 pages work"));
}

TEST_CASE("a page of a large layer is small, keeps a lone wrong output, and says what it left out",
          "[report]")
{
    const auto [descriptor, leftOut] = GENERATE(std::pair("mb2ic1ih700oc2kh1", "worst of 7×7"),
                                                std::pair("mb1ic1ih40oc900kh1", "Of 900 channels"));
    const Index element = 1'234'567;
    const Run run = withOneWrong(descriptor, element);
    const std::string page = reportAs("html", requestFor(run));
    CHECK(page.size() < 6'000'000);
    CHECK(page.find(leftOut) != page.npos);

    const Json maps = dataOfPage(page)["maps"];
    std::vector<Json> showing = maps["wholes"].items();
    showing.push_back(maps["channels"].items().at(size_t(maps["first"].integer())));
    const std::string place = "y" + listText(coordinatesOf(element, run.judgement.actual.shape()));
    for (const Json& map : showing)
        CHECK(map["readouts"]
                  .texts()
                  .at(size_t(map["focus"].integer()))
                  .starts_with(place + " 1 1000 "));
}

TEST_CASE("a recording from another processor gives the steps that it has, and no others",
          "[report]")
{
    const Folder folder;
    const Run run = runOn(caseOf("mb1ic64ih8oc16kh3ph1"), "im2col");
    saveTrace(folder / "a.convtrace", run, requestFor(run).selection);
    Trace trace = readTrace(folder / "a.convtrace");
    Recording recording = *trace.recording;
    recording.info.sources[0].text += "// an older version\n";
    trace.recording = std::make_shared<const Recording>(recording);
    writeFile(folder / "b.convtrace", {packTrace(trace).text()});
    const std::string rows = convscope({"report", folder / "b.convtrace", "--format", "csv"}).out;
    const std::string page = convscope({"report", folder / "b.convtrace", "--format", "html"}).out;
    CHECK(std::ranges::count(rows, '\n') > 10);
    CHECK(rows.find(UnrecordedStep) == rows.npos);
    CHECK(page.find(UnrecordedStep) == page.npos);
    CHECK(page.find("an older version") != page.npos);
    CHECK(dataOfPage(page)["steps"]["extent"].text().starts_with("Steps "));
}

TEST_CASE("the page's memory at each step is the debugger's", "[report]")
{
    const char* const path = GENERATE("lds", "im2col", "depthwise", "matmul-mk4");
    const ReportRequest request = requestFor(
        runOn(caseOf(path[0] == 'd' ? "g4mb1ic4ih9oc4kh3ph1" : "mb1ic8ih6oc8kh1"), path));
    const Json steps = dataOfPage(reportAs("html", request))["steps"];
    const std::vector<std::string> texts = steps["texts"].texts();
    Session session(request.run);
    Position position = request.selection.position;
    position.step = steps["first"].integer();
    std::map<std::pair<Index, Index>, std::string> shown;
    Index compared = 0;
    for (const Json& row : steps["rows"].items()) {
        const Shape changes = row.items().back().integers();
        for (size_t i = 0; i < changes.size(); i += 5)
            shown[{changes[i], changes[i + 1]}] =
                texts[size_t(changes[i + 3])] + texts[size_t(changes[i + 4])];
        session.goTo(position);
        if (position.step++ % 41 != 40)
            continue;
        const Frame frame = session.frame();
        for (size_t buffer = 0; buffer < frame.memories.size(); ++buffer) {
            for (size_t address = 0; address < frame.memories[buffer].size(); ++address) {
                const auto& [value, origin] = frame.memories[buffer][address];
                if (origin.kind == Origin::Unwritten || origin.kind == Origin::Pointer)
                    continue;
                INFO(path << " step " << position.step - 1 << " buffer " << buffer);
                REQUIRE(shown[{buffer, address}]
                        == valueText(value) + frame.wording->contents(origin));
                ++compared;
            }
        }
    }
    CHECK(compared > 0);
}

} // namespace convscope

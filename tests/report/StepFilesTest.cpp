#include "debugger/Edits.h"
#include "debugger/RowShader.h"
#include "report/Reporting.h"

#include <set>

namespace convscope {
namespace {

std::vector<std::string> csvCellsOf(std::string_view line)
{
    std::vector<std::string> cells(1);
    bool isQuoted = false;
    for (size_t i = 0; i < line.size() && line[i] != '\r'; ++i) {
        if (line[i] == '"' && !(isQuoted && line.substr(i, 2) == "\"\""))
            isQuoted = !isQuoted;
        else if (line[i] == ',' && !isQuoted)
            cells.emplace_back();
        else
            cells.back() += line[line[i] == '"' ? i++ : i];
    }
    return cells;
}

} // namespace

TEST_CASE("the steps follow the Trace Event Format", "[report]")
{
    const char* const path = GENERATE("gallery/row-tile", "im2col", "convgemm-im2col");
    ReportRequest request = requestFor(runOn(caseOf("mb1ic2ih9oc4kh3ph1"), path));
    request.notebook.bookmarks = {{request.selection, AwkwardText}};
    const Json file = Json::parse(reportAs("perfetto", request));
    CHECK_THAT(file["otherData"]["axis"].text(), mentions("steps, not time"));

    Index time = 0;
    Index steps = 0;
    Index instants = 0;
    std::set<Index> named;
    std::map<Index, std::vector<Index>> openEnds;
    for (const Json& event : file["traceEvents"].items()) {
        INFO(event.dump());
        const std::string phase = event["ph"].text();
        const Index track = event["tid"].integer();
        REQUIRE(!event["name"].text().empty());
        REQUIRE(event["pid"].integer() == 1);
        REQUIRE(event["ts"].integer() >= time);
        time = event["ts"].integer();
        if (phase == "M") {
            REQUIRE(!event["args"]["name"].text().empty());
            named.insert(track);
        } else if (phase == "i") {
            REQUIRE(event["s"].text() == "p");
            ++instants;
        } else {
            REQUIRE(phase == "X");
            REQUIRE(named.contains(track));
            const Index end = time + event["dur"].integer();
            std::vector<Index>& open = openEnds[track];
            std::erase_if(open, [&](Index earlier) { return earlier <= time; });
            REQUIRE(end > time);
            REQUIRE((open.empty() || end <= open.back()));
            open.push_back(end);
            if (const std::optional<Json> step = event["args"].find("step"))
                REQUIRE(step->integer() == steps++);
        }
    }
    Session session(request.run);
    session.goTo(request.selection.position);
    CHECK(steps == session.stepCount());
    CHECK(instants >= 1);
}

TEST_CASE("each row of the CSV says what the debugger says of that step", "[report]")
{
    const char* const path = GENERATE("gallery/row-tile", "im2col", "convgemm-im2col");
    const ReportRequest request = requestFor(runOn(caseOf("mb1ic2ih9oc4kh3ph1"), path));
    const std::string text = reportAs("csv", request);
    const std::vector<std::string_view> lines = sourceLines(text);
    CHECK(lines[0].starts_with("\ufeffstep (not time),"));
    Session session(request.run);
    const auto& [stage, unit, selected] = request.selection.position;
    session.goTo({stage, unit, selected});
    for (Index step = 0; step < session.stepCount(); step += 1 + step / 5) {
        session.goTo({stage, unit, step});
        session.selectLane(request.selection.lane);
        session.goTo({stage, unit, step});
        const Frame frame = session.frame();
        const std::vector<std::string> cells = csvCellsOf(lines.at(size_t(step + 1)));
        REQUIRE(cells.size() == csvCellsOf(lines[0]).size());
        CHECK(cells[0] == std::to_string(step));
        CHECK(cells[7] == std::to_string(frame.step.line.number));
        CHECK(cells.back() == frame.narration);
    }
}

TEST_CASE("no cell of the CSV is a formula", "[report]")
{
    const Folder folder;
    const std::string name = "=SUM(1,\"2\"); @a.comp";
    folder.write(name, RowSource);
    const std::string launch =
        folder.write("row.json", edited(RowLaunch, "\"row.comp\"", Json(name).dump()));
    const Printed printed =
        convscope({"report", RowProblem, "--shader", launch, "--format", "csv"});
    INFO(printed.err);
    CHECK(csvCellsOf(sourceLines(printed.out).at(1)).at(6) == "'=SUM(1,\"2\"); '@a.comp");
}

} // namespace convscope

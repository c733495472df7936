// Reading back what resultJson wrote.
#include "debugger/ResultJson.h"
#include "problem/Backward.h"

namespace convscope {
namespace {

int narrowed(Index value)
{
    return int(std::clamp<Index>(value, 0, INT32_MAX));
}

SourceLine lineFromJson(const Json& json, const Run& run)
{
    if (!run.program)
        return {};
    const std::vector<SourceFile>& sources = run.program->info().sources;
    const auto file =
        std::ranges::find(sources, json.find("file").value_or("").text(), &SourceFile::name);
    return file == sources.end()
               ? SourceLine()
               : SourceLine{narrowed(json["line"].integer()), int(file - sources.begin())};
}

Position positionFromJson(const Json& json)
{
    return {json["stage"].integer(), json["unit"].integer(),
            json.find("step") ? json["step"].integer() : INT64_MAX};
}

Finding findingFromJson(const Json& json, const Run& run, FindingKind kind)
{
    const Problem& problem = run.data.problem;
    Finding finding{.kind = kind,
                    .isError = json["severity"].text() == "error",
                    .line = lineFromJson(json, run),
                    .text = json["text"].text(),
                    .count = json["count"].integer(),
                    .buffer = json.find("buffer").value_or("").text()};
    std::ranges::transform(json["lanes"].integers(), std::back_inserter(finding.lanes), narrowed);
    if (const std::optional<Json> address = json.find("address"))
        finding.address = address->integer();
    if (const std::optional<Json> at = json.find("position"))
        finding.position = positionFromJson(*at);
    if (const std::optional<Json> output = json.find("output")) {
        finding.output = outputAt(problem, output->integers());
        if (*finding.output < 0)
            refuse("a finding is about output {}, and the output is {}",
                   listText(output->integers()), shapeText(usersShape(problem, Role::Output)));
    }
    return finding;
}

Traffic trafficFromJson(const Json& json, const Problem& problem)
{
    const double reuse = json["reuse"].number();
    Traffic traffic{.globalValuesLoaded = reuse > 0 ? usefulMultiplyAdds(problem) / reuse : 0,
                    .multiplyAdds = json["multiply_adds"].number()};
    for (size_t memory = 0; memory < traffic.bytes.size(); ++memory) {
        const Json bytes = json[Traffic::MemoryNames[memory]];
        traffic.bytes[memory] = {bytes["loaded"].number(), bytes["stored"].number()};
    }
    return traffic;
}

} // namespace

Inspection inspectionFromJson(const Json& result, const Run& run)
{
    constexpr size_t MostFindings = 10'000;
    Inspection inspection{.units = result["groups"].integer(),
                          .unitsChecked = result["groups_checked"].integer()};
    const std::vector<Json> findings = result["findings"].items();
    if (findings.size() > MostFindings)
        refuse("it is too large: it has {} findings", findings.size());
    for (const Json& json : findings) {
        // A later version may know more kinds, which disagreementWithReporter then names.
        const auto kind =
            std::ranges::find(FindingNames, json["kind"].text(), &Named<FindingKind>::name);
        if (kind != FindingNames.end())
            inspection.findings.push_back(findingFromJson(json, run, kind->value));
    }
    if (const std::optional<Json> traffic = result.find("traffic"))
        inspection.traffic = trafficFromJson(*traffic, run.data.problem);
    return inspection;
}

std::optional<Departure> departureFromJson(const Json& result, const Run& run)
{
    const std::optional<Json> json = result.find("first_wrong_step");
    if (!json)
        return std::nullopt;
    return Departure{positionFromJson(*json), narrowed((*json)["lane"].integer()),
                     lineFromJson(*json, run), (*json)["text"].text()};
}

} // namespace convscope

#include "debugger/ResultJson.h"

#include "debugger/Comparison.h"
#include "debugger/DiagnosisText.h"
#include "debugger/Report.h"
#include "io/Descriptor.h"
#include "problem/Backward.h"

#include <cmath>

namespace convscope {
namespace {

constexpr std::array<std::string_view, 7> StepKindNames{
    "load", "store", "compute", "barrier", "scope", "divergent-barrier", "endless-loop"};

Json outputJson(const Run& run, Index output)
{
    const Judgement& judgement = run.judgement;
    return Json::object({{"at", usersCoordinates(run.data.problem, Role::Output, output)},
                         {"actual", judgement.actual.at(output)},
                         {"expected", judgement.expected(output)},
                         {"bound", judgement.bound(output)},
                         {"wrong", judgement.isWrong(output)}});
}

Json eventJson(const Event& event)
{
    return event ? Json::object(
               {{"step", event.step}, {"lane", event.lane}, {"line", event.line.number}})
                 : Json();
}

Json termJson(const TermRow& row, const Wording& wording)
{
    const bool staged = row.input && row.input->staged;
    return Json::object(
        {{"factor", wording.origin(row.factor)},
         {"should", wording.should(row)},
         {"did", wording.did(row)},
         {"status", statusText(row.status)},
         {"loaded", eventJson(row.loaded())},
         {"staged", staged ? eventJson(row.input->staged) : Json()},
         {"cell",
          staged ? Json(wording.cell(row.input->stagedBuffer, row.input->stagedAddress)) : Json()},
         {"multiplied", eventJson(row.multiplied)}});
}

Json definesJson(const Defines& defines)
{
    return Json::object({defines.begin(), defines.end()});
}

template <class Value>
Json orNull(const std::optional<Value>& value)
{
    return value ? Json(*value) : Json();
}

Json findingJson(const Finding& finding, const Run& run)
{
    const bool hasLine = finding.line.number > 0;
    const auto& at = finding.position;
    return Json::object({
        {"kind", nameIn(FindingNames, finding.kind)},
        {"severity", finding.isError ? "error" : "note"},
        {"file",
         hasLine ? Json(run.program->info().sources[size_t(finding.line.file)].name) : Json()},
        {"line", finding.line.number},
        {"text", finding.text},
        {"count", finding.count},
        {"lanes", finding.lanes},
        {"buffer", finding.buffer.empty() ? Json() : Json(finding.buffer)},
        {"address", orNull(finding.address)},
        {"output", finding.output
                       ? Json(usersCoordinates(run.data.problem, Role::Output, *finding.output))
                       : Json()},
        {"position", at ? Json::object({{"stage", at->stage},
                                        {"unit", at->unit},
                                        {"step", at->step == INT64_MAX ? Json() : Json(at->step)}})
                        : Json()},
    });
}

Json causesJson(const Run& run)
{
    std::vector<Json> causes;

    for (const Explanation& explanation : run.diagnosis.explanations) {
        for (const Cause& cause : explanation.causes) {

            causes.push_back(Json::object(
                {{"id", cause.id},
                 {"confirmed", explanation.confirmed},
                 {"explains", explanation.explains},
                 {"text", fmt::format("{} {} {}", cause.text, explanation.evidence, cause.where)},
                 {"explanation", &explanation - run.diagnosis.explanations.data()},
                 {"matches_with", cause.remedy.empty() || !explanation.isRounding()
                                      ? Json()
                                      : Json(cause.remedy)}}));
        }
    }
    return Json::array(causes);
}

Json departureJson(const Run& run)
{
    if (!run.departure)
        return {};
    const auto& [position, lane, line, text] = *run.departure;
    return Json::object({{"stage", position.stage},
                         {"unit", position.unit},
                         {"step", position.step},
                         {"lane", lane},
                         {"file", run.program->info().sources[size_t(line.file)].name},
                         {"line", line.number},
                         {"text", text}});
}

Json trafficJson(const Run& run)
{
    if (!run.program || run.heldBack)
        return {};
    const Traffic& traffic = run.inspection.traffic;
    const auto whole = [](double count) { return Index(std::round(count)); };
    std::vector<Json::Member> members{{"estimated", !run.inspection.isComplete()}};
    for (size_t memory = 0; memory < traffic.bytes.size(); ++memory) {
        const auto& [loaded, stored] = traffic.bytes[memory];
        members.emplace_back(Traffic::MemoryNames[memory],
                             Json::object({{"loaded", whole(loaded)}, {"stored", whole(stored)}}));
    }
    members.insert(members.end(), {{"multiply_adds", whole(traffic.multiplyAdds)},
                                   {"useful_share", usefulShareOf(run)},
                                   {"reuse", reuseOf(run)}});
    return Json::object(members);
}

Json banksJson(const Run& run)
{
    std::vector<Json> sites;
    for (const BankSite& site : run.inspection.bankSites) {
        sites.push_back(
            Json::object({{"file", run.program->info().sources[size_t(site.line.file)].name},
                          {"line", site.line.number},
                          {"access", site.stores ? "store" : "load"},
                          {"buffer", site.buffer},
                          {"degree", site.degree},
                          {"accesses", site.accesses},
                          {"cycles", site.cycles}}));
    }
    if (sites.empty())
        return {};
    return Json::object({{"banks", run.checks.banks.banks},
                         {"wave_size", run.checks.banks.waveSize},
                         {"sites", Json::array(sites)}});
}

} // namespace

Json resultJson(const Run& run)
{
    const Judgement& judgement = run.judgement;
    std::vector<Json> findings;
    for (const Finding& finding : run.inspection.findings)
        findings.push_back(findingJson(finding, run));
    std::vector<std::string> notes = run.data.notes;
    notes.insert(notes.end(), run.notes.begin(), run.notes.end());
    const auto ifRun = [&](const Json& value) { return run.heldBack ? Json() : value; };
    return Json::object({
        {"path", run.path},
        {"defines", definesJson(run.defines)},
        {"variant", run.program ? definesJson(run.program->info().variant) : Json()},
        {"problem", descriptorOf(run.data.problem)},
        {"op", operationName(run.data.problem)},
        {"ran_on", run.ranOn.empty() ? Json() : Json(run.ranOn)},
        {"verdict", ifRun(nameIn(VerdictNames, run.verdict()))},
        {"elements", judgement.actual.size()},
        {"mismatches", ifRun(judgement.mismatches)},
        {"first_wrong",
         ifRun(judgement.firstWrong < 0 ? Json() : outputJson(run, judgement.firstWrong))},
        {"worst", ifRun(outputJson(run, judgement.worst))},
        {"causes", causesJson(run)},
        {"structure", run.diagnosis.structure},
        {"blind_spots", run.diagnosis.blindSpots},
        {"next_experiment", nextExperiment(run)},
        {"first_wrong_step", departureJson(run)},
        {"findings", Json::array(findings)},
        {"groups", run.inspection.units},
        {"groups_checked", run.inspection.unitsChecked},
        {"traffic", trafficJson(run)},
        {"bank_model", banksJson(run)},
        {"notes", notes},
        {"seconds", Json::object({{"run", run.runSeconds},
                                  {"verdict", run.verdictSeconds},
                                  {"diagnosis", run.diagnosis.seconds},
                                  {"findings", run.inspection.seconds}})},
    });
}

Json frameJson(const Frame& frame)
{
    const TermReport& report = *frame.terms;
    std::vector<Json> terms;
    for (const TermRow& row : report.rows)
        terms.push_back(termJson(row, *frame.wording));
    std::vector<Json::Member> variables;
    for (const Variable& variable : frame.variables)
        variables.emplace_back(variable.name, variable.values.size() == 1 ? Json(variable.values[0])
                                                                          : Json(variable.values));
    std::ranges::reverse(variables); // an inner variable hides an outer one of the same name

    const Position& position = frame.selection.position;
    const Json step = Json::object({{"stage", position.stage},
                                    {"unit", position.unit},
                                    {"step", position.step},
                                    {"lane", frame.selection.lane},
                                    {"kind", StepKindNames[size_t(frame.step.kind)]},
                                    {"file", frame.unit ? frame.source().name : ""},
                                    {"line", frame.step.line.number},
                                    {"text", frame.narration},
                                    {"variables", Json::object(variables)}});
    return Json::object(
        {{"path", frame.run->path},
         {"verdict", frame.run->heldBack ? Json() : nameIn(VerdictNames, frame.run->verdict())},
         {"output", outputJson(*frame.run, frame.selection.element)},
         {"position", frame.unit ? step : Json()},
         {"summary", termsSummary(frame)},
         {"missing", report.isCompared ? Json(report.missing) : Json()},
         {"extra", report.isCompared ? Json(report.extra) : Json()},
         {"terms", Json::array(terms)}});
}

} // namespace convscope

#include "debugger/Report.h"

#include "io/Descriptor.h"

#include <fmt/ranges.h>

#include <cmath>

namespace convscope {
namespace {

constexpr std::array<std::string_view, 5> StepKindNames{"load", "store", "compute", "barrier",
                                                        "scope"};

Json outputJson(const Judgement& judgement, Index output)
{
    return Json::object({{"at", coordinatesOf(output, judgement.actual.shape())},
                         {"actual", judgement.actual.at(output)},
                         {"expected", judgement.expected(output)},
                         {"bound", judgement.bound(output)},
                         {"wrong", judgement.isWrong(output)}});
}

Json eventJson(const Event& event)
{
    return event ? Json::object({{"step", event.step}, {"lane", event.lane}, {"line", event.line}})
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

std::string comparison(const Judgement& judgement, Index output)
{
    return fmt::format("is {} and should be {}", valueText(judgement.actual.at(output)),
                       valueText(judgement.expected(output)));
}

} // namespace

std::string verdictHeadline(const Run& run)
{
    const Judgement& judgement = run.judgement;
    const std::string all = countText(judgement.actual.size());
    if (judgement.verdict() == Verdict::Match)
        return judgement.actual.size() == 1 ? "Match: the one output is right"
                                            : fmt::format("Match: all {} outputs are right", all);
    return fmt::format("Mismatch: {} of {} outputs {} wrong", countText(judgement.mismatches), all,
                       judgement.mismatches == 1 ? "is" : "are");
}

std::string verdictDetail(const Run& run)
{
    const Judgement& judgement = run.judgement;
    if (const Index first = judgement.firstWrong; first >= 0) {
        return fmt::format("The first, y{}, {}.",
                           listText(coordinatesOf(first, judgement.actual.shape())),
                           comparison(judgement, first));
    }
    const double share = judgement.error(judgement.worst, Metric::OverBound);
    if (share == 0)
        return "Every one equals the reference.";
    return fmt::format("The largest error is {:.0f}% of its rounding bound.",
                       std::ceil(100 * share));
}

std::string secondsText(double seconds)
{
    return seconds < 1 ? fmt::format("{:.3g} ms", seconds * 1e3) : fmt::format("{:.3g} s", seconds);
}

std::string runSummary(const Run& run)
{
    if (run.ranOn.empty())
        return "the case's actual output";
    return fmt::format("{} on {} in {}", run.path, run.ranOn, secondsText(run.runSeconds));
}

std::string problemSummary(const Problem& problem)
{
    std::vector<std::string_view> traitsOfNote{nameIn(OpNames, problem.op),
                                               traits(problem.types.input).name};
    if (problem.hasBias)
        traitsOfNote.emplace_back("bias");
    if (problem.activation != Activation::None)
        traitsOfNote.push_back(nameIn(ActivationNames, problem.activation));
    if (problem.mode == Mode::Convolution)
        traitsOfNote.emplace_back("flipped kernel");
    if (problem.precision != Precision::Full)
        traitsOfNote.push_back(nameIn(PrecisionNames, problem.precision));
    if (problem.requantization)
        traitsOfNote.emplace_back("requantised");
    return fmt::format("{} ({}): input {}, weights {}, output {}", descriptorOf(problem),
                       fmt::join(traitsOfNote, ", "), shapeText(problem.inputShape()),
                       shapeText(problem.weightsShape()), shapeText(problem.outputShape()));
}

std::string caseText(const Case& data)
{
    std::string text = problemSummary(data.problem) + '\n';
    for (const std::string& note : data.notes)
        text += note + '\n';
    return text;
}

std::string runText(const Run& run)
{
    std::string text =
        fmt::format("\n{}\n  {}. {}\n", runSummary(run), verdictHeadline(run), verdictDetail(run));
    for (const Finding& finding : run.findings)
        text += fmt::format("  {}, line {}: {}\n", finding.kind, finding.line, finding.text);
    for (const std::string& note : run.notes)
        text += fmt::format("  {}\n", note);
    return text;
}

std::string outputSummary(const Frame& frame)
{
    const Judgement& judgement = frame.run->judgement;
    const Index output = frame.selection.element;
    return fmt::format(
        "{}: it {}{}", judgement.isWrong(output) ? "wrong" : "right", comparison(judgement, output),
        judgement.bound(output) > 0 ? fmt::format(" ± {:.2g}", judgement.bound(output)) : "");
}

std::string termsSummary(const Frame& frame)
{
    const TermReport& terms = *frame.terms;
    if (!frame.run->program)
        return "This output has no steps, so only the required terms are known.";
    if (!terms.write)
        return "No step of this unit writes this output.";
    std::string text = "The steps made exactly the required terms.";
    if (terms.missing + terms.extra > 0)
        text = fmt::format("{} missing and {} extra.", terms.missing, terms.extra);
    if (!terms.complete)
        text =
            "Part of this output is not a sum of products, so its terms cannot all be read back.";
    if (stepsDisagree(*frame.run, *terms.write))
        text += fmt::format(" But the steps store {}, so they do not explain this output.",
                            valueText(terms.write->stored.value));
    return text;
}

Json resultJson(const Run& run)
{
    const Judgement& judgement = run.judgement;
    std::vector<Json> findings;
    for (const Finding& finding : run.findings) {
        findings.push_back(Json::object({{"kind", finding.kind},
                                         {"severity", "error"},
                                         {"line", finding.line},
                                         {"text", finding.text}}));
    }
    std::vector<std::string> notes = run.data.notes;
    notes.insert(notes.end(), run.notes.begin(), run.notes.end());
    return Json::object({
        {"path", run.path},
        {"problem", descriptorOf(run.data.problem)},
        {"ran_on", run.ranOn.empty() ? Json() : Json(run.ranOn)},
        {"verdict", nameIn(VerdictNames, judgement.verdict())},
        {"elements", judgement.actual.size()},
        {"mismatches", judgement.mismatches},
        {"first_wrong",
         judgement.firstWrong < 0 ? Json() : outputJson(judgement, judgement.firstWrong)},
        {"worst", outputJson(judgement, judgement.worst)},
        {"causes", Json::array({})},
        {"findings", Json::array(findings)},
        {"notes", notes},
        {"seconds", Json::object({{"run", run.runSeconds}, {"verdict", run.verdictSeconds}})},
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
                                    {"line", frame.step.line},
                                    {"text", frame.narration},
                                    {"variables", Json::object(variables)}});
    return Json::object({{"path", frame.run->path},
                         {"verdict", nameIn(VerdictNames, frame.run->judgement.verdict())},
                         {"output", outputJson(frame.run->judgement, frame.selection.element)},
                         {"position", frame.unit ? step : Json()},
                         {"summary", termsSummary(frame)},
                         {"missing", report.write ? Json(report.missing) : Json()},
                         {"extra", report.write ? Json(report.extra) : Json()},
                         {"terms", Json::array(terms)}});
}

} // namespace convscope

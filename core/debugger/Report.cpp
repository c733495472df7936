#include "debugger/Report.h"

#include "debugger/Comparison.h"
#include "debugger/DiagnosisText.h"
#include "io/Descriptor.h"
#include "problem/Backward.h"

#include <fmt/ranges.h>

#include <cmath>

namespace convscope {
namespace {

std::string comparison(const Judgement& judgement, Index output)
{
    return fmt::format("is {} and should be {}", valueText(judgement.actual.at(output)),
                       valueText(judgement.expected(output)));
}

} // namespace

std::string verdictHeadline(const Run& run)
{
    if (run.heldBack)
        return "Not run, so there is no verdict";
    const Judgement& judgement = run.judgement;
    const std::string all = countText(judgement.actual.size());
    if (run.verdict() == Verdict::Match)
        return judgement.actual.size() == 1 ? "Match: the one output is right"
                                            : fmt::format("Match: all {} outputs are right", all);
    if (run.verdict() == Verdict::Rounding)
        return fmt::format("Rounding: {} of {} outputs differ, but only by lost precision",
                           countText(judgement.mismatches), all);
    return fmt::format("Mismatch: {} of {} outputs {} wrong", countText(judgement.mismatches), all,
                       judgement.mismatches == 1 ? "is" : "are");
}

std::string verdictDetail(const Run& run)
{
    if (run.heldBack)
        return "It was held back for an error, but its steps can be followed.";
    const Judgement& judgement = run.judgement;
    if (const Index first = judgement.firstWrong; first >= 0) {
        return fmt::format("The first, {}, {}.", elementText(run.data.problem, Role::Output, first),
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
    if (run.path == DumpPath)
        return "the case's actual output";
    std::string name = run.path;
    for (const auto& [setting, value] : run.defines)
        name += fmt::format(" {}={}", setting, value);
    return run.heldBack
               ? name
               : fmt::format("{} on {} in {}", name, run.ranOn, secondsText(run.runSeconds));
}

std::string problemSummary(const Problem& problem)
{
    std::vector<std::string_view> traitsOfNote{operationName(problem),
                                               traits(problem.types.input).name};
    if (problem.hasBias)
        traitsOfNote.emplace_back("bias");
    if (problem.activation != Activation::None)
        traitsOfNote.push_back(nameIn(ActivationNames, problem.activation));
    if (problem.mode == Mode::Convolution)
        traitsOfNote.emplace_back("flipped kernel");
    if (problem.precision != Precision::Full)
        traitsOfNote.push_back(nameIn(PrecisionNames, problem.precision));
    if (traits(problem.types.accumulator).bytes < 4)
        traitsOfNote.emplace_back("16-bit sums");
    if (problem.requantization)
        traitsOfNote.emplace_back("requantised");
    const auto shape = [&](Role role) {
        return fmt::format("{} {}",
                           problem.gradient == Gradient::None ? nameIn(TensorRoleNames, role)
                                                              : tensorName(problem, role),
                           shapeText(usersShape(problem, role)));
    };
    return fmt::format("{} ({}): {}, {}, {}", descriptorOf(problem), fmt::join(traitsOfNote, ", "),
                       shape(Role::Input), shape(Role::Weights), shape(Role::Output));
}

std::string caseText(const Case& data)
{
    std::string text = problemSummary(data.problem) + '\n';
    for (const std::string& note : data.notes)
        text += note + '\n';
    return text;
}

std::string findingCounts(const Run& run)
{
    const std::vector<Finding>& findings = run.inspection.findings;
    std::vector<std::string> parts;
    for (const auto& [noun, isError] : {Named<bool>{"error", true}, {"note", false}}) {
        if (const auto count = std::ranges::count(findings, isError, &Finding::isError); count > 0)
            parts.push_back(fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s"));
    }
    return parts.empty() ? "none" : fmt::format("{}", fmt::join(parts, ", "));
}

std::string findingTitle(const Run& run, const Finding& finding)
{
    std::string title(nameIn(FindingNames, finding.kind));
    if (finding.line.number > 0)
        title +=
            fmt::format(" at {}:{}", run.program->info().sources[size_t(finding.line.file)].name,
                        finding.line.number);
    return finding.count > 1 ? fmt::format("{}, {} times", title, countText(finding.count)) : title;
}

std::string coverageText(const Run& run)
{
    const Inspection& inspection = run.inspection;
    const std::string& noun = run.program->info().unitNoun;
    if (inspection.isComplete())
        return inspection.units == 1
                   ? fmt::format("The one {} was checked.", noun)
                   : fmt::format("All {} {}s were checked.", countText(inspection.units), noun);
    return fmt::format("{} of {} {}s were checked.", countText(inspection.unitsChecked),
                       countText(inspection.units), noun);
}

std::string runText(const Run& run)
{
    std::string text =
        fmt::format("\n{}\n  {}. {}\n", runSummary(run), verdictHeadline(run), verdictDetail(run));
    text += diagnosisText(run);
    for (const Finding& finding : run.inspection.findings)
        text += fmt::format("  {}: {}\n    {}\n", finding.isError ? "error" : "note",
                            findingTitle(run, finding), finding.text);
    if (run.program) {
        text += fmt::format(
            "  {}{}{}\n", run.inspection.findings.empty() ? "No findings. " : "", coverageText(run),
            run.inspection.isComplete() || run.heldBack ? "" : " --groups all checks the rest.");
    }
    if (run.program && !run.heldBack)
        text += fmt::format("  {}\n", trafficText(run));
    for (const std::string& note : run.notes)
        text += fmt::format("  {}\n", note);
    return text;
}

std::string outputSummary(const Frame& frame)
{
    const Judgement& judgement = frame.run->judgement;
    const Index output = frame.selection.element;
    if (frame.run->heldBack)
        return fmt::format("never computed: it should be {}",
                           valueText(judgement.expected(output)));
    return fmt::format(
        "{}: it {}{}", judgement.isWrong(output) ? "wrong" : "right", comparison(judgement, output),
        judgement.bound(output) > 0 ? fmt::format(" ± {:.2g}", judgement.bound(output)) : "");
}

std::string termsSummary(const Frame& frame)
{
    const TermReport& terms = *frame.terms;
    if (!frame.run->program && terms.isCompared) {
        const std::string counts =
            terms.missing + terms.extra > 0
                ? fmt::format("{} missing and {} extra", terms.missing, terms.extra)
                : "the terms are the required ones";
        return fmt::format("There are no steps. By the replay of the confirmed cause, {}.", counts);
    }
    if (!frame.run->program)
        return "This output has no steps, so only the required terms are known.";
    if (!terms.write && frame.run->saved && frame.run->saved->showsRecording)
        return "The trace did not record a step that writes this output.";
    if (!terms.write && frame.unit && frame.unit->outline.truncated)
        return "This unit is too long to trace as far as this output's store.";
    if (!terms.write)
        return "No step of this unit writes this output.";
    std::string text = "The steps made exactly the required terms.";
    if (terms.missing + terms.extra > 0)
        text = fmt::format("{} missing and {} extra.", terms.missing, terms.extra);
    if (!terms.complete)
        return "Not all its terms can be read back: it is not a plain sum of products, or other "
               "workgroups add to it.";
    if (!frame.run->heldBack
        && differsBeyondRounding(frame.run->data, frame.run->judgement, terms.output,
                                 terms.write->stored.value))
        text += fmt::format(" But the steps store {}, so they do not explain this output.",
                            valueText(terms.write->stored.value));
    return text;
}

} // namespace convscope

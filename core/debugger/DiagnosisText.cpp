#include "debugger/DiagnosisText.h"

#include "debugger/Report.h"
#include "debugger/reruns/Reproduction.h"

#include <fmt/ranges.h>

namespace convscope {
namespace {

std::string textOf(const Explanation& explanation)
{
    std::string text;
    for (const Cause& cause : explanation.causes)
        text += cause.text + ' ';
    return text + explanation.evidence;
}

std::string idsOf(const Explanation& explanation)
{
    std::vector<std::string> ids;
    std::ranges::transform(explanation.causes, std::back_inserter(ids), &Cause::id);
    return fmt::format("{}", fmt::join(ids, " and "));
}

std::string remedyOf(const Explanation& explanation)
{
    std::string flags;
    for (const Cause& cause : explanation.causes) {
        if (!explanation.isRounding() || cause.remedy.empty())
            return "";
        flags += ' ' + cause.remedy;
    }
    return fmt::format(" With{} it would match.", flags);
}

std::string noCauseText(const Diagnosis& diagnosis)
{
    return diagnosis.cancelled              ? "The search for a cause was cancelled."
           : diagnosis.explanations.empty() ? "No known mistake reproduces it."
                                            : "No cause is confirmed.";
}

} // namespace

std::vector<std::string> nextExperiment(const Run& run)
{
    if (run.heldBack || run.judgement.mismatches == 0 || run.diagnosis.confirmed())
        return {};
    // Exact sums tell rounding from a mistake. If the sums were exact already, an impulse shows
    // where each weight lands.
    const std::string_view fill =
        run.data.hasExactSums() || run.data.problem.isInteger() ? "impulse" : "integers";
    Case probe = run.data;
    // The case's scales are made for long sums, and would round an impulse's outputs away.
    if (auto& scales = probe.problem.requantization)
        scales = Requantization{.outputZeroPoint = scales->outputZeroPoint,
                                .rounding = scales->rounding};
    std::vector<std::string> words = problemWords(probe);
    words.insert(words.end(), {"--fill", std::string(fill)});
    if (!run.pathFiles.empty())
        return {commandWith(words, {.shader = run.pathFiles[0], .defines = run.defines})};
    if (std::ranges::count(builtInPaths(), run.path, &Path::name) > 0)
        return {commandWith(words, {.name = run.path, .defines = run.defines})};
    return {commandWith(words, {.name = "direct"}) + " --save-case probe",
            "convscope check probe/case.json --actual probe/actual.npy"};
}

std::string diagnosisSummary(const Run& run)
{
    const Diagnosis& diagnosis = run.diagnosis;
    if (const Explanation* const cause = diagnosis.confirmed()) {
        std::string text = textOf(*cause) + remedyOf(*cause);
        for (const Explanation& tie : std::span(diagnosis.explanations).subspan(1))
            text += fmt::format(" This data cannot tell that from {}.", idsOf(tie));
        return text;
    }
    std::string text = noCauseText(diagnosis);
    if (!diagnosis.explanations.empty())
        text += " Perhaps: " + textOf(diagnosis.explanations[0]);
    for (const std::string& sentence : diagnosis.structure)
        text += ' ' + sentence;
    return text;
}

std::string diagnosisText(const Run& run)
{
    const Diagnosis& diagnosis = run.diagnosis;
    std::string text;
    for (const Explanation& explanation : diagnosis.explanations) {
        const bool tie = &explanation != diagnosis.explanations.data();
        const std::string_view heading = !explanation.confirmed ? "unconfirmed"
                                         : tie ? "or, as this data cannot tell them apart"
                                               : "cause";
        text += fmt::format("  {}: {}\n    {}{}\n", heading, idsOf(explanation),
                            textOf(explanation), remedyOf(explanation));
        for (const Cause& cause : explanation.causes)
            text += fmt::format("    {}\n", cause.where);
    }
    if (const std::vector<std::string> commands = nextExperiment(run); !commands.empty()) {
        text += fmt::format("  {}\n", noCauseText(diagnosis));
        for (const std::string& sentence : diagnosis.structure)
            text += fmt::format("    {}\n", sentence);
        text += fmt::format("  To see it more plainly:\n    {}\n",
                            fmt::join(commands, "\n    # run your kernel on the tensors in probe/, "
                                                "and save its output as probe/actual.npy\n    "));
    }
    if (const std::optional<Departure>& departure = run.departure) {
        text += fmt::format("  first wrong step: {}:{}\n    {}\n",
                            run.program->info().sources[size_t(departure->line.file)].name,
                            departure->line.number, departure->text);
    }
    for (const std::string& spot : diagnosis.blindSpots)
        text += fmt::format("  {}\n", spot);
    return text;
}

} // namespace convscope

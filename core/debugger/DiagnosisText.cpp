#include "debugger/DiagnosisText.h"

#include "debugger/Report.h"
#include "io/CaseDraft.h"
#include "io/Descriptor.h"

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

/// The flags that make a descriptor this case's problem. They hold numbers and our own names only,
/// so a shell takes them as they are.
std::string flagsOf(const Case& data)
{
    const Problem& problem = data.problem;
    std::map<std::string, std::string> fields = layoutFields(data);
    Case usual = data;
    usual.problem = {.rank = problem.rank};
    const Json defaults = caseFileOf(usual);
    for (const auto& [key, value] : caseFileOf(data).members()) {
        // The descriptor has the sizes, but cannot say that two pads differ.
        const bool skipped = value.isObject() || value.isNull() || key == "strides"
                             || key == "dilations" || key == "group" || key == "filter_names";
        const bool evenPads =
            key == "pads" && std::ranges::all_of(problem.axes, [](const Axis& axis) {
                return axis.padBefore == axis.padAfter;
            });
        if (!skipped && !evenPads && (!defaults.find(key) || defaults[key].dump() != value.dump()))
            fields[key] =
                value.isText() ? value.text() : fmt::format("{}", fmt::join(value.numbers(), ","));
    }
    if (problem.types.input != DType::F32)
        fields["dtype"] = traits(problem.types.input).name;
    std::string text = problem.hasBias ? "" : " --no-bias";
    for (const auto& [key, value] : fields) {
        std::string flag = key;
        std::ranges::replace(flag, '_', '-');
        text += fmt::format(" --{}={}", flag, value);
    }
    return text;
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
    const std::string command = fmt::format("convscope check {}{} --fill {}",
                                            descriptorOf(probe.problem), flagsOf(probe), fill);
    const auto path = std::ranges::find(builtInPaths(), run.path, &Path::name);
    if (path == builtInPaths().end())
        return {command + " --path direct --save-case probe",
                "convscope check probe/case.json --actual probe/actual.npy"};
    std::string settings;
    const auto isPlain = [](const std::string& text) {
        return std::ranges::all_of(
            text, [](char c) { return std::isalnum(c & 0x7f) != 0 || c == '_' || c == '-'; });
    };
    for (const auto& [name, value] : run.defines)
        settings += isPlain(name) && isPlain(value) ? fmt::format(" -D {}={}", name, value) : "";
    return {fmt::format("{} --path {}{}", command, path->name, settings)};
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

#include "report/Summary.h"

#include "debugger/DiagnosisText.h"
#include "debugger/Edits.h"
#include "debugger/Report.h"
#include "debugger/traces/Packing.h"
#include "io/CaseDraft.h"
#include "io/Privacy.h"
#include "io/trace/Scrubbing.h"
#include "problem/Backward.h"
#include "report/Text.h"

#include <fmt/ranges.h>

namespace convscope {
namespace {

constexpr size_t OutputsListed = 5;
constexpr size_t LongestCitation = 160;

std::string citedLine(const Run& run, const SourceLine& line)
{
    if (line.number <= 0 || !run.program)
        return {};
    const std::string source =
        sourceWithoutPaths(run.program->info().sources[size_t(line.file)].text);
    const std::vector<std::string_view> lines = sourceLines(source);
    const std::string_view text = size_t(line.number) <= lines.size() ? lines[line.number - 1] : "";
    return plainLine(text.substr(std::min(text.find_first_not_of(" \t"), text.size())),
                     LongestCitation);
}

void keepFirst(std::vector<Passage>& passages, size_t most)
{
    if (const size_t count = passages.size(); count > most) {
        passages.resize(most);
        passages.push_back(
            {"Left out", fmt::format("{} more, which the trace has.", count - most)});
    }
}

Section problemSection(const Run& run)
{
    std::vector<std::string> attributes;
    for (const auto& [key, name] : layoutFields(run.data))
        attributes.push_back(fmt::format("{} {}", key, name));
    const Problem forward = forwardOf(run.data.problem);
    if (alongAxes(forward, &Axis::padBefore) != alongAxes(forward, &Axis::padAfter))
        attributes.push_back("pads " + listText(padsOf(forward)));
    attributes.insert(attributes.begin(), problemSummary(run.data.problem));

    std::vector<std::string> path{pathSummary(run) + '.'};
    path.insert(path.end(), run.notes.begin(), run.notes.end());
    Section section{"Problem",
                    {{"Case", fmt::format("{}. {}", fmt::join(attributes, "; "),
                                          fmt::join(run.data.notes, " "))},
                     {"Path", fmt::format("{}", fmt::join(path, " "))}}};
    if (run.heldBack || run.judgement.mismatches == 0)
        section.passages.push_back({"Verdict", verdictDetail(run)});
    return section;
}

Section causeSection(const Run& run)
{
    Section section{"Cause"};
    if (const Explanation* const explanation = run.diagnosis.confirmed()) {
        std::vector<std::string> ids;
        std::string text = diagnosisSummary(run);
        for (const Cause& cause : explanation->causes) {
            ids.push_back(cause.id);
            text += ' ' + cause.where;
        }
        section.passages.push_back({fmt::format("{}", fmt::join(ids, " and ")), text});
    } else if (!run.heldBack && run.judgement.mismatches > 0) {
        section.passages.push_back({"Diagnosis", diagnosisSummary(run)});
    }
    if (const std::optional<Departure>& departure = run.departure) {
        section.passages.push_back(
            {fmt::format("First wrong step, at {}:{}",
                         run.program->info().sources[size_t(departure->line.file)].name,
                         departure->line.number),
             departure->text, citedLine(run, departure->line)});
    }
    if (const std::vector<std::string>& spots = run.diagnosis.blindSpots; !spots.empty())
        section.passages.push_back({"Blind spots", fmt::format("{}", fmt::join(spots, " "))});
    return section;
}

Section findingsSection(const Run& run, const Room& room)
{
    Section section{"Findings"};
    for (const Finding& finding : run.inspection.findings) {
        section.passages.push_back(
            {fmt::format("{}, {}", finding.isError ? "Error" : "Note", findingTitle(run, finding)),
             finding.text, finding.isError ? citedLine(run, finding.line) : ""});
    }
    keepFirst(section.passages, room.items);
    if (run.program)
        section.passages.push_back(
            {section.passages.empty() ? "None" : "Coverage", coverageText(run)});
    return section;
}

Section outputsSection(const Run& run)
{
    const Judgement& judgement = run.judgement;
    Section section{"First wrong outputs"};
    for (const Index output : firstWrongOutputs(run, OutputsListed)) {
        section.table.push_back({elementText(run.data.problem, Role::Output, output),
                                 valueText(judgement.actual.at(output)),
                                 valueText(judgement.expected(output)),
                                 fmt::format("{:.2g}", judgement.bound(output))});
    }
    if (!section.table.empty())
        section.table.insert(section.table.begin(), {"output", "actual", "expected", "bound"});
    return section;
}

Section environmentSection(const Run& run)
{
    const Environment environment = environmentOf(run);
    std::vector<std::string> parts;
    for (const EnvironmentField& field : EnvironmentFields) {
        if (const std::string& value = environment.*field.member; !value.empty())
            parts.push_back(fmt::format("{}: {}.", field.label, value));
    }
    const bool madeElsewhere = run.path == DumpPath;
    return {
        "Environment",
        {{madeElsewhere ? "Made elsewhere, and checked on" : "Reported from",
          parts.empty() ? "The trace does not say." : fmt::format("{}", fmt::join(parts, " "))}}};
}

Section notesSection(const ReportRequest& request, const Room& room)
{
    Section section{"Notes"};
    for (const auto& [selection, text] : request.notebook.bookmarks)
        section.passages.push_back({"Bookmark at " + placeText(*request.run, selection),
                                    shareableLine(text, room.letters)});
    keepFirst(section.passages, room.items);
    if (!request.notebook.notes.empty())
        section.passages.insert(section.passages.begin(),
                                {"Reporter", shareableLine(request.notebook.notes, room.letters)});
    return section;
}

} // namespace

std::string pathSummary(const Run& run)
{
    if (run.path == ProgramPath)
        return "a program, run with --exec, in " + secondsText(run.runSeconds);
    return runSummary({.path = run.path,
                       .defines = withoutPathsIn(run.defines),
                       .ranOn = run.ranOn,
                       .heldBack = run.heldBack,
                       .runSeconds = run.runSeconds});
}

std::vector<Index> firstWrongOutputs(const Run& run, size_t most)
{
    const Judgement& judgement = run.judgement;
    std::vector<Index> outputs;
    most = run.heldBack ? 0 : std::min(most, size_t(judgement.mismatches));
    for (Index output = judgement.firstWrong; outputs.size() < most; ++output) {
        if (judgement.isWrong(output))
            outputs.push_back(output);
    }
    return outputs;
}

Summary summarise(const ReportRequest& request, const Room& room)
{
    const Run& run = *request.run;
    const bool hasErrors = run.inspection.hasErrors();
    const bool onlyRounding = !hasErrors && run.verdict() == Verdict::Rounding;
    Summary summary{run.isGood()   ? Tone::Good
                    : onlyRounding ? Tone::Doubtful
                                   : Tone::Bad,
                    verdictHeadline(run)
                        + (hasErrors ? ". The checks found " + findingCounts(run) : ""),
                    {problemSection(run),
                     causeSection(run),
                     findingsSection(run, room),
                     outputsSection(run),
                     environmentSection(run),
                     notesSection(request, room),
                     {"To reproduce", reproducingCommands(request)}}};
    std::erase_if(summary.sections, [](const Section& section) {
        return section.passages.empty() && section.table.empty();
    });
    for (Section& section : summary.sections) {
        for (Passage& passage : section.passages) {
            passage.lead = shareableLine(passage.lead, room.letters);
            passage.text = shareableLine(passage.text, 3 * room.letters);
        }
    }
    return summary;
}

} // namespace convscope

#include "cli/Commands.h"
#include "debugger/Comparison.h"
#include "debugger/Edits.h"
#include "debugger/Layers.h"
#include "debugger/Report.h"
#include "debugger/ResultJson.h"
#include "debugger/traces/Outcome.h"
#include "debugger/traces/Packing.h"
#include "io/Trace.h"
#include "process/Words.h"
#include "tensor/InputError.h"

#include <fmt/ranges.h>

namespace convscope {
namespace {

/// What an opened trace holds besides its run.
std::string savedText(const Run& run)
{
    std::vector<std::vector<std::string>> rows;
    for (const EnvironmentField& field : EnvironmentFields) {
        if (const std::string& value = run.saved->environment.*field.member; !value.empty())
            rows.push_back({std::string(field.label), value});
    }
    if (!run.command.empty())
        rows.push_back({"Command", run.command});
    std::string text = "\nThe reporter's machine:\n" + table(rows);
    const auto& [notes, bookmarks] = run.saved->notebook;
    // Indented, so that a stranger's lines cannot pass for ours.
    const auto quoted = [](std::string_view words) {
        std::string lines;
        for (const std::string_view line : sourceLines(words))
            lines += fmt::format("  | {}\n", line);
        return lines;
    };
    if (!notes.empty())
        text += "\nNotes:\n" + quoted(notes);
    if (!bookmarks.empty())
        text += "\nBookmarks:\n";
    for (const Bookmark& bookmark : bookmarks)
        text += fmt::format("  {}\n{}", placeText(run, bookmark.selection),
                            bookmark.text.empty() ? "" : quoted(bookmark.text));
    return text;
}

Json checkJson(const Run& run)
{
    std::vector<Json::Member> members = resultJson(run).members();
    if (run.saved) {
        const Notebook& notebook = run.saved->notebook;
        members.emplace_back("trace",
                             Json::object({{"environment", environmentJson(run.saved->environment)},
                                           {"command", run.command.empty() ? Json() : run.command},
                                           {"notes", notebook.notes},
                                           {"bookmarks", bookmarksJson(notebook, run.data.problem)},
                                           {"judged_alike", disagreementWithReporter(run).empty()},
                                           {"recorded_steps", run.saved->showsRecording}}));
    }
    return Json::object(members);
}

Outcome checkOne(const Run& run, const Options& options)
{
    saveRunFiles(run, options);
    const ExitStatus status = run.isGood() ? AllWell : KernelWrong;
    if (options.json)
        return {checkJson(run).dump(), status};
    std::string text = caseText(run.data) + runText(run);
    if (run.verdict() == Verdict::Mismatch && (run.program || run.diagnosis.confirmed())
        && !run.heldBack)
        text += "  To see its terms, run this again with `step` in place of `check`.\n";
    return {run.saved ? text + savedText(run) : text, status};
}

Outcome checkAll(const Case& data, const Options& options, Devices& devices)
{
    if (!options.trace.empty() || !options.saveOutput.empty() || !options.saveVariation.empty())
        refuse("--trace and the --save options keep one path's run; choose it with --path");
    Outcome outcome;
    std::vector<Json> results;
    std::vector<std::vector<std::string>> rows(1);
    for (const ComparisonColumn& column : comparisonColumns())
        rows[0].emplace_back(column.title);
    std::map<std::string, std::vector<std::string>> pathsByPlace;
    const std::vector<Declined> declined =
        runAllPaths(data, options.path, devices, [&](const Run& run) {
            results.push_back(resultJson(run));
            rows.emplace_back();
            for (const ComparisonRow::Cell& cell : comparisonRow(run).cells)
                rows.back().push_back(cell.text);
            if (!run.heldBack)
                pathsByPlace[run.ranOn].push_back(run.path);
            if (!run.isGood()) {
                outcome.text += runText(run);
                outcome.status = KernelWrong;
            }
            return true;
        });
    outcome.text = caseText(data) + '\n' + table(rows) + outcome.text + '\n';
    for (const auto& [place, paths] : pathsByPlace)
        outcome.text += fmt::format("On {}: {}\n", place, fmt::join(paths, ", "));
    if (results.empty())
        refuse("no path can run this; {}: {}", declined.front().path, declined.front().reason);
    std::vector<Json> reasons;
    for (const auto& [path, reason] : declined) {
        reasons.push_back(Json::object({{"path", path}, {"reason", reason}}));
        outcome.text += fmt::format("{} cannot run this: {}\n", path, reason);
    }
    if (options.json)
        outcome.text =
            Json::object({{"results", Json::array(results)}, {"declined", Json::array(reasons)}})
                .dump();
    return outcome;
}

} // namespace

void saveRunFiles(const Run& run, const Options& options, const Notebook& earlier)
{
    const Case program{.sourceFiles = splitWords(options.path.command)};
    for (const std::string& file : {options.saveOutput, options.saveVariation, options.trace})
        requireNotAnInput(file, program);
    if (!options.saveOutput.empty())
        saveOutput(options.saveOutput, run);
    if (!options.saveVariation.empty())
        saveVariation(options.saveVariation, run);
    if (options.trace.empty())
        return;
    Notebook notebook = run.saved ? run.saved->notebook : earlier;
    if (options.note)
        notebook.notes += (notebook.notes.empty() ? "" : "\n") + *options.note;
    const Selection selection = run.saved ? run.saved->trace->selection
                                          : selectionAtFault(std::make_shared<const Run>(run));
    saveTrace(options.trace, run, selection, notebook);
}

Outcome checkCommand(const Options& options, Devices& devices)
{
    if (options.again)
        return checkAgainCommand(options, devices);
    if (!options.filter.empty() || hasSeveralLayers(options.request))
        return checkLayersCommand(options, devices);
    if (showsSavedTrace(options.request, options.path) && options.saveCase.empty())
        return checkOne(openTrace(options.request.source, options.path).run, options);
    const Case data = openCase(options.request, options.path);
    if (!options.saveCase.empty())
        saveCase(options.saveCase, data);
    if (options.path.name == "all" || (!options.path.isChosen() && !data.actual))
        return checkAll(data, options, devices);
    return checkOne(runPath(data, options.path, devices), options);
}

} // namespace convscope

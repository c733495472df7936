#include "cli/Commands.h"
#include "debugger/Comparison.h"
#include "debugger/Layers.h"
#include "debugger/Report.h"
#include "debugger/ResultJson.h"
#include "tensor/InputError.h"

#include <fmt/ranges.h>

namespace convscope {
namespace {

void saveFiles(const Run& run, const Options& options)
{
    if (!options.saveOutput.empty())
        saveOutput(options.saveOutput, run);
    if (!options.saveVariation.empty())
        saveVariation(options.saveVariation, run);
    if (!options.trace.empty())
        saveTraceAtFault(options.trace, run);
}

Outcome checkOne(const Run& run, const Options& options)
{
    saveFiles(run, options);
    const ExitStatus status = run.isGood() ? AllWell : KernelWrong;
    if (options.json)
        return {resultJson(run).dump(), status};
    std::string text = caseText(run.data) + runText(run);
    if (run.verdict() == Verdict::Mismatch && (run.program || run.diagnosis.confirmed())
        && !run.heldBack)
        text += "  To see its terms, run this again with `step` in place of `check`.\n";
    return {text, status};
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

void saveTraceAtFault(const std::string& file, const Run& run)
{
    Session session(std::make_shared<const Run>(run));
    session.selectOpening();
    session.selectFirstWrong();
    saveTrace(file, run, session.selection());
}

Outcome checkCommand(const Options& options, Devices& devices)
{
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

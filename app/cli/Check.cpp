#include "cli/Commands.h"
#include "debugger/Report.h"
#include "tensor/InputError.h"

namespace convscope {
namespace {

void saveFiles(const Run& run, const Options& options)
{
    if (!options.saveOutput.empty())
        saveOutput(options.saveOutput, run);
    if (!options.trace.empty()) {
        Session session(std::make_shared<const Run>(run));
        session.selectOpening();
        session.selectFirstWrong();
        saveTrace(options.trace, run, session.selection());
    }
}

Outcome checkOne(const Run& run, const Options& options)
{
    saveFiles(run, options);
    const ExitStatus status = run.isGood() ? AllWell : KernelWrong;
    if (options.json)
        return {resultJson(run).dump(), status};
    std::string text = caseText(run.data) + runText(run);
    if (run.judgement.mismatches > 0 && run.program)
        text += "  To see its terms, run this again with `step` in place of `check`.\n";
    return {text, status};
}

Outcome checkAll(const Case& data, const Options& options, Devices& devices)
{
    if (!options.trace.empty() || !options.saveOutput.empty())
        refuse("--trace and --save-output keep one path's run; choose it with --path");
    Outcome outcome{caseText(data)};
    std::vector<Json> results;
    const std::vector<Declined> declined =
        runAllPaths(data, options.path, devices, [&](const Run& run) {
            results.push_back(resultJson(run));
            outcome.text += runText(run);
            outcome.status = run.isGood() ? outcome.status : KernelWrong;
        });
    if (results.empty())
        refuse("no path can run this; {}: {}", declined.front().path, declined.front().reason);
    std::vector<Json> reasons;
    for (const auto& [path, reason] : declined) {
        reasons.push_back(Json::object({{"path", path}, {"reason", reason}}));
        outcome.text += fmt::format("\n{} cannot run this: {}\n", path, reason);
    }
    if (options.json)
        outcome.text =
            Json::object({{"results", Json::array(results)}, {"declined", Json::array(reasons)}})
                .dump();
    return outcome;
}

} // namespace

Outcome checkCommand(const Options& options, Devices& devices)
{
    if (showsSavedTrace(options.request, options.path))
        return checkOne(openTrace(options.request.source).run, options);
    const Case data = openCase(options.request);
    if (options.path.name == "all" || (options.path.name.empty() && !data.actual))
        return checkAll(data, options, devices);
    return checkOne(runPath(data, options.path, devices), options);
}

} // namespace convscope

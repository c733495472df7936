#include "debugger/traces/Diff.h"

#include "cli/Commands.h"
#include "debugger/Report.h"
#include "debugger/ResultJson.h"
#include "debugger/SavedRun.h"
#include "debugger/traces/Again.h"
#include "debugger/traces/Packing.h"

namespace convscope {
namespace {

std::string diffText(const RunDiff& diff, const std::array<std::string, 2>& titles)
{
    std::vector<std::vector<std::string>> rows{{"", "", titles[0], titles[1]}};
    for (const RunDiff::Row& row : diff.rows)
        rows.push_back({row.differs() ? "*" : "", row.label, row.values[0],
                        row.differs() ? row.values[1] : "the same"});
    std::string text = fmt::format("\n{}\n{}\n{}\n", table(rows), diff.outputs, diff.steps.summary);
    for (size_t i = 0; diff.steps.sides && i < titles.size(); ++i) {
        const StepDiff::Side& side = (*diff.steps.sides)[i];
        text += fmt::format("  {}: {}\n    {}\n", titles[i], side.place, side.text);
    }
    return text;
}

std::shared_ptr<const Run> runInTrace(const std::string& file, const PathRequest& settings)
{
    if (!isTraceFile(file))
        refuse("{} is not a trace; `check --trace` saves one", file);
    return std::make_shared<const Run>(openTrace(file, settings).run);
}

} // namespace

Outcome diffCommand(const Options& options, Devices& /*devices*/)
{
    const RunPair runs{runInTrace(options.request.source, options.path),
                       runInTrace(options.otherTrace, options.path)};
    const RunDiff diff = diffRuns(runs, options.path.progress);
    const Problem& problem = runs[0]->data.problem;
    return {options.json ? diffJson(diff, problem).dump()
                         : problemSummary(problem) + '\n'
                               + diffText(diff, {options.request.source, options.otherTrace}),
            diff.agrees() ? AllWell : KernelWrong};
}

Outcome checkAgainCommand(const Options& options, Devices& devices)
{
    if (!options.request.flags.empty())
        refuse("{} is set, but a trace's case cannot be changed",
               options.request.flags.begin()->first);
    const std::shared_ptr<const Run> saved = runInTrace(options.request.source, options.path);
    const auto here = std::make_shared<const Run>(concerning(
        "--again", [&] { return runAgain(*saved, saved->data, options.path, devices); }));
    // A bookmark is a place in the trace's own kernel, which this build may not have.
    const Notebook& notebook = saved->saved->notebook;
    const bool hasSameSteps = !options.path.isChosen() && !saved->saved->showsRecording;
    saveRunFiles(*here, options, hasSameSteps ? notebook : withBookmarksAsNotes(notebook, *saved));
    const RunDiff diff = diffRuns({saved, here}, options.path.progress);
    const ExitStatus status = here->isGood() ? AllWell : KernelWrong;
    if (!options.json)
        return {caseText(here->data) + runText(*here) + diffText(diff, {"the trace", "here"}),
                status};
    std::vector<Json::Member> members = resultJson(*here).members();
    members.emplace_back("diff", diffJson(diff, here->data.problem));
    return {Json::object(members).dump(), status};
}

} // namespace convscope

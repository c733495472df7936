// What a shrink found, as text, as JSON and as files.
#include "debugger/Report.h"
#include "debugger/ResultJson.h"
#include "debugger/Saving.h"
#include "debugger/Shrink.h"
#include "debugger/reruns/Reproduction.h"
#include "io/Descriptor.h"

namespace convscope {
namespace {

std::string outputsText(const Problem& problem)
{
    const Index count = elementCount(problem.outputShape());
    return fmt::format("{} output{}", countText(count), count == 1 ? "" : "s");
}

std::string attemptText(const Attempt& attempt)
{
    return attempt.run ? runText(*attempt.run) : '\n' + attempt.detail + '\n';
}

std::string passingText(const Shrunk& shrunk)
{
    if (!shrunk.passing)
        return shrunk.cancelled ? "" : "No problem that was tried near it passes.\n";
    const auto& [data, difference, command] = *shrunk.passing;
    return fmt::format("The nearest that passes is {}, where {}{}\n", descriptorOf(data.problem),
                       difference, command.empty() ? "." : ":\n  " + command);
}

Json commandJson(const std::string& command)
{
    return command.empty() ? Json() : command;
}

} // namespace

void saveShrunk(const std::string& folder, Shrunk& shrunk, const PathRequest& request)
{
    saveCase(folder, shrunk.smallest);
    shrunk.command =
        commandForFile(folder + (folder.ends_with('/') ? "" : "/") + "case.json", request);
}

std::string shrunkText(const Shrunk& shrunk)
{
    std::string text = problemSummary(shrunk.original) + '\n';
    if (!shrunk.fails())
        return text + attemptText(shrunk.attempt)
               + "\nIt does not fail, so there is nothing to shrink. `sweep` looks for a problem "
                 "that does.\n";
    const Problem& smallest = shrunk.smallest.problem;
    text += fmt::format("It fails: {}.\n", shrunk.failure);
    for (const std::string& note : shrunk.notes)
        text += note + '\n';
    text +=
        fmt::format("\n{} {} runs, the smallest that fails in the same way has {}, of {}:\n{}\n",
                    shrunk.cancelled ? "Cancelled after" : "After", countText(shrunk.runs),
                    outputsText(smallest), countText(elementCount(shrunk.original.outputShape())),
                    problemSummary(smallest));
    text += attemptText(shrunk.attempt) + '\n' + passingText(shrunk);
    return text
           + (shrunk.command.empty()
                  ? "No flags make the failing case's tensors. --save-case FOLDER saves them, and "
                    "gives the command.\n"
                  : fmt::format("To see the failure:\n  {}\n", shrunk.command));
}

Json shrunkJson(const Shrunk& shrunk)
{
    const Problem& smallest = shrunk.smallest.problem;
    const auto& passing = shrunk.passing;
    return Json::object({
        {"original", descriptorOf(shrunk.original)},
        {"failure", shrunk.fails() ? shrunk.failure : Json()},
        {"problem", descriptorOf(smallest)},
        {"elements", elementCount(smallest.outputShape())},
        {"command", commandJson(shrunk.command)},
        {"detail", shrunk.attempt.detail},
        {"result", shrunk.attempt.run ? resultJson(*shrunk.attempt.run) : Json()},
        {"passing", passing ? Json::object({{"problem", descriptorOf(passing->data.problem)},
                                            {"difference", passing->difference},
                                            {"command", commandJson(passing->command)}})
                            : Json()},
        {"notes", shrunk.notes},
        {"runs", shrunk.runs},
        {"cancelled", shrunk.cancelled},
    });
}

} // namespace convscope

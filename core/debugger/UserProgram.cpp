#include "debugger/UserProgram.h"

#include "debugger/Breakdown.h"
#include "debugger/Judging.h"
#include "debugger/Saving.h"
#include "debugger/reruns/Resizing.h"
#include "io/Npy.h"
#include "io/Privacy.h"
#include "io/ShapeHints.h"
#include "problem/Backward.h"
#include "process/TemporaryFolder.h"
#include "process/Watch.h"
#include "process/Words.h"

#include <filesystem>

namespace convscope {
namespace {

/// In one pass, so that a value with braces in it stays as it is.
std::string withValues(std::string_view word, const Defines& values)
{
    std::string result;
    while (!word.empty()) {
        const size_t close = word[0] == '{' ? word.find('}') : word.npos;
        const auto found =
            close == word.npos ? values.end() : values.find(std::string(word.substr(1, close - 1)));
        result += found == values.end() ? word.substr(0, 1) : found->second;
        word.remove_prefix(found == values.end() ? 1 : close + 1);
    }
    return result;
}

std::vector<std::string> commandWords(const PathRequest& request, Defines values)
{
    std::vector<std::string> words = splitWords(request.command);
    if (request.command.find("{output}") == std::string::npos)
        refuse("it needs {{output}} where the program takes the .npy file to write, as in "
               "'python3 conv.py {{case}} {{output}}'");
    if (const size_t equals = words[0].find('='); equals < words[0].find('/'))
        refuse("no shell runs it, so put `env` before {}", words[0]);
    for (const auto& [name, value] : request.defines) {
        if (request.command.find('{' + name + '}') == std::string::npos)
            refuse("{0} is set, but the command has no {{{0}}} to take it", name);
        values.emplace(name, value);
    }
    for (std::string& word : words)
        word = withValues(word, values);
    return words;
}

/// What it last printed, indented, to go after a message.
std::string lastWords(const Watched& watched)
{
    if (watched.errors.empty() && watched.output.empty())
        return ". It printed nothing.";
    std::string text = watched.errors.empty() ? ". It printed no errors, and its output ends:"
                                              : ". Its error output ends:";
    for (const char letter : '\n' + (watched.errors.empty() ? watched.output : watched.errors))
        text += letter == '\n' ? "\n    " : letter == '\t' ? "    " : std::string(1, letter);
    return text;
}

/// Python and others start their last line with the kind of error, and go on to its values.
std::string errorKind(const Watched& watched)
{
    const std::string line = watched.errors.substr(watched.errors.rfind('\n') + 1);
    const std::string first = line.substr(0, line.find_first_of(": "));
    return first.ends_with("Error") || first.ends_with("Exception") ? " after " + first : "";
}

Tensor readOutput(const std::string& file, const Case& data)
{
    const Problem& problem = data.problem;
    const DType type = problem.types.output;
    const Tensor stored =
        parseNpy(readFile(file), type == DType::BF16 ? std::optional(type) : std::nullopt);
    if (stored.type() != type)
        refuse("it holds {0}, but the case's output is {1}; save {1}, or give --output-dtype {0}",
               traits(stored.type()).name, traits(type).name);
    const AxisOrder order =
        data.outputOrder.empty() ? plainOrder(problem.rank + 2) : data.outputOrder;
    const Layout layout(problem.outputShape(), order);
    if (stored.shape() == layout.storedShape())
        return stored.viewed(layout);
    const bool comparable = stored.shape().size() == order.size()
                            && order.size() == problem.rank + 2
                            && problem.gradient == Gradient::None;
    refuse("it is {}, but must be {} in {}{}", shapeText(stored.shape()),
           shapeText(layout.storedShape()), axisOrderName(order, outputLetters(problem)),
           comparable && stored.size() > 0
               ? shapeHints(problem, stored.viewed(stored.layout().readAs(order)))
               : "");
}

/// The output is in the case's layout.
Execution executeUserProgram(const Case& data, const PathRequest& request)
{
    const TemporaryFolder folder;
    const std::string file = folder / "output.npy";
    const std::vector<std::string> words = concerning("--exec", [&] {
        return commandWords(request, {{"case", folder / "case/case.json"}, {"output", file}});
    });
    saveCase(folder / "case", data);

    const std::string name = fileNameOf(words[0]);
    const std::string activity = "waiting for " + name;
    bool cancelled = false;
    const Watched watched = watchProgram(words, [&](double seconds) {
        if (seconds >= request.timeLimit)
            return false;
        cancelled = request.progress && !request.progress(activity, seconds / request.timeLimit);
        return !cancelled;
    });
    if (request.progress)
        request.progress("finished", 1);

    const auto failure = [&](const std::string& symptom, std::string_view more = {}) {
        return Breakdown(fmt::format("{} {}{}{}", name, symptom, more, lastWords(watched)),
                         symptom + errorKind(watched));
    };
    if (cancelled)
        refuse("{} was stopped", name);
    if (!watched.ending)
        throw failure(fmt::format("{} in {} s", HangSymptom, request.timeLimit),
                      ", and was killed; --time-limit gives it longer");
    if (watched.ending->status == DeclinedStatus)
        refuse("{} declined this problem{}", name, lastWords(watched));
    if (!watched.ending->isSuccess())
        throw failure(watched.ending->text());
    if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored))
        throw failure("left no file at {output}");
    try {
        return {readOutput(file, data), watched.seconds, name};
    } catch (const InputError& error) {
        throw failure("left a wrong file at {output}", fmt::format(": {}", error.what()));
    }
}

} // namespace

Run runUserProgram(const Case& data, const PathRequest& request)
{
    const Execution execution = executeUserProgram(data, request);

    Run run{.data = data,
            .path = std::string(ProgramPath),
            .defines = request.defines,
            .checks = request.checks,
            .ranOn = execution.ranOn,
            .runSeconds = execution.seconds,
            .command = commandWithoutPaths(request.command)};
    // The program saw the case's layouts, but not the gaps that they may have had.
    run.data.inMemory = denseMemory(data, data);
    if (!execution.output.layout().isRowMajor())
        run.data.inMemory[Role::Output] = execution.output;
    judgeOutput(run, execution.output, request);
    if (std::optional<Finding> finding =
            repeatRun(run, [&] { return executeUserProgram(data, request); }))
        run.inspection.findings.push_back(std::move(*finding));
    return run;
}

} // namespace convscope

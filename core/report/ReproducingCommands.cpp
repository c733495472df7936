#include "debugger/Opening.h"
#include "debugger/reruns/Reproduction.h"
#include "io/Files.h"
#include "io/Privacy.h"
#include "process/Words.h"
#include "report/Summary.h"
#include "report/Text.h"
#include "resources/Resources.h"

#include <fmt/ranges.h>

#include <filesystem>

namespace convscope {
namespace {

/// Enough to see again a result that comes and goes.
constexpr Index RepeatsForVariation = 20;

/// The words that make a case with no file; none if only its tensors can.
std::vector<std::string> wordsForCase(const Case& data)
{
    // With no shader in the request, no launch file is read.
    if (const std::string command = commandForCase(data, {}); !command.empty()) {
        const std::vector<std::string> words = splitWords(command);
        return {words.begin() + 2, std::ranges::find(words, "--path")};
    }
    for (const Resource& built : resources()) {
        const std::filesystem::path file(built.name);
        const std::string name = std::string(ExamplePrefix) + file.stem().string();
        if (file.parent_path() != "examples" || file.extension() != ".json")
            continue;
        if (std::vector<std::string> words = wordsFromExample(name, data); !words.empty())
            return words;
    }
    return {};
}

PathRequest requestThatMade(const Run& run)
{
    PathRequest request{.name = run.path, .checks = run.checks};
    for (const auto& [name, value] : run.defines)
        request.defines[name] = withoutPaths(valueWithoutPaths(value));
    if (run.variation && run.checks.repeat == 1)
        request.checks.repeat = RepeatsForVariation;
    const auto* const shader = dynamic_cast<const ShaderProgram*>(run.program.get());
    request.interpret = shader && !run.onDevice && !run.heldBack;
    if (run.path == ProgramPath) {
        request.command = run.command.empty() ? "PROGRAM {case} {output}" : run.command;
    } else if (std::ranges::count(builtInPaths(), run.path, &Path::name) == 0) {
        request.shader = fileNameOf(run.path);
        if (shader && shader->shader().subgroupSize != Shader().subgroupSize)
            request.subgroupSize = shader->shader().subgroupSize;
    }
    return request;
}

} // namespace

std::vector<Passage> reproducingCommands(const ReportRequest& request)
{
    const Run& run = *request.run;
    const std::string name = request.traceName();
    const std::string trace = name.starts_with('-') ? "./" + name : name;
    const std::string unsaved =
        request.trace.empty() ? fmt::format(
            " No trace was saved with this report; --trace {} saves one to attach.", trace)
                              : "";
    const Passage saved{"See the saved output", "It needs the trace, and no GPU." + unsaved,
                        plainLine(shellText({"convscope", "check", trace}))};
    if (run.path == DumpPath)
        return {saved};

    const PathRequest path = requestThatMade(run);
    if (!path.shader.empty() && run.program && !request.trace.empty()) {
        return {{"Run it again", "The trace has the shader and the tensors.",
                 saved.code + (path.interpret ? " --again --device interpreter" : " --again")},
                saved};
    }
    const std::vector<std::string> words = wordsForCase(run.data);
    std::vector<std::string_view> needs;
    if (!path.command.empty())
        needs.emplace_back(
            path.command.find("...") == std::string::npos
                ? "the program"
                : "the program, with its folders and variables in place of each ... here");
    if (!path.shader.empty())
        needs.emplace_back("the shader with its launch file");
    if (words.empty())
        needs.emplace_back("the trace's tensors");
    const Passage again{"Run it again",
                        needs.empty() ? "It needs no file."
                                      : fmt::format("It needs {}.{}", fmt::join(needs, ", and "),
                                                    words.empty() ? unsaved : ""),
                        plainLine(commandWith(words.empty() ? std::vector{trace} : words, path))};
    return !words.empty() && request.trace.empty() ? std::vector{again} : std::vector{again, saved};
}

} // namespace convscope

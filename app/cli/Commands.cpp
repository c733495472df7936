#include "cli/Commands.h"

#include "options/Interruption.h"
#include "tensor/InputError.h"

#include <ostream>

namespace convscope {
namespace {

using Command = Outcome (*)(const Options&, Devices&);

constexpr auto Commands = std::to_array<Named<Command>>({{"check", checkCommand},
                                                         {"step", stepCommand},
                                                         {"sweep", sweepCommand},
                                                         {"shrink", shrinkCommand},
                                                         {"report", reportCommand},
                                                         {"diff", diffCommand},
                                                         {"show", showCommand},
                                                         {"layers", layersCommand},
                                                         {"init", initCommand},
                                                         {"lessons", lessonsCommand},
                                                         {"paths", pathsCommand}});

} // namespace

ExitStatus runCommandLine(const std::vector<std::string>& arguments, Devices& devices,
                          std::ostream& out, std::ostream& err, const Progress& progress)
{
    // It outlives the printing, so that what was found before Ctrl+C is still shown.
    std::optional<Interruption> interruption;
    try {
        std::optional<Options> options = parseCommandLine(arguments, out);
        if (!options)
            return AllWell;
        const bool reruns = options->command == "sweep" || options->command == "shrink";
        options->path.progress = reruns || !options->path.command.empty()
                                     ? interruption.emplace().cancelling(progress)
                                     : progress;
        const Outcome outcome =
            rowNamed(Commands, "command", options->command).value(*options, devices);
        if (!(out << (options->json ? outcome.text + '\n' : printable(outcome.text)) << std::flush))
            refuse("cannot write to standard output");
        return outcome.status;
    } catch (const std::exception&) {
        err << "convscope: " << printable(currentErrorMessage()) << '\n';
        return BadInput;
    }
}

std::string table(const std::vector<std::vector<std::string>>& rows)
{
    std::vector<size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (size_t i = 0; i < row.size(); ++i)
            widths[i] = std::max(widths[i], row[i].size());
    }
    std::string text;
    for (const auto& row : rows) {
        for (size_t i = 0; i < row.size(); ++i)
            text += fmt::format("  {:{}}", row[i], widths[i]);
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

} // namespace convscope

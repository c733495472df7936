#include "debugger/Shrink.h"

#include "cli/Commands.h"

#include <filesystem>

namespace convscope {

Outcome shrinkCommand(const Options& options, Devices& devices)
{
    // Found out afterwards, either of these would waste the search.
    if (!options.trace.empty() && !isTraceFile(options.trace))
        refuse("{}: a trace's name must end in {}", options.trace, TraceExtension);
    if (std::error_code ignored; std::filesystem::exists(options.saveCase, ignored))
        refuse("--save-case is {}, which exists, and is not overwritten", options.saveCase);

    Shrunk shrunk = shrink(openCase(options.request, options.path), options.path, devices);
    if (!options.saveCase.empty())
        saveShrunk(options.saveCase, shrunk, options.path);
    if (!options.trace.empty() && shrunk.attempt.run)
        saveRunFiles(*shrunk.attempt.run, options);
    else if (!options.trace.empty())
        shrunk.notes.emplace_back("There is no output, so no trace was saved.");
    return {options.json ? shrunkJson(shrunk).dump() : shrunkText(shrunk),
            shrunk.fails() ? KernelWrong : AllWell};
}

} // namespace convscope

#include "debugger/traces/Again.h"

#include "debugger/SavedRun.h"
#include "io/Trace.h"

namespace convscope {

std::unique_ptr<Program> nearestKernel(const Trace& trace, const Case& data)
{
    const Path& path = findPath(trace.path);
    if (path.isGpu())
        refuse("it has no SPIR-V for {}", trace.path);
    try {
        return path.make(data, trace.variant);
    } catch (const InputError&) {
        // These three depend on the processor.
        Defines portable = trace.variant;
        std::erase_if(portable, [](const auto& entry) {
            return entry.first == "isa" || entry.first == "fused" || entry.first == "dot";
        });
        return path.make(data, portable);
    }
}

std::string whyNotAgain(const Run& opened)
{
    if (!opened.saved)
        return "this run was made here, and is not from a trace";
    const Trace& trace = *opened.saved->trace;
    if (trace.shader || trace.recording)
        return {};
    return trace.command.empty()
               ? "its output was made elsewhere, so it has no path to run"
               : fmt::format(
                   "its output came from a program, and a trace's command never runs. It was: {}",
                   trace.command);
}

Run runAgain(const Run& run, Case data, PathRequest request, Devices& devices)
{
    data.actual.reset();
    data.inMemory.erase(Role::Output);
    if (request.isChosen())
        return runPath(data, request, devices);
    if (const std::string why = whyNotAgain(run); !why.empty())
        refuse("{}", why);
    if (!request.defines.empty())
        refuse("-D {} is set, but a trace runs as it was built; choose a path to change that",
               request.defines.begin()->first);
    constexpr Index MostSavedRepeats = 100;
    const Trace& trace = *run.saved->trace;
    request.name = run.path;
    request.defines = run.defines;
    request.checks.banks = run.checks.banks;
    if (request.checks.repeat == 1)
        request.checks.repeat = std::clamp<Index>(trace.repeat, 1, MostSavedRepeats);
    return runProgram(data,
                      trace.shader ? bindShader(*trace.shader, data) : nearestKernel(trace, data),
                      request, devices);
}

} // namespace convscope

#include "debugger/traces/Export.h"

#include "debugger/Report.h"
#include "debugger/Shrink.h"
#include "debugger/Suiting.h"
#include "debugger/reruns/Failure.h"
#include "debugger/reruns/Resizing.h"
#include "debugger/traces/Again.h"
#include "debugger/traces/Packing.h"
#include "io/Descriptor.h"

namespace convscope {
namespace {

std::string whyNotRerun(const Run& run)
{
    if (run.path == DumpPath)
        return "its output was made elsewhere";
    return run.saved && !whyNotAgain(run).empty() ? "a trace's command never runs" : "";
}

} // namespace

std::string whyNotGenerated(const Run& run)
{
    return isGenerated(run.data) ? "its data is generated already" : whyNotRerun(run);
}

std::string whyNotShrunk(const Run& run)
{
    if (run.isGood())
        return "it does not fail";
    const std::string why = whyNotRerun(run);
    const bool isBuiltIn = std::ranges::count(builtInPaths(), run.path, &Path::name) > 0;
    return why.empty() && run.saved && !isBuiltIn ? "other sizes need the shader's own files" : why;
}

Export withGeneratedData(Export whole, const PathRequest& request, Devices& devices)
{
    const Run& run = *whole.run;
    Case base = run.data;
    for (const Role role : base.operandRoles())
        base.generated.try_emplace(role);
    Attempt attempt{.run = runAgain(run, resized(base, base.problem),
                                    run.saved ? withoutPath(request) : request, devices)};
    if (attempt.run->diagnosis.cancelled)
        refuse("it was cancelled");
    const std::string_view outcome = run.isGood() ? "pass" : "fail in the same way";
    if (!(run.isGood() ? attempt.run->isGood() : Failure({.run = run}).isSharedBy(attempt)))
        refuse("it does not {} on generated data. {}", outcome, verdictHeadline(*attempt.run));
    whole.changes += fmt::format(
        "It does {} on generated data, which takes the place of your tensors. ", outcome);
    whole.run = std::make_shared<const Run>(std::move(attempt.run.value()));
    return whole;
}

Export shrunkExport(const Export& whole, const PathRequest& request, Devices& devices)
{
    Shrunk shrunk = shrink(whole.run->data, request, devices);
    if (shrunk.cancelled)
        refuse("it was cancelled");
    if (!shrunk.fails() || !shrunk.attempt.run)
        refuse("it did not fail in the same way when it ran again. {}", shrunk.attempt.detail);
    const auto run = std::make_shared<const Run>(std::move(shrunk.attempt.run.value()));
    std::string changes =
        fmt::format("{}It is shrunk to {}, which still fails: {}. ", whole.changes,
                    descriptorOf(run->data.problem), shrunk.failure);
    for (const std::string& note : shrunk.notes)
        changes += note + ' ';
    return {run, selectionAtFault(run), withBookmarksAsNotes(whole.notebook, *whole.run), changes};
}

} // namespace convscope

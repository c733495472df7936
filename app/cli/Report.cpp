#include "cli/Commands.h"
#include "io/Files.h"
#include "process/Words.h"
#include "report/Reports.h"
#include "report/Text.h"
#include "tensor/InputError.h"

#include <filesystem>

namespace convscope {
namespace {

const ReportFormat& chosenFormat(const Options& options)
{
    const std::string& file = options.reportFile;
    if (options.format.empty())
        return file.empty() ? reportFormats().front() : reportFormatOf(file);
    const ReportFormat& format = reportFormatNamed(options.format);
    if (file.empty() && format.extension == ".png")
        refuse("a PNG cannot be printed; name a file for it with -o");
    if (!file.empty() && extensionOf(file) != format.extension)
        refuse("{}: the name of a {} report must end in {}", file, format.name, format.extension);
    return format;
}

Session reportedSession(const Options& options, Devices& devices)
{
    if (options.path.name == "all")
        refuse("a report is of one path's run; choose it with --path");
    return openSession(options.request, options.path, devices, [](Session& session) {
        session.selectOpening();
        session.selectFirstWrong();
    });
}

/// The trace to save with the report: the one that was asked for, or one that a script needs.
std::string traceToSave(const Options& options, const Run& run, const ReportFormat& format)
{
    if (!options.trace.empty() || isTraceFile(options.request.source) || format.extension != ".py"
        || !scriptNeedsTrace(run.data))
        return options.trace;
    if (options.reportFile.empty())
        refuse("the script reads its large tensors from a trace; save one with --trace");
    std::string file = std::filesystem::path(options.reportFile).replace_extension(TraceExtension);
    if (std::error_code ignored; std::filesystem::exists(file, ignored))
        refuse("the script reads its large tensors from {0}, which exists and is not overwritten; "
               "--trace {0} replaces it",
               file);
    return file;
}

} // namespace

Outcome reportCommand(const Options& options, Devices& devices)
{
    const ReportFormat& format = chosenFormat(options);
    const std::string& file = options.reportFile;
    Session session = reportedSession(options, devices);
    moveTo(session, options.target);
    const Frame frame = session.frame();
    const Run& run = *frame.run;
    requireNotAnInput(file, run);
    requireNotAnInput(file, Case{.sourceFiles = splitWords(options.path.command)});
    const std::string trace = traceToSave(options, run, format);
    ReportRequest request{frame.run, frame.selection, run.saved ? run.saved->notebook : Notebook(),
                          trace, options.path.progress};
    if (options.note)
        request.notebook.notes += (request.notebook.notes.empty() ? "" : "\n") + *options.note;
    // A script takes only the operands from a trace, so it need not be of this run.
    if (trace.empty() && isTraceFile(options.request.source)
        && (!options.path.isChosen() || format.extension == ".py"))
        request.trace = options.request.source;

    const std::string bytes = makeReport(request, format);
    std::string text;
    if (!trace.empty()) {
        saveTrace(trace, run, frame.selection, request.notebook);
        text = fmt::format("Saved {}, which holds the tensors and the kernel's source.\n", trace);
    }
    if (file.empty())
        return {withEachReplaced(bytes, "\r\n", "\n")};
    writeFile(file, {bytes});
    return {fmt::format("Saved {} ({} bytes). {}\n{}", file, countText(std::ssize(bytes)),
                        format.holds, text)};
}

} // namespace convscope

#include "report/Reports.h"

#include "debugger/Describe.h"
#include "io/Files.h"
#include "report/Writers.h"
#include "tensor/InputError.h"

namespace convscope {
namespace {

std::string anyRunCan(const Run& /*run*/)
{
    return {};
}

std::string lackOfSteps(const Run& run)
{
    return run.program ? "" : whyNoSteps(run);
}

std::string lackInPyTorch(const Run& run)
{
    const Problem& problem = run.data.problem;
    if (problem.op == Op::Local)
        return "PyTorch has no locally connected layer; the NumPy script does.";
    return problem.isInteger() ? "PyTorch has no exact integer convolution; the NumPy script does."
                               : "";
}

constexpr std::string_view StepsHold =
    "The steps of one workgroup or tile: file names, line numbers, addresses, and the comment "
    "and arguments of each named scope. No tensors and no other source.";
constexpr std::string_view ScriptHolds =
    "The problem, up to 10 outputs with their expected values, and each operand of up to 1,024 "
    "values that no seed makes. Larger operands are read from the trace. No source.";

constexpr auto ReportFormats = std::to_array<ReportFormat>({
    {"markdown", "Markdown summary", ".md",
     "The problem, verdict, cause, findings, environment and notes, and the values of up to 5 "
     "outputs. No tensors, and no source beyond the lines that it cites.",
     anyRunCan, markdownReport},
    {"html", "HTML page", ".html",
     "The summary, actual and expected values of the output, the inputs and weights that pass "
     "through one workgroup's LDS and variables, and the kernel's source.",
     anyRunCan, htmlReport},
    {"png", "PNG summary", ".png",
     "A picture of the summary, with maps of where the errors are. No tensors, and no source "
     "beyond the lines that it cites.",
     anyRunCan, pngReport},
    {"perfetto", "Steps for Perfetto", ".json", StepsHold, lackOfSteps, stepsAsTraceEvents},
    {"csv", "Steps as CSV", ".csv", StepsHold, lackOfSteps, stepsAsCsv},
    {"numpy", "NumPy reproducer", ".py", ScriptHolds, anyRunCan, numpyScript},
    {"pytorch", "PyTorch reproducer", ".py", ScriptHolds, lackInPyTorch, pytorchScript},
});

} // namespace

std::string ReportRequest::traceName() const
{
    return trace.empty() ? "report.convtrace" : fileNameOf(trace);
}

void ReportRequest::advance(std::string_view activity, double done) const
{
    if (progress && !progress(activity, done))
        refuse("the report was cancelled");
}

std::span<const ReportFormat> reportFormats()
{
    return ReportFormats;
}

const ReportFormat& reportFormatNamed(std::string_view name)
{
    return rowNamed(ReportFormats, "format", name);
}

const ReportFormat& reportFormatOf(const std::string& file)
{
    const auto found =
        std::ranges::find(ReportFormats, extensionOf(file), &ReportFormat::extension);
    if (found == ReportFormats.end())
        refuse("{}: a report's name must end in .md, .html, .png, .json, .csv or .py", file);
    return *found;
}

std::string makeReport(const ReportRequest& request, const ReportFormat& format)
{
    if (const std::string reason = format.whyNot(*request.run); !reason.empty())
        refuse("{}", reason);
    request.advance("writing the report", 0);
    std::string bytes = format.write(request);
    request.advance("finished", 1);
    return bytes;
}

} // namespace convscope

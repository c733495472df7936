// A run as a file for someone who has neither its machine nor convscope. docs/reports.md has the
// formats. None holds a user name, host name, absolute path or environment variable.
#pragma once

#include "debugger/Run.h"
#include "io/Notebook.h"

namespace convscope {

struct ReportRequest {
    std::shared_ptr<const Run> run;
    /// A session's. The steps in a report are those of its unit.
    Selection selection;
    Notebook notebook;
    /// The trace that goes with the report, if one does. Only its file name is used.
    std::string trace;
    Progress progress;

    /// The file name of that trace, or the usual one.
    std::string traceName() const;
    /// Tells `progress`, and refuses if that cancels.
    void advance(std::string_view activity, double done) const;
};

struct ReportFormat {
    /// What `--format` takes.
    std::string_view name;
    std::string_view title;
    /// With its dot.
    std::string_view extension;
    /// Exactly which tensors, values and source leave the machine in it, as sentences.
    std::string_view holds;
    /// Why a run cannot have this format, as a sentence; empty if it can.
    std::string (*whyNot)(const Run& run);
    std::string (*write)(const ReportRequest& request);
};

std::span<const ReportFormat> reportFormats();
/// Refuses an unknown one.
const ReportFormat& reportFormatNamed(std::string_view name);
/// The first with the file's extension. Refuses if there is none.
const ReportFormat& reportFormatOf(const std::string& file);

/// The file's bytes. It may take seconds, and may run on any thread. Refuses a format that the run
/// cannot have.
std::string makeReport(const ReportRequest& request, const ReportFormat& format);

/// Whether a script for this case loads a tensor from the trace, which must then go with it.
bool scriptNeedsTrace(const Case& data);

} // namespace convscope

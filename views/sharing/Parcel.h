#pragma once

#include "debugger/traces/Export.h"
#include "debugger/traces/Packing.h"
#include "report/Reports.h"

#include <QImage>

namespace convscope {

/// One file that is ready to leave: the very bytes that are listed, shown and saved.
struct Parcel {
    /// A name to suggest.
    std::string name;
    Bytes bytes;
    /// Of a trace.
    std::vector<TracePart> parts;
    /// What it holds, in sentences.
    std::string holds;
    /// The start of its text, or else its picture.
    QString preview;
    QImage picture;
};

/// With no format it is the trace. A report refers to the trace by `traceName`.
Parcel parcelOf(const Export& what, const ReportFormat* format, const std::string& traceName,
                const Progress& progress);

} // namespace convscope

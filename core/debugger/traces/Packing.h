// From a run to a trace's bytes, and what is in them.
#pragma once

#include "debugger/Saving.h"
#include "io/Files.h"

namespace convscope {

/// An opened trace keeps all that the reporter saved, with this selection and notebook.
Bytes traceBytes(const Run& run, const Selection& selection, const Notebook& notebook);

/// The first error or the first wrong output, where a new trace should open.
Selection selectionAtFault(std::shared_ptr<const Run> run);

/// Refuses a name that is not a trace's, and any of the run's files but the trace that it is from.
void requireTraceTarget(const std::string& file, const Run& run);

struct TracePart {
    std::string name;
    /// "Your weights".
    std::string meaning;
    /// As it lies in the archive.
    size_t bytes = 0;
};

std::vector<TracePart> partsOfTrace(const Bytes& trace);

/// "step 41 of workgroup (0, 1, 0), thread 8, y[0,2,21,0]".
std::string placeText(const Run& run, const Selection& selection);
/// To go with another run, in which `run`'s places mean nothing: the bookmarks become notes.
Notebook withBookmarksAsNotes(const Notebook& notebook, const Run& run);

} // namespace convscope

// Runs into files and back: traces, and outputs as .npy.
#pragma once

#include "debugger/Run.h"
#include "debugger/SavedRun.h"
#include "spirv/ShaderProgram.h"

namespace convscope {

inline constexpr std::string_view TraceExtension = ".convtrace";

struct OpenedTrace {
    Run run;
    Selection selection;
    /// False if the steps here are not those that the position was saved in.
    bool positionHolds = true;
};

/// Runs no kernel at full speed and touches no device.
OpenedTrace openTrace(const std::string& file, const PathRequest& settings = {});
/// It may replace the trace that the run was opened from, but no other of its files. With no
/// notebook, an opened trace keeps its own.
void saveTrace(const std::string& file, const Run& run, const Selection& selection,
               const std::optional<Notebook>& notebook = {});
/// A case file and its tensors, as the kernel under test takes them, in a folder that is new.
void saveCase(const std::string& folder, const Case& data);
void saveOutput(const std::string& file, const Run& run);
/// For each output, how many repeated runs differed from the first.
void saveVariation(const std::string& file, const Run& run);

/// Refuses to let `file` be overwritten if the case was read from it.
void requireNotAnInput(const std::string& file, const Case& data);
/// The same, for its shader's files too.
void requireNotAnInput(const std::string& file, const Run& run);
bool isTraceFile(const std::string& file);

} // namespace convscope

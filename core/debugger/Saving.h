// Runs into files and back: traces, and outputs as .npy.
#pragma once

#include "debugger/Run.h"
#include "io/Trace.h"

namespace convscope {

struct OpenedTrace {
    Run run;
    Selection selection;
    /// False if the steps here are not those that the position was saved in.
    bool positionHolds = true;
};

/// Runs no kernel at full speed and touches no device.
OpenedTrace openTrace(const std::string& file, const PathRequest& settings = {});
void saveTrace(const std::string& file, const Run& run, const Selection& selection);
/// A case file and its tensors, as the kernel under test takes them, in a folder that is new.
void saveCase(const std::string& folder, const Case& data);
void saveOutput(const std::string& file, const Run& run);
/// For each output, how many repeated runs differed from the first.
void saveVariation(const std::string& file, const Run& run);

/// Refuses to let `file` be overwritten if the case was read from it.
void requireNotAnInput(const std::string& file, const Case& data);
bool isTraceFile(const std::string& file);

} // namespace convscope

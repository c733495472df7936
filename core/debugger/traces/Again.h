// Running a path once more, on this machine. Nothing runs unless the user asks.
#pragma once

#include "debugger/Run.h"

namespace convscope {

struct Trace;

/// A CPU trace's kernel as this build has it, with the same variant if this processor allows.
std::unique_ptr<Program> nearestKernel(const Trace& trace, const Case& data);

/// Why an opened trace's own path cannot run here, or empty.
std::string whyNotAgain(const Run& opened);

/// `data` on the path that `request` chooses or, if it chooses none, on an opened trace's own. A
/// stored shader meets the interpreter before a device, as any does. A stored command never runs.
Run runAgain(const Run& run, Case data, PathRequest request, Devices& devices);

} // namespace convscope

#pragma once

#include "debugger/Opening.h"

namespace convscope {

/// A step and a seek in the window, for one path on one problem.
void addWindowBenchmarks(const CaseRequest& request, const PathRequest& path, Devices& devices);
/// How those, pan and zoom grow with the outputs; loading 50 million; and starting the program.
void addWindowSizeBenchmarks(Devices& devices);

} // namespace convscope

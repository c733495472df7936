// A run and a frame as `--json` prints them. docs/command-line.md lists the keys.
#pragma once

#include "debugger/Frame.h"

namespace convscope {

Json resultJson(const Run& run);
Json frameJson(const Frame& frame);

/// These two read part of a result back, for a run of the same case. They refuse an output that it
/// lacks, and drop a line that its program lacks.
Inspection inspectionFromJson(const Json& result, const Run& run);
std::optional<Departure> departureFromJson(const Json& result, const Run& run);

} // namespace convscope

// A run and a frame as `--json` prints them. docs/command-line.md lists the keys.
#pragma once

#include "debugger/Frame.h"

namespace convscope {

Json resultJson(const Run& run);
Json frameJson(const Frame& frame);

/// Reads one of a result's findings back. Refuses a place that the program or the output lacks.
Finding findingFromJson(const Json& json, const Program& program, const Problem& problem);

} // namespace convscope

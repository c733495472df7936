// Finding the nearest step that meets a breakpoint or a watchpoint.
//
// Units run one after another with no lineage, and nothing is kept of them, so a search through a
// whole layer takes time but no memory. Backwards, each unit still runs forwards.
#pragma once

#include "debugger/Stops.h"

#include <set>

namespace convscope {

struct Hit {
    Position position;
    SourceLine line;
    /// The lanes that meet the stop, as a Step gives them.
    int firstLane = 0;
    std::uint64_t mask = 0;
    /// Null for a breakpoint. Otherwise one of those that were searched for, and what it now holds.
    const Watchpoint* written = nullptr;
    double value = 0;
};

enum class Reach : std::uint8_t { OneUnit, WholeRun };

struct SearchResult {
    std::optional<Hit> hit;
    bool cancelled = false;
};

/// Strictly after `from`, or before it. The run must have steps.
SearchResult findHit(const Run& run, const Stops& stops, const Position& from, int direction,
                     Reach reach, const Progress& progress);

/// The lines that make a step in the corners of each stage, and in a few units between.
std::set<SourceLine> sampleLines(const Program& program);

} // namespace convscope

// Breakpoints and watchpoints. They name files, buffers and coordinates, and not numbers that
// belong to one run, so they outlast an edit, another problem and a visit to another path.
#pragma once

#include "debugger/Run.h"

namespace convscope {

struct Breakpoint {
    /// The file as it was when the lines were counted.
    std::shared_ptr<const SourceFile> source;
    int asked = 0;
    /// The first line from `asked` on that was seen to make a step, or 0 if none was. Not every
    /// unit is looked at, so a step on any line from `asked` to this one stops too.
    int found = 0;

    int line() const { return std::max(asked, found); }
    bool operator==(const Breakpoint&) const = default;
};

/// An output, or a cell of each unit's LDS, scratch or registers.
struct Watchpoint {
    /// Empty for an output.
    std::string buffer;
    Index address = 0;
    /// Tells apart a kernel's sets of registers that have one name.
    Index registers = 0;
    Shape output;
    /// What the problem calls its output.
    std::string_view tensor = "y";

    static Watchpoint onOutput(const Problem& problem, Index element);
    static Watchpoint onCell(const Buffer& buffer, Index address);

    bool isIn(const Buffer& other) const;
    /// -1 unless it is an output that the problem has.
    Index elementOf(const Problem& problem) const;
    /// "tile[40]" or "y[0,2,21,0]".
    std::string name() const;
    bool operator==(const Watchpoint&) const = default;
};

struct Stops {
    std::vector<Breakpoint> breakpoints;
    std::vector<Watchpoint> watchpoints;

    bool isEmpty() const { return breakpoints.empty() && watchpoints.empty(); }
    bool watches(const Watchpoint& place) const
    {
        return std::ranges::count(watchpoints, place) > 0;
    }
    bool operator==(const Stops&) const = default;
};

/// Null if the run has no such file.
const SourceFile* sourceNamed(const Run& run, std::string_view name);

} // namespace convscope

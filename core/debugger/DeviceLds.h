// What a device's own shared memory holds at a barrier, beside what the interpreter's holds.
#pragma once

#include "debugger/Run.h"
#include "json/Json.h"

namespace convscope {

struct DeviceLds {
    struct Cell {
        double device = 0;
        double interpreter = 0;
        /// By this barrier, in the interpreter. Until then a device holds anything at all.
        bool written = false;
        /// Only a written cell can. A computed value may be off by its rounding, and a copy not.
        bool differs = false;
    };

    /// One shared variable.
    struct Memory {
        /// Among the unit's buffers, and so among Frame::memories, whose cells these match.
        int buffer = 0;
        std::string name;
        std::vector<Cell> cells;
    };

    std::string deviceName;
    std::string unitName;
    /// The barrier's own step.
    Position position;
    SourceLine line;
    /// Which of the unit's barriers it is, from 0.
    Index barrier = 0;
    Index barrierCount = 0;
    std::vector<Memory> memories;
    /// Counts of cells, over all the memories.
    Index written = 0;
    Index differing = 0;

    /// Null for a buffer that is not shared memory.
    const Memory* memoryOf(int buffer) const;
};

/// Runs the shader again on the device that `request` names, to read its shared memory at the last
/// barrier at or before `position`. Refuses where there is no such barrier, no device or no shared
/// memory, or the run was held back. It dispatches, so call it only when the user asks.
DeviceLds readDeviceLds(const Run& run, const Position& position, const PathRequest& request,
                        Devices& devices);

/// One paragraph, with no newline.
std::string deviceLdsText(const DeviceLds& lds);
Json deviceLdsJson(const DeviceLds& lds);

} // namespace convscope

// The built-in paths: one row for each.
#pragma once

#include "steps/Program.h"

namespace convscope {

struct Path {
    std::string_view name;
    std::string_view summary;
    bool isGpu;
    /// Refuses, with the reason, a problem that the path cannot run.
    std::unique_ptr<Program> (*make)(const Case& data, const Defines& defines);

    bool isFaulty() const { return name.starts_with("gallery/"); }
};

std::span<const Path> builtInPaths();
const Path& findPath(std::string_view name);

/// What `-D isa=` can be for a CPU path on this processor, best first.
std::vector<std::string_view> cpuInstructionSets();

} // namespace convscope

// The built-in paths: one row for each.
#pragma once

#include "steps/Program.h"

namespace convscope {

struct Path {
    std::string_view name;
    std::string_view summary;
    /// A shader's launch file; empty for a CPU path.
    std::string_view launch;
    std::unique_ptr<Program> (*makeKernel)(const Case& data, const Defines& variant) = nullptr;
    /// The settings that make the kernel this path.
    Defines fixed;
    /// A case that shows it off, or that shows its fault: the source, then flags as a case file
    /// names them.
    std::string_view example;
    std::map<std::string, std::string> exampleFlags;

    bool isGpu() const { return !launch.empty(); }
    bool isFaulty() const { return name.starts_with("gallery/"); }
    /// Refuses, with the reason, a problem that the path cannot run.
    std::unique_ptr<Program> make(const Case& data, Defines defines) const;
};

std::span<const Path> builtInPaths();
const Path& findPath(std::string_view name);

/// What `-D isa=` can be for a CPU path on this processor, best first.
std::vector<std::string_view> cpuInstructionSets();

} // namespace convscope

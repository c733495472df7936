// One pass's module, specialised, with its names set against the launch file's.
#pragma once

#include "spirv/launch/Values.h"

namespace convscope::spirv {

struct Reflected {
    Reflected(const Sizes& sizes, Launch::Pass launchPass, const SpirvWords& words);

    Launch::Pass pass;
    std::unique_ptr<const Module> module;
    std::vector<SpecConstant> constants;
    Interface interface;

    /// For each of the interface's resources: what it holds, or none if it is not used or has no
    /// role. A block with no role holds values, and has its members here.
    std::vector<std::vector<std::string>> roles;
    std::vector<std::vector<Member>> members;

    bool holdsValues(size_t resource) const { return !members[resource].empty(); }
};

/// Refuses a name that the shader needs and the launch file lacks, or the reverse, and lists what
/// the shader has. A name that only the source has may be switched off by a define, and passes.
void requireMatchingNames(const Launch& launch, std::span<const Reflected> passes);

} // namespace convscope::spirv

// A first launch file for a shader, from its reflection.
#pragma once

#include "steps/Program.h"

namespace convscope {

struct LaunchDraft {
    /// For a file beside the shader. It has "?" where there is no guess, and does not run until
    /// each is replaced.
    std::string text;
    /// What the user has to fill in or check, as sentences.
    std::vector<std::string> gaps;
};

/// Refuses a shader that does not compile with `defines`. `entry` may be empty.
LaunchDraft draftLaunch(const std::string& shaderFile, const Defines& defines,
                        const std::string& entry);

} // namespace convscope

// A launch file: how to call a shader for a problem. docs/shaders.md describes its keys.
#pragma once

#include "steps/Program.h"

namespace convscope {

/// Each string that is not a name is an expression.
struct Launch {
    using Triple = std::array<std::string, 3>;

    struct Requirement {
        std::string condition;
        std::string reason;
    };

    struct FoldRule {
        std::string name;
        std::string offset;
        std::string rows;
        std::string columns;
        std::vector<std::string> phases;
    };

    struct Pass {
        std::string name;
        std::string condition;
        std::string source;
        std::string entry;
        std::map<std::string, std::vector<std::string>> values;
        Triple dispatch;
        std::optional<Triple> writer;
        /// The push constant that gets a launch's first group, so that a grid can be split.
        std::string origin;
        std::optional<Triple> groupsPerLaunch;
        std::map<std::string, std::vector<FoldRule>> shared;
    };

    /// The first layout whose condition holds is used.
    struct LayoutRule {
        std::string condition;
        std::string name;
    };

    Defines defines;
    std::map<std::string, std::vector<std::string>> choices;
    /// Each may use those before it.
    std::vector<std::pair<std::string, std::string>> computedDefines;
    std::vector<Requirement> requirements;
    /// To the name of a role, or of a scratch buffer.
    std::map<std::string, std::string> buffers;
    std::map<std::string, std::string> scratch;
    std::map<Role, std::vector<LayoutRule>> layouts;
    std::map<Role, std::string> offsets;
    std::vector<Pass> passes;

    /// The defaults with the user's settings over them. Refuses an unknown name or choice.
    Defines settings(const Defines& given) const;
    /// What the source is compiled with and expressions see: the settings, with a define for each
    /// option of each choice, and the computed defines. Refuses a problem that is ruled out.
    Defines expand(const Defines& settings, const Problem& problem) const;
    std::vector<Pass> passesFor(const Defines& expanded, const Problem& problem) const;
};

Launch parseLaunch(std::string_view json);

} // namespace convscope

// A launch file: how to call a shader for a problem. docs/shaders.md describes its keys.
#pragma once

#include "steps/Program.h"

namespace convscope {

struct Launch {
    struct Requirement {
        std::string condition;
        std::string reason;
    };
    using Triple = std::array<std::string, 3>;

    std::string source;
    std::string entry = "main";
    Defines defines;
    /// These, and all that follow that are strings, are expressions.
    Defines computedDefines;
    std::map<std::string, std::vector<std::string>> values;
    Triple dispatch;
    std::optional<Triple> writer;
    std::vector<Requirement> requirements;
    std::map<std::string, Role> buffers;
    std::map<Role, std::string> layouts;
    std::map<std::string, std::vector<Fold>> shared;
};

Launch parseLaunch(std::string_view json);

} // namespace convscope

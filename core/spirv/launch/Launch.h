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

    /// The first layout whose condition holds is used. It has a name, or else an index.
    struct LayoutRule {
        std::string condition;
        std::string name;
        std::string index;
        std::optional<std::string> size;
    };

    /// Or a table, if it has a value for each cell.
    struct Scratch {
        std::string size;
        std::optional<DType> type;
        std::optional<std::string> value;
    };

    struct Image {
        std::vector<std::string> size;
        std::optional<std::string> channels;
        bool zeroOutside = false;
    };

    /// Besides the tensors' roles and the scratch buffers' names.
    static constexpr std::string_view Unused = "unused";
    static constexpr std::string_view Values = "values";

    Defines defines;
    std::map<std::string, std::vector<std::string>> choices;
    /// Each may use those before it.
    std::vector<std::pair<std::string, std::string>> computedDefines;
    std::vector<Requirement> requirements;
    std::vector<std::string> includeFolders;
    /// Fields of the case file that a generated case takes, as they would be typed after flags.
    std::map<std::string, std::string> caseFields;
    std::optional<int> subgroupSize;
    /// To the roles or the scratch buffers that it holds.
    std::map<std::string, std::vector<std::string>> buffers;
    std::map<std::string, Scratch> scratch;
    std::map<std::string, Image> images;
    bool zeroOutput = false;
    std::map<Role, std::vector<LayoutRule>> layouts;
    std::map<std::string, std::string> offsets;
    std::vector<Pass> passes;

    bool takes(Role role) const;
    /// The defaults with the user's settings over them. Refuses an unknown choice.
    Defines settings(const Defines& given) const;
    /// Refuses a setting that is neither in the launch file nor a word of `sources`.
    void requireKnown(const Defines& given, std::string_view sources) const;
    /// What expressions see: the settings, a define for each option of each choice, the computed
    /// defines and SUBGROUP. Refuses a problem that is ruled out.
    Defines expand(const Defines& settings, const Problem& problem, int subgroup) const;
    std::vector<Pass> passesFor(const Defines& expanded, const Problem& problem) const;
};

Launch parseLaunch(std::string_view json);

/// Whether `text` has `name` as a whole word.
bool hasWord(std::string_view text, std::string_view name);

} // namespace convscope

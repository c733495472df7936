#pragma once

#include "analysis/Wording.h"
#include "analysis/checks/Finding.h"

namespace convscope {

/// The unit that the checks are watching, and where they report.
struct Scene {
    const Program& program;
    const Problem& problem;
    const std::vector<Buffer>& buffers;
    /// Of the step in hand.
    Position position;
    FindingSet findings;

    Wording wording() const { return {problem, program.info(), buffers}; }
    /// "thread 8 of workgroup (1, 0, 0)".
    std::string actor(int lane, Index unit) const;

    /// Reports an access of the step in hand. `text` is called with a Wording, for a new site only.
    template <class Text>
    void report(FindingKind kind, const SourceLine& line, int buffer, Index address,
                std::initializer_list<int> lanes, Text text)
    {
        const bool isError = kind < FindingKind::SameValueRace;
        const std::string& name = buffers[size_t(buffer)].name;
        if (!findings.countAgain(kind, isError, line, name))
            findings.add({kind, isError, line, capitalised(text(wording())), 1, position, lanes,
                          name, address});
    }
};

} // namespace convscope

// The steps of the selected unit, one after another. A session would seek to each.
#pragma once

#include "debugger/Frame.h"
#include "report/Reports.h"

namespace convscope {

/// Half open.
struct StepRange {
    Index first = 0;
    Index end = 0;

    bool contains(Index step) const { return step >= first && step < end; }
};

/// A step that a reader should be led to.
struct Landmark {
    Index step = 0;
    std::string text;
};

class UnitWalk {
public:
    /// The run must have steps, and the request must outlive the walk.
    explicit UnitWalk(const ReportRequest& request);

    const UnitOutline& outline() const { return m_trace.outline(); }
    const Origins& origins() const { return m_origins; }
    const Wording& wording() const { return *m_wording; }
    std::string unitName() const;
    Index selectedStep() const;

    /// As many steps as there are, up to `most`, with the selected one in the middle.
    StepRange around(Index most) const;
    /// Which steps those are, and of which unit, in a sentence.
    std::string extentText(const StepRange& range) const;
    /// Each phase that meets the range, cut to it.
    std::vector<std::pair<std::string, StepRange>> phasesIn(const StepRange& range) const;
    /// The first wrong step, the findings and the bookmarks that are in it.
    std::vector<Landmark> landmarksIn(const StepRange& range) const;

    /// The frame has the step, its position, its narration and one lane's variables, and the unit
    /// is just after that step.
    using Visitor = std::function<void(const Frame& frame, const Unit& unit)>;
    void walk(const StepRange& range, const Visitor& visit) const;

private:
    /// Of a trace's recording, only the steps about the selected one that have their values.
    StepRange knownSteps() const;

    const ReportRequest& m_request;
    UnitTrace m_trace;
    Origins m_origins;
    std::shared_ptr<const Wording> m_wording;
};

} // namespace convscope

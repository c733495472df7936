// Stepping through one run. Both programs move a Session's selection and ask it for a Frame.
// It holds one unit's trace at a time, and is used from one thread at a time.
#pragma once

#include "debugger/Frame.h"
#include "debugger/StopSearch.h"

namespace convscope {

class Session {
public:
    /// Starts at the first step of the first unit.
    explicit Session(std::shared_ptr<const Run> run);
    /// Starts at the position that a trace was saved at.
    explicit Session(OpenedTrace trace);

    const Run& run() const { return *m_run; }
    const Selection& selection() const { return m_selection; }
    /// In the present unit.
    Index stepCount() const { return m_trace ? std::ssize(m_trace->outline().steps) : 0; }

    /// A position out of range goes to the nearest one. The selected output follows into the unit.
    void goTo(Position position);
    /// These four cross into neighbouring units. They return false at either end of the run.
    bool stepBy(Index steps);
    /// To the next or the previous barrier or, in a unit that has none, phase.
    bool toBarrier(int direction);
    bool toUnit(int direction);
    /// To where the selected lane's subgroup next begins a source line, or last began one.
    bool toLine(int direction);

    /// Goes to the step that wrote the output.
    void selectOutput(Index element);
    /// Goes to a step of the present unit, as the lane that took it.
    void selectEvent(const Event& event);
    void selectLane(int lane);
    struct Focus {
        Index input = 0;
        Index weight = 0;
    };
    /// Frames have these in place of the ones most lately in use, until the selection changes.
    void focusOn(const Focus& focus)
    {
        std::tie(m_focus, m_focusedAt) = std::pair(focus, m_selection);
    }
    bool hasFocus() const { return m_focusedAt == m_selection; }

    /// Goes to the step and the lane, or else the output, that a finding names.
    void selectFinding(const Finding& finding);
    /// Goes to the first error finding, or else to the first wrong step, or else to the first wrong
    /// output.
    void selectFirstWrong();
    /// Goes to the first multiplication for an output in the middle of the picture.
    void selectOpening();
    /// Takes as much of another run's selection as makes sense in this one.
    void carryOver(const Frame& earlier);

    /// Takes another run's breakpoints and watchpoints, following lines that have moved.
    void keepStops(const Stops& stops);
    /// Sets a breakpoint, or removes the one that was asked for there or has moved there.
    void toggleBreakpoint(const std::string& file, int line);
    void toggleWatchpoint(const Watchpoint& watchpoint);
    /// These two search other units too, but for the last write of a cell, which each unit has to
    /// itself. If they find nothing, or are cancelled, they stay here and return false.
    bool toStop(int direction);
    bool toLastWrite(const Watchpoint& place);
    /// Hears of each search, and may cancel it.
    void setProgress(Progress progress) { m_progress = std::move(progress); }

    /// Whether frames have every lane's variables.
    void setTabulatesLanes(bool wanted) { m_tabulatesLanes = wanted; }

    Frame frame();

private:
    bool enterUnit(Index stage, Index unit);
    void settleAt(Index step);
    void followIntoUnit();
    Index lastStage() const { return m_run->program->info().lastStage(); }
    const TermReport& terms();
    void describeUnit();
    Frame focused(Frame frame);
    void resumeAt(const Frame& earlier);
    int lineWithSteps(const std::string& file, int from);
    bool search(const Stops& stops, int direction, const std::string& failure, Reach reach);
    void notify(std::string notice);

    std::shared_ptr<const Run> m_run;
    Selection m_selection;
    std::unique_ptr<UnitTrace> m_trace;
    std::unique_ptr<Origins> m_origins;
    std::vector<DiscardedResult> m_discarded;
    std::shared_ptr<const std::vector<Index>> m_wrongUnits;
    std::shared_ptr<const UnitSummary> m_summary;
    std::shared_ptr<const Wording> m_wording;
    std::shared_ptr<const TermReport> m_terms;
    std::shared_ptr<const PaddingMask> m_mask;
    /// As the last frame of this unit had them.
    std::vector<MemoryCells> m_memories;
    bool m_tabulatesLanes = false;
    Focus m_focus;
    std::optional<Selection> m_focusedAt;

    Stops m_stops;
    Progress m_progress;
    std::optional<std::set<SourceLine>> m_sampledLines;
    /// It lasts until the position changes.
    std::string m_notice;
    Position m_noticedAt;
};

} // namespace convscope

// Seeking by recomputation.
//
// A unit is run once, to build its lineage and an outline of twelve bytes a step. No step is kept.
// To show one, the unit runs again from the nearest checkpoint, so going back costs what going
// forward does, and neither depends on the size of the layer.
#pragma once

#include "steps/Program.h"

namespace convscope {

struct Phase {
    std::string name;
    Index firstStep = 0;
};

struct OutputWrite {
    Index element = 0;
    Index step = 0;
    int lane = 0;
    Cell stored;
};

struct TemporaryWrite {
    int buffer = 0;
    Index address = 0;
    Tag tag = PlainTag;
};

struct StepOutline {
    SourceLine line;
    std::uint16_t firstLane = 0;
    std::uint16_t laneCount : 15 = 0;
    std::uint16_t beginsLine : 1 = 0;

    /// Whether a lane is in the subgroup or the vector that takes the step.
    bool has(int lane) const { return lane >= firstLane && lane < firstLane + laneCount; }
};

/// Tells the steps that begin a source line from those that go on with it. A line begins when lanes
/// come to it, and again when it repeats its first operation, as the body of a loop does.
class LineStarts {
public:
    /// Call it for each step of a unit, in order.
    bool begins(const Step& step);

private:
    struct Action {
        StepKind kind = StepKind::Scope;
        int buffer = -1;
        std::string_view name;

        bool operator==(const Action&) const = default;
    };

    std::map<SourceLine, Action> m_firstActions;
    Action m_first;
    SourceLine m_line;
    int m_firstLane = -1;
};

struct UnitOutline {
    std::vector<Buffer> buffers;
    std::vector<StepOutline> steps;
    std::vector<Phase> phases;
    std::vector<Index> barriers;
    /// The last write to each output element, in order of element.
    std::vector<OutputWrite> writes;
    /// In the order of work.
    std::vector<TemporaryWrite> handedOn;
    /// The unit goes on after the last step here, but is too long to keep.
    bool truncated = false;

    const OutputWrite* writeOf(Index element) const;
    const Phase* phaseAt(Index step) const;
};

/// A unit just after one of its steps.
struct UnitState {
    Step step;
    /// For each buffer; empty for a tensor.
    std::vector<std::vector<Cell>> cells;
    std::vector<Variable> variables;
    /// Nodes before this one have been made.
    Tag nextTag = 0;
    /// The variables by lane, if they were asked for.
    std::vector<std::vector<Variable>> everyLane;
};

class UnitTrace {
public:
    /// `spent` is a trace that is no longer needed, whose memory this one takes over.
    UnitTrace(const Program& program, Index stage, Index unit,
              std::unique_ptr<UnitTrace> spent = nullptr);

    const Program& program() const { return m_program; }
    const UnitOutline& outline() const { return m_outline; }
    const Lineage& lineage() const { return m_lineage; }

    /// The variables are those of `lane`.
    UnitState seek(Index step, int lane, bool everyLane = false);

private:
    struct Checkpoint {
        Lineage::Cursor cursor;
        std::unique_ptr<Unit> unit;
    };

    void outlineStep(const Step& step, const Unit& unit);
    void keepCheckpoint(const Unit& unit);

    const Program& m_program;
    Index m_stage;
    Index m_unit;
    Lineage m_lineage;
    UnitOutline m_outline;
    int m_phaseLane = 0;
    LineStarts m_lineStarts;
    std::vector<Checkpoint> m_checkpoints;
    Index m_checkpointInterval;
};

} // namespace convscope

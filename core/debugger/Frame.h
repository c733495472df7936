// Everything that the views show at one selection, as a value that can cross threads.
#pragma once

#include "analysis/PaddingMask.h"
#include "analysis/Wording.h"
#include "debugger/LaneTable.h"
#include "debugger/Memories.h"
#include "debugger/Saving.h"
#include "debugger/Stops.h"

namespace convscope {

struct StepValues;

/// What is the same at every step of a unit.
struct UnitSummary {
    std::string name;
    UnitOutline outline;
    /// The input elements and the weights that the unit multiplies or hands on, in order.
    std::vector<Index> inputs;
    std::vector<Index> weights;
};

struct Frame {
    std::shared_ptr<const Run> run;
    Selection selection;
    std::shared_ptr<const Wording> wording;
    std::shared_ptr<const TermReport> terms;
    /// The units of the last stage that write a wrong output, in order. Of very many wrong outputs,
    /// only an even sample counts.
    std::shared_ptr<const std::vector<Index>> wrongUnits;
    Stops stops;
    /// What came of the request that led here, such as the breakpoint that was met.
    std::string notice;

    /// Null if there is nothing to step. The members below it are then empty.
    std::shared_ptr<const UnitSummary> unit;
    std::shared_ptr<const PaddingMask> mask;
    Step step;
    std::string narration;
    /// The tensor elements and the padding that the step loads, stores or multiplies.
    std::vector<Origin> touched;
    /// What each of the step's values was made from.
    std::shared_ptr<const StepValues> values;
    /// For each buffer; empty for a tensor.
    std::vector<MemoryCells> memories;
    /// How many words it asks of each bank; empty unless it uses LDS.
    std::vector<int> banks;
    std::vector<Variable> variables;
    /// Null unless the session was asked for it.
    std::shared_ptr<const LaneTable> lanes;

    /// The input and the weight that were most lately in use, or else the selected output's first.
    Index inputFocus = 0;
    Index weightFocus = 0;

    const Problem& problem() const { return run->data.problem; }
    /// These two need a unit.
    const Stage& stage() const
    {
        return run->program->info().stages[size_t(selection.position.stage)];
    }
    const SourceFile& source() const
    {
        return run->program->info().sources[size_t(step.line.file)];
    }
    Index stepCount() const { return unit ? std::ssize(unit->outline.steps) : 0; }
    /// Whether an output, which `writer` writes, has been stored by this point of the run.
    bool isWritten(Index output, Index writer) const;
};

} // namespace convscope

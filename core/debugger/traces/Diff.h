// Two runs of one problem: their machines, their verdicts, their outputs and where their steps
// part.
#pragma once

#include "debugger/Run.h"
#include "io/Notebook.h"
#include "json/Json.h"

namespace convscope {

using RunPair = std::array<std::shared_ptr<const Run>, 2>;

struct StepDiff {
    struct Side {
        Selection selection;
        /// The unit, the step and the line.
        std::string place;
        std::string text;
    };

    /// What was compared, and what came of it.
    std::string summary;
    /// The first step that differs, in each run.
    std::optional<std::array<Side, 2>> sides;
};

struct RunDiff {
    struct Row {
        std::string label;
        std::array<std::string, 2> values;
        /// It is about what came of the runs, and not about where they were made.
        bool isResult = false;

        bool differs() const { return values[0] != values[1]; }
    };

    std::vector<Row> rows;
    /// Outputs that differ at all, and those among them that differ by more than rounding.
    Index different = 0;
    Index beyondRounding = 0;
    /// The first of the latter, or else of the former.
    std::optional<Index> output;
    /// The same in sentences.
    std::string outputs;
    StepDiff steps;

    /// The same verdict, causes and errors, and outputs that differ by rounding at most.
    bool agrees() const;
};

/// Two NaNs are the same.
bool isSameValue(double one, double other);

/// Refuses runs of different problems. It dispatches nothing.
RunDiff diffRuns(const RunPair& runs, const Progress& progress = {});

/// Looks in the unit that writes `output` or, with none, in the units from the first on.
StepDiff diffSteps(const RunPair& runs, std::optional<Index> output, const Progress& progress);

Json diffJson(const RunDiff& diff, const Problem& problem);

} // namespace convscope

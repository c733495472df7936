// What goes with the thing under the pointer: the outputs, inputs, weights, cells, lanes and lines
// that hold or handle the same data.
//
// It is read from the lineage, so it shows what the kernel did, right or wrong. Only a run with no
// steps falls back on the problem.
#pragma once

#include "debugger/Frame.h"

namespace convscope {

/// A cell of LDS, scratch or registers.
struct CellPlace {
    int buffer = -1;
    Index address = 0;

    auto operator<=>(const CellPlace&) const = default;
};

/// The product of one weight that goes into one output.
struct TermPlace {
    /// Negative for a result that is never stored.
    Index output = -1;
    Index weight = -1;

    auto operator<=>(const TermPlace&) const = default;
};

/// What is under the pointer.
struct Pointee {
    enum Kind : std::uint8_t { Nothing, Output, Input, Weight, Term, Cell, Lane, Line };

    Kind kind = Nothing;
    /// Of the output, the input or the weight; or the lane.
    Index index = 0;
    TermPlace term;
    CellPlace cell;
    SourceLine line;

    bool operator==(const Pointee&) const = default;
};

/// Each list is in order, with nothing twice.
struct Highlight {
    std::vector<Index> outputs;
    std::vector<Index> inputs;
    std::vector<Index> weights;
    /// Only of the outputs in the selected channel, or of the one that is pointed at.
    std::vector<TermPlace> terms;
    /// These two are of the unit on show, and the cells as they are at its present step.
    std::vector<CellPlace> cells;
    std::vector<int> lanes;
    std::vector<SourceLine> lines;
};

/// It traces units for itself, so it needs no Session and never delays one. It is used from one
/// thread at a time.
class Highlighter {
public:
    Highlighter();
    ~Highlighter();

    Highlight relatedTo(const Pointee& pointee, const Frame& frame);

private:
    struct Traced;

    Traced& traced(Index stage, Index unit);

    std::shared_ptr<const Run> m_run;
    /// The most lately used is last.
    std::vector<std::unique_ptr<Traced>> m_traces;
};

} // namespace convscope

#include "debugger/Highlight.h"

#include "debugger/Kinship.h"

namespace convscope {
namespace {

/// Besides the unit on show.
constexpr size_t MostOtherUnits = 4;
constexpr size_t MostKeptNodes = 1 << 23;
constexpr size_t MostReaders = 1 << 16;
constexpr Index MostTerms = 1 << 20;

template <class Value>
void putInOrder(std::vector<Value>& values)
{
    std::ranges::sort(values);
    values.erase(std::ranges::unique(values).begin(), values.end());
}

/// The output coordinates along one axis whose windows should hold an input coordinate.
Shape readersAlong(const Problem& problem, const Axis& axis, Index input)
{
    Shape readers;
    for (Index tap = 0; tap < axis.kernel; ++tap) {
        const Index reach = tap * axis.dilation;
        const Index output = problem.op == Op::ConvTranspose
                                 ? input * axis.stride + reach - axis.padBefore
                                 : (input + axis.padBefore - reach) / axis.stride;
        const Index weight = problem.mode == Mode::Convolution ? axis.kernel - 1 - tap : tap;
        if (output >= 0 && output < problem.outputSize(axis)
            && inputCoordinate(problem, axis, output, weight) == input)
            readers.push_back(output);
    }
    return readers;
}

/// The outputs that should use an input, in the channel of its group that is nearest `filter`.
std::vector<Index> requiredReaders(const Problem& problem, Index input, Index filter)
{
    const Extents sizes = problem.inputExtents();
    const Shape at =
        coordinatesOf(input, {problem.batch, problem.channels, sizes[0], sizes[1], sizes[2]});
    const Index first = at[1] / problem.groupChannels() * problem.groupFilters();
    std::vector<Index> readers{at[0] * problem.filters
                               + std::clamp(filter, first, first + problem.groupFilters() - 1)};
    for (size_t axis = 0; axis < SpatialAxes; ++axis) {
        const Shape along = readersAlong(problem, problem.axes[axis], at[axis + 2]);
        for (const Index outer : std::exchange(readers, {})) {
            for (size_t i = 0; i < along.size() && readers.size() < MostReaders; ++i)
                readers.push_back(outer * problem.outputExtents()[axis] + along[i]);
        }
    }
    return readers;
}

/// The output that is pointed at, whole or by a term; negative if none is.
Index pointedOutput(const Pointee& pointee)
{
    return pointee.kind == Pointee::Output ? pointee.index
           : pointee.kind == Pointee::Term ? pointee.term.output
                                           : -1;
}

/// For a run with no steps: the terms as its confirmed cause has them, or else the required ones.
void addTermsOf(Highlight& highlight, const Run& run, Index output, const Pointee& pointee)
{
    const Explanation* const cause = run.diagnosis.confirmed();
    const TermReport report = cause ? termsThrough(*cause, run.data, output)
                                    : requiredTermsReport(run.data.problem, output);
    for (const TermRow& row : report.rows) {
        const Index weight = row.factor.element;
        const Index input = !report.isCompared ? row.required.value_or(NoInput)
                            : row.input && row.input->is(Role::Input) ? row.input->element
                                                                      : NoInput;
        const bool related = pointee.kind == Pointee::Output
                             || (pointee.kind == Pointee::Input && input == pointee.index)
                             || (pointee.kind == Pointee::Weight && weight == pointee.index)
                             || (pointee.kind == Pointee::Term && weight == pointee.term.weight);
        if (!related || !row.factor.is(Role::Weights))
            continue;
        highlight.outputs.push_back(output);
        highlight.weights.push_back(weight);
        highlight.terms.push_back({output, weight});
        if (input >= 0)
            highlight.inputs.push_back(input);
    }
}

/// Whatever else is found, the thing itself is lit; and a lane or a line lights no others.
void addItself(Highlight& highlight, const Pointee& pointee)
{
    if (const Index output = pointedOutput(pointee); output >= 0)
        highlight.outputs.push_back(output);
    switch (pointee.kind) {
    case Pointee::Input:
        return highlight.inputs.push_back(pointee.index);
    case Pointee::Weight:
        return highlight.weights.push_back(pointee.index);
    case Pointee::Term:
        highlight.weights.push_back(pointee.term.weight);
        return highlight.terms.push_back(pointee.term);
    case Pointee::Cell:
        return highlight.cells.push_back(pointee.cell);
    case Pointee::Lane:
        return highlight.lanes.assign(1, int(pointee.index));
    case Pointee::Line:
        return highlight.lines.assign(1, pointee.line);
    default:
        return;
    }
}

} // namespace

struct Highlighter::Traced {
    Traced(const Run& run, Index stage, Index unit)
        : position{stage, unit}
        , trace(*run.program, stage, unit)
        , origins(trace, run.data.problem)
    {
    }

    Position position;
    UnitTrace trace;
    Origins origins;
};

Highlighter::Highlighter() = default;
Highlighter::~Highlighter() = default;

Highlighter::Traced& Highlighter::traced(Index stage, Index unit)
{
    const auto found = std::ranges::find(m_traces, Position{stage, unit}, &Traced::position);
    if (found != m_traces.end()) {
        std::rotate(found, found + 1, m_traces.end());
        return *m_traces.back();
    }
    size_t nodes = 0;
    for (const std::unique_ptr<Traced>& kept : m_traces)
        nodes += kept->trace.lineage().cursor().next;
    if (nodes > MostKeptNodes)
        m_traces.clear();
    else if (m_traces.size() > MostOtherUnits)
        m_traces.erase(m_traces.begin());
    return *m_traces.emplace_back(std::make_unique<Traced>(*m_run, stage, unit));
}

Highlight Highlighter::relatedTo(const Pointee& pointee, const Frame& frame)
{
    if (frame.run != m_run) {
        m_traces.clear();
        m_run = frame.run;
    }
    Highlight highlight;
    if (pointee.kind == Pointee::Nothing)
        return highlight;
    const Problem& problem = frame.problem();
    const Index pointed = pointedOutput(pointee);
    const Index filter = problem.filterOf(pointed >= 0 ? pointed : frame.selection.element);
    // Where to look beyond the unit on show.
    std::vector<Index> outputs;
    if (pointed >= 0)
        outputs = {pointed};
    else if (pointee.kind == Pointee::Input)
        outputs = requiredReaders(problem, pointee.index, filter);

    if (frame.stepCount() == 0) {
        if (pointee.kind == Pointee::Weight)
            outputs = {frame.selection.element};
        outputs.resize(
            std::min(outputs.size(), size_t(ceilDivide(MostTerms, problem.termCount()))));
        for (const Index output : outputs)
            addTermsOf(highlight, *m_run, output, pointee);
    } else {
        const auto [stage, unit, step] = frame.selection.position;
        Traced& shown = traced(stage, unit);
        const UnitState state = shown.trace.seek(step, frame.selection.lane);
        addKin(highlight, pointee, shown.origins, &state.cells, filter);

        const Index last = m_run->program->info().lastStage();
        std::vector<Index> others;
        for (size_t i = 0; i < outputs.size() && others.size() < MostOtherUnits; ++i) {
            const Index writer = m_run->program->writerOf(outputs[i]);
            if (writer < 0 || (writer == unit && stage == last)
                || std::ranges::count(others, writer) > 0)
                continue;
            others.push_back(writer);
            addKin(highlight, pointee, traced(last, writer).origins, nullptr, filter);
        }
    }
    addItself(highlight, pointee);
    for (std::vector<Index>* elements : {&highlight.outputs, &highlight.inputs, &highlight.weights})
        putInOrder(*elements);
    putInOrder(highlight.terms);
    putInOrder(highlight.cells);
    putInOrder(highlight.lines);
    return highlight;
}

} // namespace convscope

#include "debugger/exploring/Navigation.h"

#include "debugger/exploring/Marks.h"
#include "io/pasted/Scanning.h"
#include "problem/Backward.h"
#include "tensor/InputError.h"

namespace convscope {
namespace {

/// The axes of the problem that kernels see.
enum KernelAxis : std::uint8_t { BatchAxis, GroupAxis, FilterAxis, SummedAxis, DepthAxis };

/// For each Gradient, in the order of Dimension.
constexpr std::array<std::array<KernelAxis, 5>, 3> KernelAxes{
    {{BatchAxis, GroupAxis, FilterAxis, SummedAxis, DepthAxis},
     {BatchAxis, GroupAxis, SummedAxis, FilterAxis, DepthAxis},
     {SummedAxis, GroupAxis, FilterAxis, BatchAxis, DepthAxis}}};

KernelAxis kernelAxisOf(const Problem& problem, Dimension dimension)
{
    return KernelAxes[size_t(problem.gradient)][size_t(dimension)];
}

Index channelOfInput(const Problem& problem, Index input)
{
    return input / volume(problem.inputExtents()) % problem.channels;
}

/// `member` counts from the first channel of the selected output's group.
void showSummedChannel(Session& session, Index member)
{
    const Problem& problem = session.run().data.problem;
    const Index output = session.selection().element;
    const Index taps = volume(problem.kernelExtents());
    const std::shared_ptr<const TermReport> terms = session.frame().terms;
    const auto rows = std::span(terms->rows).subspan(size_t(member * taps), size_t(taps));
    const auto real =
        std::ranges::find_if(rows, [](const TermRow& row) { return row.required != NoInput; });
    const TermRow& row = real == rows.end() ? rows.front() : *real;

    const Index image = output / volume(problem.outputExtents()) / problem.filters;
    const Index group = problem.filterOf(output) / problem.groupFilters();
    const Index plane = image * problem.channels + group * problem.groupChannels() + member;
    session.selectEvent(row.multiplied ? row.multiplied : row.loaded());
    session.focusOn({real == rows.end() ? plane * volume(problem.inputExtents()) : *row.required,
                     row.factor.element});
}

} // namespace

Coordinate coordinateOf(const Frame& frame, Dimension dimension)
{
    const Problem& problem = frame.problem();
    const Shape shape = problem.outputShape();
    const Shape at = coordinatesOf(frame.selection.element, shape);
    switch (kernelAxisOf(problem, dimension)) {
    case BatchAxis:
        return {at[0], shape[0]};
    case GroupAxis:
        return {at[1] / problem.groupFilters(), problem.groups};
    case FilterAxis:
        return {at[1], shape[1]};
    case DepthAxis:
        return problem.rank == SpatialAxes ? Coordinate{at[2], shape[2]} : Coordinate();
    case SummedAxis:
        break;
    }
    // In the weights' gradient every group sums over the same images.
    const Index count =
        problem.gradient == Gradient::Weights ? problem.groupChannels() : problem.channels;
    return {channelOfInput(problem, frame.inputFocus) % count, count, true};
}

void moveAlong(Session& session, Dimension dimension, Index value)
{
    const Frame before = session.frame();
    const Problem& problem = before.problem();
    const Coordinate from = coordinateOf(before, dimension);
    if (value < 0 || value >= from.count || from.count == 1)
        return;
    const Shape shape = problem.outputShape();
    Shape at = coordinatesOf(before.selection.element, shape);
    const auto enterGroup = [&](Index group) {
        at[1] = group * problem.groupFilters() + at[1] % problem.groupFilters();
    };
    switch (kernelAxisOf(problem, dimension)) {
    case BatchAxis:
        at[0] = value;
        break;
    case GroupAxis:
        enterGroup(value);
        break;
    case FilterAxis:
        at[1] = value;
        break;
    case DepthAxis:
        at[2] = value;
        break;
    case SummedAxis:
        if (from.count == problem.channels)
            enterGroup(value / problem.groupChannels());
    }
    const bool keepsChannel = session.hasFocus();
    session.selectOutput(elementAt(at, shape));
    if (from.isSummed || keepsChannel)
        showSummedChannel(session,
                          (from.isSummed ? value : channelOfInput(problem, before.inputFocus))
                              % problem.groupChannels());
}

void stepAlong(Session& session, Dimension dimension, int direction)
{
    const Coordinate from = coordinateOf(session.frame(), dimension);
    moveAlong(session, dimension, (from.value + direction + from.count) % from.count);
}

void stepToMismatch(Session& session, int direction)
{
    const Run& run = session.run();
    if (!run.heldBack && run.judgement.mismatches > 0)
        session.selectOutput(
            *nextMarked(run.judgement.wrong, session.selection().element, direction));
}

Index outputNamed(const Problem& problem, std::string_view text)
{
    const size_t open = text.find_first_of("[(");
    const std::string list =
        open == text.npos ? fmt::format("[{}]", text) : std::string(text.substr(open));
    const Shape shape = usersShape(problem, Role::Output);
    Shape at = wholeNumbers("the index", list);
    if (at.size() == 1 && at[0] >= 0 && at[0] < elementCount(shape))
        at = coordinatesOf(at[0], shape);
    const Index output = outputAt(problem, at);
    if (output < 0)
        refuse("{} is {}, so it has no element {}. Give {} numbers, each counted from 0.",
               tensorName(problem, Role::Output), shapeText(shape), listText(at), shape.size());
    return output;
}

} // namespace convscope

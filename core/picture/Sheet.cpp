#include "picture/Sheet.h"

namespace convscope {
namespace {

constexpr Index MostFilterChannels = 6;
constexpr Index MostFilterColumns = 64;

/// A transposed problem's pads crop its output, and a pad far wider than the input says no more
/// than a narrower one.
Index shownPad(const Problem& problem, const Axis& axis, Index pad)
{
    return problem.op == Op::ConvTranspose
               ? 0
               : std::clamp<Index>(pad, 0, std::max<Index>(axis.input, 16));
}

} // namespace

Sheet Sheet::ofInput(const Problem& problem, Index element)
{
    const auto pads = [&](Index Axis::*side) {
        return GridPoint{shownPad(problem, problem.height(), problem.height().*side),
                         shownPad(problem, problem.width(), problem.width().*side)};
    };
    Sheet sheet = of(Plane::around(element, problem.inputShape()));
    sheet.padBefore = pads(&Axis::padBefore);
    sheet.padAfter = pads(&Axis::padAfter);
    return sheet;
}

Sheet Sheet::ofFilter(const Problem& problem, WeightPlace place)
{
    const WeightIndex index(problem);
    const GridPoint taps{problem.height().kernel, problem.width().kernel};
    const Index shown = std::clamp<Index>(MostFilterColumns / taps.column, 1, MostFilterChannels);
    place.channel -= place.channel % shown;
    place.tap -= place.tap % (taps.row * taps.column);
    const auto distanceAlong = [&](Index WeightPlace::*axis) {
        WeightPlace next = place;
        ++(next.*axis);
        return index.element(next) - index.element(place);
    };
    return {.first = index.element(place),
            .inner = taps,
            .stride = distanceAlong(&WeightPlace::tap),
            .planeStride = distanceAlong(&WeightPlace::channel),
            .planes = std::min(shown, problem.groupChannels() - place.channel)};
}

Index Sheet::element(const GridPoint& cell) const
{
    const Index row = cell.row - padBefore.row;
    Index column = cell.column - padBefore.column;
    Index plane = 0;
    if (planes > 1) {
        plane = column / (inner.column + 1);
        column %= inner.column + 1;
    }
    if (row < 0 || row >= inner.row || column < 0 || column >= inner.column || plane >= planes)
        return -1;
    return first + plane * planeStride + (row * inner.column + column) * stride;
}

std::optional<GridPoint> Sheet::cell(Index element) const
{
    if (element < first)
        return std::nullopt;
    const Index plane = planes > 1 ? (element - first) / planeStride : 0;
    const Index place = (element - first - plane * planeStride) / stride;
    const GridPoint found{padBefore.row + place / inner.column,
                          padBefore.column + plane * (inner.column + 1) + place % inner.column};
    return this->element(found) == element ? std::optional(found) : std::nullopt;
}

std::vector<GridPoint> Sheet::cells(std::span<const Index> elements) const
{
    std::vector<GridPoint> found;
    for (const Index element : elements) {
        if (const std::optional<GridPoint> place = cell(element))
            found.push_back(*place);
    }
    return found;
}

std::vector<GridPoint> Sheet::cellsOfSorted(std::span<const Index> elements) const
{
    const Index end = first + (planes - 1) * planeStride + inner.row * inner.column * stride;
    return cells(
        {std::ranges::lower_bound(elements, first), std::ranges::lower_bound(elements, end)});
}

} // namespace convscope

#pragma once

#include "picture/Plane.h"
#include "reference/Definition.h"

namespace convscope {

/// Some of a tensor's elements, laid out on a grid: a plane with padding round it, or a few planes
/// side by side with a gap between them.
struct Sheet {
    Index first = 0;
    /// Of one plane.
    GridPoint inner;
    GridPoint padBefore;
    GridPoint padAfter;
    /// From an element to the next in its row, and to its place in the next plane.
    Index stride = 1;
    Index planeStride = 0;
    Index planes = 1;

    static Sheet of(const Plane& plane) { return {plane.first, {plane.rows, plane.columns}}; }
    /// The plane that holds an element, with its padding.
    static Sheet ofInput(const Problem& problem, Index element);
    /// The taps of `place`'s channel and of a few beside it, at its depth.
    static Sheet ofFilter(const Problem& problem, WeightPlace place);

    GridPoint size() const
    {
        return {padBefore.row + inner.row + padAfter.row,
                padBefore.column + planes * (inner.column + 1) - 1 + padAfter.column};
    }
    /// -1 in the padding and the gaps.
    Index element(const GridPoint& cell) const;
    std::optional<GridPoint> cell(Index element) const;
    /// Of those elements that are on it.
    std::vector<GridPoint> cells(std::span<const Index> elements) const;
    /// The same for elements in order, of which only those near it are read.
    std::vector<GridPoint> cellsOfSorted(std::span<const Index> elements) const;

    auto operator<=>(const Sheet&) const = default;
};

} // namespace convscope

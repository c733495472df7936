#pragma once

#include "problem/Case.h"

namespace convscope {

/// The input's or the weights' memory, and the addresses at which a kernel looks for each element.
/// Those are the right ones only if it reads with the layout that the memory has.
struct Reading {
    /// As the memory is.
    Tensor stored;
    /// All of that memory, flat and as f64.
    Tensor values;
    Layout readAs;

    /// An address is the sum of an entry of each of these.
    Shape outer;    // by image, or by filter
    Shape channels; // through all groups
    std::array<Shape, SpatialAxes> space;
    Shape positions{0}; // of a locally connected layer's weights
    /// From one cell to the next along each spatial axis, which goes on beyond its ends.
    Extents steps{};

    Reading(const Case& data, Role role);

    Reading withLayout(const Problem& problem, Role role, const Layout& layout) const;
    bool sameAddresses(const Reading& other) const;
    /// The element that really lies at an address, or -1.
    Index elementAt(Index address) const;

private:
    void tabulate(const Problem& problem, Role role);
};

} // namespace convscope

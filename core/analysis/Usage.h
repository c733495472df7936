// What became of each value of a unit, from one pass over its lineage.
#pragma once

#include "analysis/Origin.h"

namespace convscope {

struct Usage {
    /// The values, other than products, that are multiplied or handed on to a later stage. A load
    /// that was masked first is not among them.
    std::vector<Tag> factors;
    /// The results that are neither used nor stored to the output, in the order of work.
    std::vector<Tag> unused;
};

Usage usageOf(const Origins& origins);

} // namespace convscope

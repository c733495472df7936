// Whether a device's number for a cell of LDS is the interpreter's, but for rounding.
//
// A copy must be equal, unless storing it narrowed it, which a device may round either way. A
// computed value gets a bound like an output's, from the size and the number of the terms in its
// lineage, since a device may fuse and reorder them.
#pragma once

#include "analysis/Origin.h"
#include "vulkan/SharedDump.h"

namespace convscope {

/// The median size of those that are written and not zero.
double typicalSize(std::span<const Cell> cells);

class LdsRounding {
public:
    LdsRounding(const Origins& origins, const Case& data);

    /// `typical` is its variable's typicalSize, the scale where the lineage gives none.
    bool explains(const Cell& interpreter, const SharedCell& device, double typical);

private:
    /// The work behind a value.
    struct Work {
        /// What it would be if no terms cancelled.
        float magnitude = 0;
        float roundings = 0;
        /// Part of it is not a sum or a product of known values, and may be a function that Vulkan
        /// lets a device approximate.
        bool isApproximate = false;
    };

    bool isNear(Tag tag, double interpreter, double device, DType type, double typical);
    const Work& workBehind(Tag tag);
    Work workOf(Tag tag) const;

    const Origins& m_origins;
    const Case& m_data;
    /// For each tag, as far as any has been asked for.
    std::vector<Work> m_work;
};

} // namespace convscope

// Races between units: nothing orders two units of one stage, so they may not share a cell that
// either stores to.
#pragma once

#include "analysis/checks/Scene.h"

#include <unordered_map>

namespace convscope {

/// What one unit does to each cell of the global buffers that its stage writes.
class Footprint {
public:
    struct Touch {
        int buffer;
        Index address;
        /// These are of the last store, or of the first load if there is none.
        Index step;
        int lane;
        SourceLine line;
        double value;
        bool stores;
        /// It stores one value and loads nothing, so a twin that does the same is harmless.
        bool storesOnly;
        /// Its last use is atomic, so it may share the cell with others whose use is.
        bool atomic;
    };

    void observe(const Scene& scene, const Step& step);
    const std::vector<Touch>& touches() const { return m_touches; }

private:
    std::vector<Touch> m_touches;
    std::map<int, std::unordered_map<Index, size_t>> m_indices;
};

/// Which unit of one stage has used each such cell.
class Owners {
public:
    struct Stored {
        Index unit;
        double value;
        /// Another unit uses the cell too, so it has no one value.
        bool contested;
        /// Units that were not checked may add to it too.
        bool atomic;
    };

    /// Adds the scene's unit, and reports where it meets an earlier one.
    void claim(Scene& scene, const Footprint& footprint);

    std::optional<Stored> storedAt(int buffer, Index address) const;
    /// Every address of a buffer that some unit has used.
    std::span<const Index> addressesOf(int buffer) const;

private:
    /// All zero for a cell that no unit has used.
    struct Owner {
        double value;
        std::uint32_t unitPlusOne;
        std::uint32_t lane : 10, line : 18, stores : 1, storesOnly : 1, atomic : 1, contested : 1;
    };

    struct Table {
        std::shared_ptr<Owner> owners;
        std::vector<Index> used;
    };

    std::map<int, Table> m_tables;
};

} // namespace convscope

// What a unit's own memories hold at one step, with the origin of each cell.
#pragma once

#include "analysis/Origin.h"

namespace convscope {

struct MemoryCell {
    double value = 0;
    Origin origin;
};

/// The cells of one buffer. It reads as a vector, and frames share it until the buffer changes.
class MemoryCells {
public:
    MemoryCells() = default;
    /// `earlier` is the same buffer at another step of the same unit, or else empty.
    MemoryCells(const Origins& origins, std::vector<Cell> cells, const MemoryCells& earlier);

    // NOLINTNEXTLINE(google-explicit-constructor)
    operator const std::vector<MemoryCell>&() const { return m_contents->described; }
    auto begin() const { return m_contents->described.cbegin(); }
    auto end() const { return m_contents->described.cend(); }
    size_t size() const { return m_contents->described.size(); }
    bool empty() const { return size() == 0; }
    const MemoryCell& operator[](size_t address) const { return m_contents->described[address]; }
    const MemoryCell& at(size_t address) const { return m_contents->described.at(address); }

private:
    struct Contents {
        std::vector<Cell> cells;
        std::vector<MemoryCell> described;
    };

    std::shared_ptr<const Contents> m_contents = std::make_shared<const Contents>();
};

} // namespace convscope

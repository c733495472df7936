#include "debugger/Memories.h"

namespace convscope {

MemoryCells::MemoryCells(const Origins& origins, std::vector<Cell> cells,
                         const MemoryCells& earlier)
    : m_contents(earlier.m_contents)
{
    const Contents& before = *earlier.m_contents;
    // By their bits, so that a NaN is itself and the two zeros differ.
    const auto isSame = [](const Cell& a, const Cell& b) {
        return a.tag == b.tag
               && std::bit_cast<std::uint64_t>(a.value) == std::bit_cast<std::uint64_t>(b.value);
    };
    if (std::ranges::equal(cells, before.cells, isSame))
        return;
    std::vector<MemoryCell> described;
    described.reserve(cells.size());
    for (size_t i = 0; i < cells.size(); ++i) {
        const bool known = i < before.cells.size() && cells[i].tag == before.cells[i].tag;
        described.push_back(
            {cells[i].value, known ? before.described[i].origin : origins.of(cells[i].tag)});
    }
    m_contents = std::make_shared<const Contents>(Contents{std::move(cells), std::move(described)});
}

} // namespace convscope

#pragma once

#include "cpu/ops/Pointer.h"
#include "tensor/Tensor.h"

namespace convscope {

inline constexpr int MostLanes = 16;

/// Memory that a kernel works in, between two margins. A masked load may then read a whole vector
/// at either end, and a faulty kernel that strays stays in memory of ours, where it finds garbage.
class Block {
public:
    Block() = default;
    /// Uninitialised. `extraMargin` is in bytes.
    explicit Block(size_t bytes, size_t extraMargin = 0);
    /// A copy of a tensor's buffer, with 4-bit elements packed. `extraMargin` is in elements.
    Block(const Tensor& tensor, Index extraMargin);

    /// Uninitialised, and costs only the small pages that are touched.
    static Block sparse(size_t bytes);

    std::byte* data() const { return m_memory.get(); }
    size_t size() const { return m_bytes; }
    /// Counts the margins.
    bool contains(const std::byte* address) const;
    Tensor viewedAs(DType type, const Layout& layout) const { return {type, layout, m_memory}; }

private:
    void settleIn(const std::shared_ptr<std::byte>& whole, size_t bytes, size_t margin);

    size_t m_bytes = 0;
    size_t m_margin = 0;
    std::shared_ptr<std::byte> m_memory;
};

} // namespace convscope

#pragma once

#include "tensor/Tensor.h"

#include <optional>

namespace convscope {

/// The first element after `from`, or the last before it, whose byte is 1. It wraps round the
/// tensor's ends.
std::optional<Index> nextMarked(const Tensor& marks, Index from, int direction);

/// Numbers the elements whose byte is 1. It takes one pass to make, and after that no answer
/// depends on the tensor's size.
class MarkCounts {
public:
    explicit MarkCounts(Tensor marks);

    const Tensor& marks() const { return m_marks; }
    Index total() const { return m_before.back(); }
    /// From 1. Nothing for an element that is not marked.
    std::optional<Index> numberOf(Index element) const;

private:
    Index countBetween(Index begin, Index end) const;

    Tensor m_marks;
    /// For each block of elements, and for the end.
    std::vector<Index> m_before;
};

} // namespace convscope

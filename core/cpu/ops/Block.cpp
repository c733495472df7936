#include "cpu/ops/Block.h"

#include "tensor/Memory.h"

#include <algorithm>

namespace convscope {
namespace {

constexpr size_t LeastMargin = 2 * MostLanes * sizeof(double);
/// Large in every type, finite, and not the sentinel.
constexpr std::byte Garbage{0x71};

} // namespace

Block::Block(size_t bytes, size_t extraMargin)
{
    const size_t margin = LeastMargin * (1 + (extraMargin + LeastMargin - 1) / LeastMargin);
    settleIn(allocateBytes(bytes + 2 * margin), bytes, margin);
}

Block Block::sparse(size_t bytes)
{
    const auto whole = std::make_shared_for_overwrite<std::byte[]>(bytes + 2 * LeastMargin);
    Block block;
    block.settleIn({whole, whole.get()}, bytes, LeastMargin);
    return block;
}

void Block::settleIn(const std::shared_ptr<std::byte>& whole, size_t bytes, size_t margin)
{
    m_bytes = bytes;
    m_margin = margin;
    m_memory = {whole, whole.get() + margin};
    std::fill_n(whole.get(), margin, Garbage);
    std::fill_n(data() + bytes, margin, Garbage);
}

Block::Block(const Tensor& tensor, Index extraMargin)
    : Block(size_t(ceilDivide(tensor.layout().span() * bitsOf(tensor.type()), 8)),
            size_t(extraMargin * traits(tensor.type()).bytes))
{
    const std::span<const std::byte> from = tensor.bytes();
    if (!isNibble(tensor.type())) {
        std::ranges::copy(from, data());
        return;
    }
    for (size_t i = 0; i < from.size(); i += 2)
        data()[i / 2] =
            (from[i] & std::byte{15}) | (i + 1 < from.size() ? from[i + 1] << 4 : std::byte{0});
}

bool Block::contains(const std::byte* address) const
{
    const auto distance =
        reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(data());
    return m_memory && distance + m_margin < m_bytes + 2 * m_margin;
}

} // namespace convscope

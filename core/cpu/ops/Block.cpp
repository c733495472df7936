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
    : m_bytes(bytes)
    , m_margin(LeastMargin * (1 + (extraMargin + LeastMargin - 1) / LeastMargin))
{
    const std::shared_ptr<std::byte> whole = allocateBytes(bytes + 2 * m_margin);
    m_memory = {whole, whole.get() + m_margin};
    std::fill_n(whole.get(), m_margin, Garbage);
    std::fill_n(data() + bytes, m_margin, Garbage);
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

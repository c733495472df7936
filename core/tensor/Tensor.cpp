#include "tensor/Tensor.h"

#include "tensor/Memory.h"
#include "tensor/Parallel.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <numeric>

namespace convscope {
namespace {

constexpr Index Piece = 1024;
constexpr Index ElementsPerTask = 1 << 16;

/// The addresses of one layout's rows: a start for each row, and offsets from there, which all rows
/// share unless the layout is a table.
class RowAddresses {
public:
    explicit RowAddresses(const Layout& layout)
        : m_layout(layout)
        , m_offsets(layout.shape().empty() ? 1 : size_t(layout.shape().back()))
    {
        for (size_t i = 1; i < m_offsets.size(); ++i)
            m_offsets[i] = layout.distance(layout.shape().size() - 1, Index(i));
    }

    /// Returns the row's start.
    Index moveTo(Index row)
    {
        const Index first = row * std::ssize(m_offsets);
        const Index start = m_layout.address(first);
        for (size_t i = 1; m_layout.isTabulated() && i < m_offsets.size(); ++i)
            m_offsets[i] = m_layout.address(first + Index(i)) - start;
        return start;
    }
    const Index* offsets() const { return m_offsets.data(); }

private:
    const Layout& m_layout;
    std::vector<Index> m_offsets;
};

} // namespace

Tensor::Tensor(DType type, const Shape& shape)
    : Tensor(type, Layout(shape))
{
}

Tensor::Tensor(DType type, const Layout& layout)
    : Tensor(type, layout, allocateBytes(size_t(layout.span() * traits(type).bytes)))
{
    if (m_layout.span() != size())
        std::ranges::fill(bytes(), std::byte{0});
}

Tensor::Tensor(DType type, Layout layout, std::shared_ptr<std::byte> bytes)
    : m_type(type)
    , m_layout(std::move(layout))
    , m_rowMajor(m_layout.isRowMajor())
    , m_bytes(std::move(bytes))
{
}

Tensor Tensor::fromValues(DType type, const Shape& shape, std::span<const double> values)
{
    assert(std::ssize(values) == elementCount(shape));
    return generated(type, shape, [&](Index first, std::span<double> piece) {
        std::copy_n(values.begin() + first, piece.size(), piece.begin());
    });
}

Tensor Tensor::generated(DType type, const Shape& shape,
                         const std::function<void(Index, std::span<double>)>& fill)
{
    Tensor tensor(type, shape);
    std::array<Index, Piece> consecutive{};
    std::iota(consecutive.begin(), consecutive.end(), 0);
    parallelRanges(tensor.size(), ElementsPerTask, [&](Index begin, Index end) {
        std::array<double, Piece> buffer{};
        for (Index first = begin; first < end; first += Piece) {
            const std::span values(buffer.data(), size_t(std::min(Piece, end - first)));
            fill(first, values);
            writeValues(type, tensor.data<std::byte>() + first * traits(type).bytes,
                        consecutive.data(), values);
        }
    });
    return tensor;
}

std::span<std::byte> Tensor::bytes() const
{
    return {m_bytes.get(), size_t(m_layout.span() * traits(m_type).bytes)};
}

double Tensor::at(Index element) const
{
    return atAddress(m_rowMajor ? element : m_layout.address(element));
}

double Tensor::atAddress(Index address) const
{
    if (m_type == DType::F32)
        return data<float>()[address];
    double value = 0;
    readValues(m_type, m_bytes.get(), &address, {&value, 1});
    return value;
}

void Tensor::set(Index element, double value)
{
    const Index address = m_layout.address(element);
    writeValues(m_type, m_bytes.get(), &address, {&value, 1});
}

void Tensor::read(Index first, std::span<double> values) const
{
    assert(m_rowMajor);
    readValues(m_type, m_bytes.get() + first * traits(m_type).bytes, values);
}

Tensor Tensor::viewed(Layout layout) const
{
    assert(layout.span() <= m_layout.span());
    Tensor view = *this;
    view.m_layout = std::move(layout);
    view.m_rowMajor = view.m_layout.isRowMajor();
    return view;
}

Tensor Tensor::viewed(DType sameSize) const
{
    assert(traits(sameSize).bytes == traits(m_type).bytes);
    Tensor view = *this;
    view.m_type = sameSize;
    return view;
}

Tensor Tensor::converted(DType type, const Layout& layout) const
{
    assert(layout.shape() == shape());
    if (type == m_type && layout == m_layout)
        return *this;
    Tensor result(type, layout);
    if (size() == 0)
        return result;
    const Index length = shape().empty() ? 1 : shape().back();
    parallelRanges(size() / length, ElementsPerTask / length, [&](Index begin, Index end) {
        RowAddresses from(m_layout);
        RowAddresses to(layout);
        std::vector<double> values(static_cast<size_t>(length));
        for (Index row = begin; row < end; ++row) {
            readValues(m_type, data<std::byte>() + from.moveTo(row) * traits(m_type).bytes,
                       from.offsets(), values);
            writeValues(type, result.data<std::byte>() + to.moveTo(row) * traits(type).bytes,
                        to.offsets(), values);
        }
    });
    return result;
}

Tensor Tensor::stored(const AxisOrder& order) const
{
    const Layout packed(shape(), order);
    return converted(m_type, packed).viewed(Layout(packed.storedShape()));
}

Tensor sentinelTensor(DType type, const Layout& layout)
{
    Tensor tensor(type, layout);
    std::ranges::fill(tensor.bytes(), Sentinel);
    return tensor;
}

bool holdsSentinel(const Tensor& tensor, Index address)
{
    const auto size = size_t(traits(tensor.type()).bytes);
    return std::ranges::all_of(tensor.bytes().subspan(size_t(address) * size, size),
                               [](std::byte byte) { return byte == Sentinel; });
}

} // namespace convscope

#pragma once

#include "tensor/DType.h"
#include "tensor/Layout.h"

#include <functional>
#include <memory>

namespace convscope {

/// A typed view of a shared buffer. Copies are cheap; only the code that made one writes to it.
class Tensor {
public:
    Tensor() = default;
    /// Row-major and uninitialised.
    Tensor(DType type, const Shape& shape);
    /// Uninitialised, except that gaps are zero.
    Tensor(DType type, const Layout& layout);
    /// Over memory that is already filled, and aligned for the type.
    Tensor(DType type, Layout layout, std::shared_ptr<std::byte> bytes);
    static Tensor fromValues(DType type, const Shape& shape, std::span<const double> values);
    /// Row-major. `fill` gets an element and the values from there on, in parallel pieces.
    static Tensor generated(DType type, const Shape& shape,
                            const std::function<void(Index, std::span<double>)>& fill);

    DType type() const { return m_type; }
    const Layout& layout() const { return m_layout; }
    const Shape& shape() const { return m_layout.shape(); }
    Index size() const { return elementCount(shape()); }

    std::span<std::byte> bytes() const;
    template <class T>
    T* data() const
    {
        return reinterpret_cast<T*>(m_bytes.get());
    }

    double at(Index element) const;
    double atAddress(Index address) const;
    void set(Index element, double value);
    /// Reads consecutive elements of a row-major tensor.
    void read(Index first, std::span<double> values) const;

    /// The same buffer, addressed another way.
    Tensor viewed(Layout layout) const;
    Tensor viewed(DType sameSize) const;
    /// The same values in another type and layout. Shares the buffer if nothing changes.
    Tensor converted(DType type, const Layout& layout) const;
    Tensor rowMajor(DType type) const { return converted(type, Layout(shape())); }
    Tensor rowMajor() const { return rowMajor(m_type); }
    /// Row-major over the stored axes of `order`, as a file holds it.
    Tensor stored(const AxisOrder& order) const;

private:
    DType m_type = DType::F32;
    Layout m_layout;
    bool m_rowMajor = true;
    std::shared_ptr<std::byte> m_bytes;
};

/// Every bit set, which in a float is NaN: an output starts so, to show what nothing wrote.
inline constexpr std::byte Sentinel{0xff};

Tensor sentinelTensor(DType type, const Layout& layout);
bool holdsSentinel(const Tensor& tensor, Index address);

} // namespace convscope

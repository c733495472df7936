#include "io/Raw.h"

#include "tensor/InputError.h"

#include <bit>
#include <cmath>

namespace convscope {

static_assert(std::endian::native == std::endian::little);

void requireSize(Index available, Index needed, std::string_view type, const Layout& layout,
                 bool exactly)
{
    if (available < needed || (exactly && available > needed)) {
        refuse("{}: shape {} of {} takes {} bytes, and it has {}",
               available < needed ? "it is truncated" : "it is too long", shapeText(layout.shape()),
               type, countText(needed), countText(available));
    }
}

Tensor rawTensor(const Bytes& bytes, size_t skip, DType type, const Layout& layout, bool exactly)
{
    const int size = traits(type).bytes;
    requireSize(Index(bytes.size - skip), layout.span() * size, traits(type).name, layout, exactly);
    if (skip % size_t(size) != 0)
        return {type, layout, Bytes::copyOf(bytes.text().substr(skip)).data};
    return {type, layout, {bytes.data, bytes.data.get() + skip}};
}

Tensor packedTensor(const Bytes& bytes, DType type, const Layout& layout, bool exactly)
{
    if (type != DType::I4 && type != DType::U4)
        return rawTensor(bytes, 0, type, layout, exactly);
    requireSize(Index(bytes.size), ceilDivide(layout.span(), 2), traits(type).name, layout,
                exactly);
    const auto unpack = [&](Index first, std::span<double> values) {
        for (size_t i = 0; i < values.size(); ++i) {
            const Index at = first + Index(i);
            const int nibble = std::to_integer<int>(bytes.data.get()[at / 2]) >> (at % 2 * 4) & 15;
            values[i] = type == DType::I4 && nibble >= 8 ? nibble - 16 : nibble;
        }
    };
    return Tensor::generated(type, {layout.span()}, unpack).viewed(layout);
}

Tensor checkedTensor(DType type, const Shape& shape, std::span<const double> values)
{
    if (std::ssize(values) != elementCount(shape))
        refuse("it has {} values, and shape {} needs {}", values.size(), shapeText(shape),
               elementCount(shape));
    for (const double value : values) {
        const bool held = value == std::trunc(value) && value >= traits(type).lowest
                          && value <= traits(type).highest;
        if (!isFloat(type) && !held)
            refuse("it has the value {}, which {} does not hold", value, traits(type).name);
    }
    return Tensor::fromValues(type, shape, values);
}

} // namespace convscope

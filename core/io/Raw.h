#pragma once

#include "io/Files.h"
#include "tensor/Tensor.h"

namespace convscope {

/// Refuses `available` bytes if they are fewer than `needed` or, if `exactly`, more.
void requireSize(Index available, Index needed, std::string_view type, const Layout& layout,
                 bool exactly);

/// A tensor over little-endian elements that start `skip` bytes into `bytes`. Refuses a file that
/// is too short for the layout or, if `exactly`, longer than it.
Tensor rawTensor(const Bytes& bytes, size_t skip, DType type, const Layout& layout, bool exactly);

/// As rawTensor, where 4-bit types are packed two to a byte, the first in the low half.
Tensor packedTensor(const Bytes& bytes, DType type, const Layout& layout, bool exactly);

/// Refuses a value that an integer type does not hold.
Tensor checkedTensor(DType type, const Shape& shape, std::span<const double> values);

} // namespace convscope

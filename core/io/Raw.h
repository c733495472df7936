#pragma once

#include "io/Files.h"
#include "tensor/Tensor.h"

namespace convscope {

/// A tensor over little-endian elements that start `skip` bytes into `bytes`. Refuses a file that
/// is too short for the layout or, if `exactly`, longer than it.
Tensor rawTensor(const Bytes& bytes, size_t skip, DType type, const Layout& layout, bool exactly);

/// As rawTensor, where 4-bit types are packed two to a byte, the first in the low half.
Tensor packedTensor(const Bytes& bytes, DType type, const Layout& layout, bool exactly);

/// Refuses a value that an integer type does not hold.
Tensor checkedTensor(DType type, const Shape& shape, std::span<const double> values);

} // namespace convscope

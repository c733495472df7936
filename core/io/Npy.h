// NumPy's .npy format, versions 1 to 3, in either byte order and either axis order.
#pragma once

#include "io/tensors/TensorDraft.h"
#include "json/Json.h"

namespace convscope {

/// Row-major. A little-endian file of one of our types, in C's order, is not copied.
TensorDraft readNpy(const Bytes& bytes);

/// `declared` gives a meaning to what NumPy has no type for, as `declareType` does.
Tensor parseNpy(const Bytes& bytes, std::optional<DType> declared = {});

/// A number, a string, or a list of either.
Json npyAttribute(const Bytes& bytes);

/// Whether it is what NumPy saves for Python's None.
bool isNpyOfNone(const Bytes& bytes);

/// What comes before a row-major tensor's bytes.
std::string npyHeader(const Tensor& tensor);

void saveNpy(const std::string& path, const Tensor& tensor);

} // namespace convscope

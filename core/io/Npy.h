// NumPy's .npy format, versions 1 to 3, in either byte order and either axis order.
#pragma once

#include "io/Files.h"
#include "tensor/Tensor.h"

#include <optional>

namespace convscope {

/// `declared` gives a meaning to what NumPy has no type for: bf16 held as any 2-byte type, and
/// 4-bit values held one to a byte. Any other declared type must be the file's. int64 is read as
/// int32.
Tensor parseNpy(const Bytes& bytes, std::optional<DType> declared = {});

/// What comes before a row-major tensor's bytes.
std::string npyHeader(const Tensor& tensor);

void saveNpy(const std::string& path, const Tensor& tensor);

} // namespace convscope

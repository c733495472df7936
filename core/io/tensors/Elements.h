// The types of element that files hold, and how each becomes one of ours without changing a value.
#pragma once

#include "io/tensors/TensorDraft.h"

namespace convscope {

struct ElementType {
    /// As NumPy prints it.
    std::string_view name;
    std::string_view npyCode;
    std::string_view safetensorsCode;
    int bytes;
    /// Ours, or for a foreign type the one that usually holds its values.
    DType type;
    /// Only a foreign type has this. It refuses a value that a double does not hold.
    double (*decode)(const std::byte* element) = nullptr;
};

/// The type whose `column` is `code`, or null.
const ElementType* findElementType(std::string_view ElementType::*column, std::string_view code);

/// One of our types as users and libraries write it, in any letter case: F16, half, torch.float16.
DType typeNamed(std::string_view name);

/// All that follows the first `skip` bytes. Big-endian elements are reversed where they lie.
TensorDraft readElements(const Bytes& bytes, size_t skip, const ElementType& element,
                         const Layout& layout, bool bigEndian);

/// Whether every value stays the same in `type`.
bool holdsExactly(DType type, const Tensor& tensor);

/// Whether these could be the bits of bf16 values, which NumPy has no type for.
bool mayHoldBf16Bits(const TensorDraft& draft);

/// Gives stored values the type that the user says they have. Text is rounded to it, 2-byte
/// integers are the bits of bf16, and bytes may hold 4-bit values. Nothing else may change.
void declareType(TensorDraft& draft, DType type);

} // namespace convscope

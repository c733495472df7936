// How a draft's operation and layouts relate its tensors' stored axes to the logical ones.
#pragma once

#include "io/CaseDraft.h"

namespace convscope {

/// `op` is the forward problem's. The letters are the logical axes of the input, the weights and
/// the output, and the layouts are the keys that say how each is stored.
struct CaseOperation {
    std::string_view name;
    Op op;
    Gradient gradient;
    std::array<std::string_view, 3> letters;
    std::array<std::string_view, 3> layouts{"layout", "weights_layout", "layout"};
};

const CaseOperation& operationOf(const CaseDraft& draft);

/// The name of the layout that the draft gives for a tensor.
std::optional<Json> layoutField(const CaseDraft& draft, Role role);

/// How many spatial axes the input and the weights have between them.
size_t rankOf(const CaseDraft& draft);

/// For a tensor of a problem of `rank`. Where a layout has no name, it is plain over `storedAxes`.
AxisOrder storedOrder(const CaseDraft& draft, Role role, size_t rank, size_t storedAxes);

/// The same memory over its logical axes. It may lack the first of them, as a matrix or an image
/// with no batch does, and those have size 1.
Tensor logically(const CaseDraft& draft, Role role, size_t rank, const Tensor& stored);

} // namespace convscope

// What a tensor leaves open, and the rest of its case settles: the type of text and of foreign
// elements, and the axes that a matrix leaves out.
#pragma once

#include "io/CaseDraft.h"

namespace convscope {

/// Chooses a type for an input and weights that have none of ours.
void chooseOperandTypes(CaseDraft& draft);

/// Gives each tensor that had none the type that the problem has for it.
void settleTypes(CaseDraft& draft, const Types& types);

/// Whether its values are a list or a matrix, which does not say how it folds into more axes.
bool isFlat(const TensorDraft& draft);

/// A list or a matrix as a tensor of `layout`, if its rows end where that tensor's do.
std::optional<Tensor> folded(const Tensor& flat, const Layout& layout);

} // namespace convscope

#pragma once

#include "io/tensors/TensorDraft.h"

namespace convscope {

/// Rows of numbers, as they are typed or as a spreadsheet of any locale saves them. One row has
/// one axis. Where there is only one line, `semicolonsEndRows` says what they mean.
TensorDraft parseTable(std::string_view text, bool semicolonsEndRows);

} // namespace convscope

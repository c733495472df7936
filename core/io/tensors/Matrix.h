// Small tensors as text: typed, saved by a spreadsheet, or printed by NumPy or PyTorch.
#pragma once

#include "io/tensors/TensorDraft.h"

namespace convscope {

/// Whether the text is meant as numbers, and not as a file's name or a problem. Such text may
/// stand wherever a tensor's file is named: in a flag, a case file or `withOtherInput`.
bool looksLikeMatrix(std::string_view text);

/// Nested brackets, or rows that end at a line's end or a semicolon.
TensorDraft parseMatrix(std::string_view text);

/// As parseMatrix, except that a lone line's semicolons separate cells.
TensorDraft parseSpreadsheet(std::string_view text);

} // namespace convscope

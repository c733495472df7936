// Numbers in text may have been rounded by more than a correct kernel errs. Judged as they stand,
// a right output would be a mismatch, and one that is wrong past the last digit could be a match.
#pragma once

#include "io/tensors/TensorDraft.h"

namespace convscope {

/// For a case with an actual output, some of whose tensors are written to `digits`. Refuses it
/// unless those digits decide the verdict. If they show a mismatch, outputs that are right as far
/// as they go get the reference's value, so that only the others count, and a note says so.
void allowForPrinting(Case& data, const std::map<Role, WrittenDigits>& digits);

} // namespace convscope

// Every output of a replay. Its operands are written out as the kernel saw them, and the reference
// adds them up. The plain loop stands in only where the order of adding matters, or the reference
// has no such problem.
#pragma once

#include "diagnosis/replay/Replay.h"

namespace convscope {

/// The operands as f64, less their zero points, with the padding written out. It has no bias.
/// Nothing if the replay's sums are not those of any convolution.
std::optional<Case> writtenOut(const Replay& replay);

struct Sums {
    /// Of the written-out case, whose rows may be longer than the output's.
    Extents extents{};
    Tensor totals;
    Tensor magnitudes;
};

std::optional<Sums> sumsOf(const Replay& replay);

/// A replay's output against the actual one.
struct Rerun {
    /// f64, with the output's shape.
    Tensor values;
    Tensor bounds;
    /// One byte for each output: 1 where the replay does not reproduce it.
    Tensor failed;
    Index failures = 0;
    /// Outputs that are reproduced only because they may be anything.
    Index open = 0;
};

/// `actual` is f64. `sums` are the replay's own, or those of one that differs only after the sum.
Rerun rerunOf(const Replay& replay, const std::optional<Sums>& sums, const Tensor& actual);

} // namespace convscope

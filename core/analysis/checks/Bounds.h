// Accesses outside a buffer, and loads of memory that nothing has written.
#pragma once

#include "analysis/checks/Scene.h"

namespace convscope {

/// A load is at fault even if a mask then discards its value.
void checkBounds(Scene& scene, const Step& step);

bool loadsUnwritten(const Scene& scene, const Step& step, const Lineage& lineage);

/// Traces the scene's unit in full, to tell the loads of unwritten memory that reach a stored
/// result, which are errors, from those that do not, which are notes. A load at one of
/// `racingLines` is left out: the cell was written, only too late.
void reportUnwrittenLoads(Scene& scene, std::span<const SourceLine> racingLines);

} // namespace convscope

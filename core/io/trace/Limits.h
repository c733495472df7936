// A small trace can ask for a great deal of work, and may be a stranger's. Saving and opening both
// refuse one that asks for more than this, so whatever is saved will open.
#pragma once

#include "io/CaseDraft.h"
#include "io/Zip.h"

namespace convscope {

void requireModestEntries(const ZipReader& archive);
/// Of the manifest's `case`, before any of it is made. Each tensor must be its own entry, or a
/// seed.
void requireModestTensors(const Json& caseFile);
void requireModestWork(const Problem& problem);

} // namespace convscope

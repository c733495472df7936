#pragma once

#include "debugger/Highlight.h"

namespace convscope {

/// Adds to `highlight`, in no order, what one unit's lineage relates to `pointee`: all that went
/// into it, and all that it went into. `cells` are the unit's memories at the present step; they
/// are null for a unit that is not on show, whose cells and lanes are then left out.
void addKin(Highlight& highlight, const Pointee& pointee, const Origins& origins,
            const std::vector<std::vector<Cell>>* cells, Index selectedFilter);

} // namespace convscope

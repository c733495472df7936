// Fills in a Frame from a unit's trace.
#pragma once

#include "debugger/Frame.h"

namespace convscope {

UnitSummary summariseUnit(const Origins& origins, const Usage& usage, std::string name);

/// Sets the members that depend on the step. The frame already has its run, selection and wording.
void describeStep(Frame& frame, const Origins& origins, UnitState state);

/// For a run that has none.
std::string whyNoSteps(const Run& run);

/// The units that write a wrong output, in order.
std::vector<Index> findWrongUnits(const Run& run);

} // namespace convscope

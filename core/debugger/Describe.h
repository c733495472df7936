// Fills in a Frame from a unit's trace.
#pragma once

#include "debugger/Frame.h"

namespace convscope {

UnitSummary summariseUnit(const Origins& origins, const Usage& usage, std::string name);

/// Sets the members that depend on the step. The frame already has its run, selection and wording,
/// and may have the memories of another step of the unit.
void describeStep(Frame& frame, const Origins& origins, UnitState state);

/// For a run that has none.
std::string whyNoSteps(const Run& run);

/// As Frame::wrongUnits describes them.
std::vector<Index> findWrongUnits(const Run& run);

/// The shapes that a buffer has in the frame's phase; all of them, if none names that phase.
std::vector<const Fold*> presentFolds(const Frame& frame, size_t buffer);

} // namespace convscope

// The parts of a run that are the same for every kind of path.
#pragma once

#include "debugger/Run.h"

namespace convscope {

/// Gives the run its verdict and, if the request says so and it was not held back, its diagnosis.
void judgeOutput(Run& run, const Tensor& output, const PathRequest& request);

/// Makes the further runs that `run.checks` asks for. Returns a finding if their outputs vary.
std::optional<Finding> repeatRun(Run& run, const std::function<Execution()>& executeAgain);

} // namespace convscope

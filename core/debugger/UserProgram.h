// A program of the user's own: it reads a case file and leaves a .npy. See docs/programs.md.
#pragma once

#include "debugger/Run.h"

namespace convscope {

/// With this exit status a program says that it does not take the problem, as `requires` does for
/// a shader. It is the status with which Automake's and Meson's tests ask to be skipped.
inline constexpr int DeclinedStatus = 77;

/// Runs `request.command` as often as the request says, and judges it. The run has no steps.
Run runUserProgram(const Case& data, const PathRequest& request);

} // namespace convscope

// A program of the user's own: it reads a case file and leaves a .npy. See docs/programs.md.
#pragma once

#include "debugger/Run.h"

namespace convscope {

/// With this exit status a program says that it does not take the problem, as `requires` does for
/// a shader. It is the status with which Automake's and Meson's tests ask to be skipped.
inline constexpr int DeclinedStatus = 77;

inline constexpr std::string_view HangSymptom = "did not finish";

/// The program started, and then gave no output that can be judged.
class ProgramFailure : public InputError {
public:
    ProgramFailure(const std::string& message, std::string how)
        : InputError(message)
        , symptom(std::move(how))
    {
    }

    /// "was killed by SIGSEGV". It is the same for the same trouble on another problem.
    std::string symptom;
};

/// Runs `request.command` once. The output is in the case's layout.
Execution executeUserProgram(const Case& data, const PathRequest& request);

/// Runs it as often as the request says, and judges it. The run has no steps.
Run runUserProgram(const Case& data, const PathRequest& request);

} // namespace convscope

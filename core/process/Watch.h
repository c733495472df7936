// Running a program to its end, while keeping the last of what it prints.
#pragma once

#include "process/ChildProcess.h"

#include <functional>

namespace convscope {

struct Watched {
    /// Nothing if it was stopped.
    std::optional<ChildProcess::Ending> ending;
    /// The last few lines of each, however much it printed.
    std::string output;
    std::string errors;
    double seconds = 0;
};

/// Its standard input is empty. `carriesOn` gets the seconds so far, many times a second, and
/// returns false to stop it. No process of its group is left afterwards.
Watched watchProgram(const std::vector<std::string>& words,
                     const std::function<bool(double seconds)>& carriesOn);

} // namespace convscope

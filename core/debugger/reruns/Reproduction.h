// The command line that runs a case again.
#pragma once

#include "debugger/Run.h"

namespace convscope {

/// The flags that make a descriptor this case's problem, with its layouts.
std::vector<std::string> problemFlags(const Case& data);

/// `convscope check` on a case file, with all that the request says, quoted for a shell.
std::string commandForFile(const std::string& file, const PathRequest& request);

/// The same with a descriptor and flags. Empty unless those make exactly this case.
std::string commandForCase(const Case& data, const PathRequest& request);

} // namespace convscope

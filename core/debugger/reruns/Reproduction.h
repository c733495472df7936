// The command line that runs a case again.
#pragma once

#include "debugger/Run.h"

namespace convscope {

/// A descriptor, and the flags that make it this case's problem, with its layouts.
std::vector<std::string> problemWords(const Case& data);

/// An example, and the flags that make it exactly this case. Empty if none do.
std::vector<std::string> wordsFromExample(const std::string& example, const Case& data);

/// `convscope check` and `words`, with all that the request says, quoted for a shell.
std::string commandWith(std::vector<std::string> words, const PathRequest& request);

/// The same on a case file.
std::string commandForFile(const std::string& file, const PathRequest& request);

/// The same with a descriptor and flags. Empty unless those make exactly this case.
std::string commandForCase(const Case& data, const PathRequest& request);

} // namespace convscope

// A problem in the words of other tools.
#pragma once

#include "problem/Case.h"

namespace convscope {

/// One line each for "benchdnn", "MIOpenDriver" and "PyTorch". Where a tool cannot express the
/// problem, its line is a comment that begins with "# " and says why.
std::vector<Named<std::string>> textForms(const Problem& problem);
/// The same, with the case's layouts where the tool has a word for them.
std::vector<Named<std::string>> textForms(const Case& data);

} // namespace convscope

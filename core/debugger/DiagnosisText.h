// A diagnosis in sentences, the same for both programs.
#pragma once

#include "debugger/Run.h"

namespace convscope {

/// The cause and its evidence, or else the error's structure, as one paragraph.
std::string diagnosisSummary(const Run& run);
/// All of it, as indented lines.
std::string diagnosisText(const Run& run);

/// Where a wrong output has no confirmed cause: commands that would make it easier to read.
std::vector<std::string> nextExperiment(const Run& run);

} // namespace convscope

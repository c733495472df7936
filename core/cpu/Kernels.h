// The CPU paths. Each refuses, with the reason, a problem that it cannot run.
// `isa` is the one variant: an instruction set, by default the best that this processor has.
#pragma once

#include "steps/Program.h"

namespace convscope {

std::unique_ptr<Program> makeDirect(const Case& data, const Defines& variant);
std::unique_ptr<Program> makeDepthwise(const Case& data, const Defines& variant);

/// The instruction sets that this build can run on this processor, best first.
std::vector<std::string_view> instructionSets();

} // namespace convscope

// The CPU paths. Each refuses, with the reason, a problem that it cannot run. Each has the variant
// `isa`, by default the best instruction set of this processor; docs/kernels has the others.
#pragma once

#include "steps/Program.h"

namespace convscope {

std::unique_ptr<Program> makeDirect(const Case& data, const Defines& variant);
std::unique_ptr<Program> makeIm2col(const Case& data, const Defines& variant);
std::unique_ptr<Program> makeLocal(const Case& data, const Defines& variant);
std::unique_ptr<Program> makeDepthwise(const Case& data, const Defines& variant);
/// The variant `format` is plain, mk4, mk4-dot or mk8.
std::unique_ptr<Program> makeMatmul(const Case& data, const Defines& variant);

/// The instruction sets that this build can run on this processor, best first.
std::vector<std::string_view> instructionSets();

} // namespace convscope

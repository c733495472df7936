// Random problems, and each cause of the catalogue as a random change to a FaultyKernel.
#pragma once

#include "diagnosis/FaultyKernel.h"

namespace convscope {

struct Fault {
    std::string_view cause;
    /// False if the problem has no room for it.
    bool (*plant)(FaultyKernel& kernel, Draw& draw);
};

std::span<const Fault> faults();

/// 1-D to 3-D, plain or transposed, floating or quantised, with every attribute drawn.
Case ordinaryCase(Draw& draw);

/// A kernel in which every one of these faults changes the output beyond rounding, if one turns up.
std::optional<FaultyKernel> kernelWith(const std::vector<Fault>& planted, Draw& draw);

} // namespace convscope

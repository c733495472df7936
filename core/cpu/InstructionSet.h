// Picks one of a kernel's per-target builds for one program, with no process-wide override.
#pragma once

#include "cpu/Variant.h"

namespace convscope {

using ProgramMaker = std::unique_ptr<Program> (*)(const Case&, Variant&);

/// One maker for each row of the table in InstructionSet.cpp; null where a build lacks the target.
using TargetMakers = std::array<ProgramMaker, 5>;

#define CONVSCOPE_TARGET_MAKERS(maker)                                                             \
    TargetMakers                                                                                   \
    {                                                                                              \
        HWY_CHOOSE_AVX3(maker), HWY_CHOOSE_AVX2(maker), HWY_CHOOSE_SSE4(maker),                    \
            HWY_CHOOSE_NEON(maker), HWY_CHOOSE_FALLBACK(maker)                                     \
    }

/// Calls the maker for the variant's `isa`.
std::unique_ptr<Program> makeForTarget(const TargetMakers& makers, const Case& data,
                                       const Defines& defines);

} // namespace convscope

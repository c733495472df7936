// Gives a shader's passes their tensors, values and grids, as the launch file says.
#pragma once

#include "spirv/interpreter/Workgroup.h"
#include "spirv/launch/Globals.h"
#include "spirv/launch/Reflected.h"

namespace convscope::spirv {

/// One pass, ready for a device and for decoding.
struct BoundPass {
    SpirvWords spirv;
    /// Its spans are empty, its bindings of values have no memory yet, and a pointer's holder is
    /// the number of such a binding.
    Dispatch::Pass launch;
    /// For each binding, and then for the push constants: its bytes, if it holds values.
    std::vector<std::vector<std::byte>> values;
    std::vector<Placement> placements;
};

/// Passes are bound in their order.
BoundPass bindPass(const Sizes& sizes, std::span<const Reflected> passes, size_t pass,
                   Globals& globals);

/// For the interpreter. `globals` must be complete.
Bindings bindingsOf(const Sizes& sizes, const Launch::Pass& pass, const Code& code,
                    const Globals& globals, const Extents& groups);

/// Stepping recomputes a cell from the one unit that wrote it, so each buffer has one writer.
void requireOneWriter(std::span<const Bindings> passes);

} // namespace convscope::spirv

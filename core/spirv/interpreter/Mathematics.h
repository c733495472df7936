#pragma once

#include "spirv/interpreter/Code.h"

namespace convscope::spirv {

/// One element-wise opcode.
struct ElementwiseRow {
    spv::Op op;
    std::string_view name;
    Handler handler;
    Derivation derivation = Derivation::Opaque;
    double (*function)(double, double, double) = nullptr;
};

/// The functions of floats that a convolution calls once for an output, if at all.
std::span<const ElementwiseRow> floatFunctions();

} // namespace convscope::spirv

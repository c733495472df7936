// The ways in which an atomic or a subgroup operation folds one value into another.
#pragma once

#include "spirv/interpreter/Fields.h"

namespace convscope::spirv {

struct Combiner {
    std::string_view name;
    /// Either may be OpNop.
    spv::Op atomic;
    spv::Op collective;
    /// How it reads its operands, whatever their declared sign.
    Scalar::Kind kind;
    Bits (*apply)(Bits, Bits, Scalar);
    /// What an empty scan gives, saturated to the type; NaN for every bit set.
    double identity;
    Derivation derivation;

    /// With the result's tag, if `subgroup` is traced.
    Fields::Word combine(Subgroup& subgroup, int lane, Scalar type, const Fields::Word& first,
                         const Fields::Word& second) const;
};

std::span<const Combiner> combiners();

} // namespace convscope::spirv

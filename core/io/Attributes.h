// A draft's scalar and list fields, applied to a problem whose sizes are known.
#pragma once

#include "io/CaseDraft.h"

namespace convscope {

std::optional<DType> typeField(const CaseDraft& draft, std::string_view name);

/// Nothing for a tensor that is absent, or whose type the rest of the case must give.
std::optional<DType> typeOf(const CaseDraft& draft, Role role);

/// A field with one value for each spatial axis, or one for all.
std::optional<Shape> perAxis(const CaseDraft& draft, std::string_view name, size_t rank);

/// The spatial part of `output_shape`, which may also be given whole.
std::optional<Shape> outputSizes(const CaseDraft& draft, size_t rank);

/// Strides, dilations, pads, mode and activation. `output_shape` is left alone if not
/// `sizesOutput`.
void applyGeometry(const CaseDraft& draft, Problem& problem, bool sizesOutput);

/// Types, precision, zero points and scales.
void applyTypes(const CaseDraft& draft, Problem& problem);

} // namespace convscope

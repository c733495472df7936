// What happens to a finished sum on its way out: activation, and for integers requantisation.
#pragma once

#include "problem/Problem.h"

namespace convscope {

/// A NaN stays a NaN.
double activated(Activation activation, double value);

/// input scale * weights scale / output scale, in f32 as ONNX has it.
double rescaleRatio(const Requantization& requantization, Index filter);

/// `sum` times `ratio`, rounded: once with ties to even, or twice as fixed-point kernels do it.
Index rescaled(Index sum, double ratio, Rounding rounding);

/// The output of an integer problem for an exact sum, which first wraps to the accumulator.
/// `ratioError` perturbs the rescale ratio by that fraction.
Index integerOutput(const Problem& problem, Index filter, Index sum, double ratioError = 0);

} // namespace convscope

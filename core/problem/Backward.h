// The two backward passes of a convolution, each as a forward problem over relabelled axes.
#pragma once

#include "problem/Problem.h"
#include "tensor/Tensor.h"

namespace convscope {

/// The input's gradient: a transposed convolution of the output's gradient by the same weights.
Problem backwardData(const Problem& forward);

/// The weights' gradient: the input, with images and channels exchanged, convolved by the
/// output's gradient, with strides and dilations exchanged. Its output is C/G, K, taps.
Problem backwardWeights(const Problem& forward);

/// Takes N, G*M, spatial to M, G*N, spatial.
Tensor withImagesAsChannels(const Tensor& tensor, Index groups);

} // namespace convscope

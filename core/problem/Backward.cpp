#include "problem/Backward.h"

#include "tensor/InputError.h"

namespace convscope {

Problem backwardData(const Problem& forward)
{
    Problem backward = forward;
    backward.op = Op::ConvTranspose;
    std::swap(backward.channels, backward.filters);
    for (size_t a = 0; a < SpatialAxes; ++a) {
        backward.axes[a].input = forward.outputSize(forward.axes[a]);
        backward.setOutputSize(backward.axes[a], forward.axes[a].input);
    }
    return backward;
}

Problem backwardWeights(const Problem& forward)
{
    if (forward.mode != Mode::Correlation)
        refuse("mode is convolution, but conv_backward_weights is defined for correlation only");
    Problem backward = forward;
    backward.batch = forward.groupChannels();
    backward.channels = forward.groups * forward.batch;
    for (size_t a = 0; a < SpatialAxes; ++a) {
        Axis& axis = backward.axes[a];
        axis.kernel = forward.outputSize(forward.axes[a]);
        std::swap(axis.stride, axis.dilation);
        backward.setOutputSize(axis, forward.axes[a].kernel);
    }
    return backward;
}

Tensor withImagesAsChannels(const Tensor& tensor, Index groups)
{
    Shape shape = tensor.shape();
    const Index images = shape[0];
    const Index members = shape[1] / groups;
    const Index plane = tensor.size() / (shape[0] * shape[1]);
    const Tensor split = tensor.rowMajor().viewed(Layout({images, groups, members, plane}));
    shape[0] = members;
    shape[1] = groups * images;
    return split.stored({{2}, {1}, {0}, {3}}).viewed(Layout(shape));
}

} // namespace convscope

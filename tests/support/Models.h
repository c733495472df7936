#pragma once

#include <string>

namespace convscope {

/// An ONNX model on a batch x 3 x 12 x 10 input. Its node "first" has 4 filters of 3x3 whose
/// weights count from 0, a bias, and stride 2. With `twoLayers`, a Relu and the 1x1 node "second"
/// follow; the latter's weights are the 8 floats at byte 16 of the external file "weights.bin".
std::string smallModel(bool twoLayers);

} // namespace convscope

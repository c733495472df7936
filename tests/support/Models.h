#pragma once

#include "tensor/Shape.h"

namespace convscope {

/// An ONNX model on a batch x 3 x 12 x 10 input. Its node "first" has 4 filters of 3x3 whose
/// weights count from 0, a bias, and stride 2. With `twoLayers`, a Relu and the 1x1 node "second"
/// follow; the latter's weights are the 8 floats at byte 16 of the external file "weights.bin".
std::string smallModel(bool twoLayers);

/// The files for a graph's members and for a TensorProto, each in protobuf's text format.
std::string onnxModel(const std::string& graph, int opset);
std::string onnxTensor(const std::string& text);
/// A graph's input, as text. A size of 0 is symbolic.
std::string onnxInput(const std::string& name, int type, const Shape& shape);

} // namespace convscope

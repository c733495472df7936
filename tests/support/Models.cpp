#include "support/Models.h"

#include <google/protobuf/text_format.h>
#include <onnx/onnx_pb.h>

#include <numeric>

namespace convscope {

std::string smallModel(bool twoLayers)
{
    const std::string first = R"(
        node { name: "first" op_type: "Conv" input: ["x", "w", "b"] output: "y"
               attribute { name: "strides" type: INTS ints: [2, 2] }
               attribute { name: "kernel_shape" type: INTS ints: [3, 3] }
               attribute { name: "auto_pad" type: STRING s: "SAME_UPPER" } }
        initializer { name: "w" data_type: 1 dims: [4, 3, 3, 3] }
        initializer { name: "b" data_type: 1 dims: 4 float_data: [1, 2, 3, 4] }
        input { name: "x" type { tensor_type { elem_type: 1 shape {
            dim { dim_param: "batch" } dim { dim_value: 3 } dim { dim_value: 12 } dim { dim_value: 10 } } } } })";
    const std::string second = R"(
        node { op_type: "Relu" input: "y" output: "r" }
        node { name: "second" op_type: "Conv" input: ["r", "v"] output: "z" }
        initializer { name: "v" data_type: 1 dims: [2, 4, 1, 1] data_location: EXTERNAL
                      external_data { key: "location" value: "weights.bin" }
                      external_data { key: "offset" value: "16" } })";
    onnx::ModelProto model;
    const std::string text = "ir_version: 7 opset_import { version: 13 } graph {" + first
                             + (twoLayers ? second : "") + "}";
    if (!google::protobuf::TextFormat::ParseFromString(text, &model))
        throw std::logic_error("the test's model does not parse");
    std::array<float, 108> weights{};
    std::iota(weights.begin(), weights.end(), 0.0F);
    model.mutable_graph()->mutable_initializer(0)->set_raw_data(weights.data(), sizeof(weights));
    return model.SerializeAsString();
}

} // namespace convscope

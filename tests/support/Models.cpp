#include "support/Models.h"

#include <fmt/core.h>
#include <google/protobuf/text_format.h>
#include <onnx/onnx_pb.h>

#include <numeric>

namespace convscope {

namespace {

template <class Message>
Message parsedFromText(const std::string& text)
{
    Message message;
    if (!google::protobuf::TextFormat::ParseFromString(text, &message))
        throw std::logic_error("the test's model does not parse");
    return message;
}

onnx::ModelProto modelOfGraph(const std::string& graph, int opset)
{
    return parsedFromText<onnx::ModelProto>(
        fmt::format("ir_version: {} opset_import {{ version: {} }} graph {{ {} }}",
                    opset > 17 ? 11 : 7, opset, graph));
}

} // namespace

std::string onnxModel(const std::string& graph, int opset)
{
    return modelOfGraph(graph, opset).SerializeAsString();
}

std::string onnxTensor(const std::string& text)
{
    return parsedFromText<onnx::TensorProto>(text).SerializeAsString();
}

std::string onnxInput(const std::string& name, int type, const Shape& shape)
{
    std::string sizes;
    for (const Index size : shape)
        sizes +=
            size > 0 ? fmt::format("dim {{ dim_value: {} }} ", size) : "dim { dim_param: 'n' } ";
    return fmt::format(
        "input {{ name: '{}' type {{ tensor_type {{ elem_type: {} shape {{ {} }} }} }} }}", name,
        type, sizes);
}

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
    onnx::ModelProto model = modelOfGraph(first + (twoLayers ? second : ""), 13);
    std::array<float, 108> weights{};
    std::iota(weights.begin(), weights.end(), 0.0F);
    model.mutable_graph()->mutable_initializer(0)->set_raw_data(weights.data(), sizeof(weights));
    return model.SerializeAsString();
}

} // namespace convscope

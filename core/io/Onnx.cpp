#include "io/Onnx.h"

#include "io/Raw.h"
#include "tensor/InputError.h"

#include <fmt/ranges.h>
#include <onnx/onnx_pb.h>
#include <onnx/shape_inference/implementation.h>

#include <charconv>
#include <climits>

namespace convscope {
namespace {

using onnx::TensorProto;

DType typeOf(int code)
{
    switch (code) {
    case TensorProto::FLOAT:
        return DType::F32;
    case TensorProto::DOUBLE:
        return DType::F64;
    case TensorProto::FLOAT16:
        return DType::F16;
    case TensorProto::BFLOAT16:
        return DType::BF16;
    default:
        refuse("its element type is number {}, and Conv takes floats", code);
    }
}

Tensor externalTensor(const TensorProto& proto, DType type, const Shape& shape,
                      const FileReader& readFile)
{
    std::string location;
    size_t offset = 0;
    for (const auto& entry : proto.external_data()) {
        const std::string& value = entry.value();
        if (entry.key() == "location")
            location = value;
        else if (entry.key() == "offset")
            std::from_chars(value.data(), value.data() + value.size(), offset);
    }
    if (location.starts_with('/') || ("/" + location + "/").find("/../") != std::string::npos)
        refuse("its data is in \"{}\", which is outside the model's folder", location);
    return concerning(location, [&] {
        const Bytes bytes = readFile(location);
        return rawTensor(bytes, std::min(offset, bytes.size), type, Layout(shape), false);
    });
}

Tensor tensorOf(const TensorProto& proto, const FileReader& readFile)
{
    const DType type = typeOf(proto.data_type());
    const Shape shape(proto.dims().begin(), proto.dims().end());
    if (proto.data_location() == TensorProto::EXTERNAL)
        return externalTensor(proto, type, shape, readFile);
    if (proto.has_raw_data())
        return rawTensor(Bytes::copyOf(proto.raw_data()), 0, type, Layout(shape), true);
    std::vector<double> values(proto.double_data().begin(), proto.double_data().end());
    values.insert(values.end(), proto.float_data().begin(), proto.float_data().end());
    if (traits(type).bytes > 2)
        return checkedTensor(type, shape, values);
    // Half types are listed as their bits.
    for (const std::int32_t bits : proto.int32_data())
        values.push_back(std::int16_t(bits));
    return checkedTensor(DType::I16, shape, values).viewed(type);
}

class Model {
public:
    explicit Model(const Bytes& bytes)
    {
        if (bytes.size > INT_MAX || !m_model.ParseFromArray(bytes.data.get(), int(bytes.size))
            || !m_model.has_graph())
            refuse("it is truncated, or is not an ONNX model");
        for (const onnx::NodeProto& node : graph().node()) {
            const bool convolves = node.op_type() == "Conv" || node.op_type() == "ConvTranspose";
            if (convolves && node.input_size() >= 2 && node.output_size() >= 1)
                m_convolutions.push_back(&node);
        }
        if (m_convolutions.empty())
            refuse("none of its {} nodes is a Conv or a ConvTranspose", graph().node_size());
    }

    const onnx::GraphProto& graph() const { return m_model.graph(); }

    std::vector<ConvNode> list() const
    {
        std::vector<ConvNode> nodes;
        for (const onnx::NodeProto* node : m_convolutions) {
            const TensorProto* const weights = constant(node->input(1));
            nodes.push_back(
                {node->name().empty() ? node->output(0) : node->name(), node->op_type()});
            if (weights)
                nodes.back().summary +=
                    ", weights " + shapeText({weights->dims().begin(), weights->dims().end()});
        }
        return nodes;
    }

    const onnx::NodeProto& choose(const std::string& name) const
    {
        const std::vector<ConvNode> nodes = list();
        if (!name.empty())
            return *m_convolutions[size_t(&rowNamed(nodes, "node", name) - nodes.data())];
        if (nodes.size() == 1)
            return *m_convolutions[0];
        std::string listing;
        for (const ConvNode& node : nodes)
            listing += fmt::format("\n  {}  ({})", node.name, node.summary);
        refuse("it has {} convolutions; choose one with --node NAME:{}", nodes.size(), listing);
    }

    /// Looks through Identity nodes, which exporters put before shared weights.
    const TensorProto* constant(std::string name) const
    {
        for (int i = graph().node_size(); i-- > 0;) {
            const onnx::NodeProto& node = graph().node(i);
            if (node.output_size() != 1 || node.output(0) != name)
                continue;
            if (node.op_type() == "Identity" && node.input_size() == 1)
                name = node.input(0);
            else if (node.op_type() == "Constant" && node.attribute_size() == 1
                     && node.attribute(0).has_t())
                return &node.attribute(0).t();
        }
        const auto found = std::ranges::find(graph().initializer(), name, &TensorProto::name);
        return found == graph().initializer().end() ? nullptr : &*found;
    }

    bool isGraphInput(const std::string& name) const
    {
        return find(graph().input(), name) != nullptr;
    }

    /// The shape and type of a tensor that has no values in the model, as far as they are known.
    TensorDraft described(const std::string& name)
    {
        if (!declaration(name)) {
            try {
                onnx::shape_inference::InferShapes(m_model);
            } catch (const std::exception&) {
                return {}; // the caller asks the user for the shape
            }
        }
        const onnx::ValueInfoProto* const info = declaration(name);
        if (!info)
            return {};
        TensorDraft draft{.type = typeOf(info->type().tensor_type().elem_type())};
        for (const auto& dimension : info->type().tensor_type().shape().dim())
            draft.shape.push_back(std::max<Index>(dimension.dim_value(), 0));
        return draft;
    }

private:
    using Infos = google::protobuf::RepeatedPtrField<onnx::ValueInfoProto>;

    static const onnx::ValueInfoProto* find(const Infos& infos, const std::string& name)
    {
        const auto found = std::ranges::find(infos, name, &onnx::ValueInfoProto::name);
        return found == infos.end() ? nullptr : &*found;
    }

    const onnx::ValueInfoProto* declaration(const std::string& name) const
    {
        for (const Infos* infos : {&graph().input(), &graph().value_info(), &graph().output()}) {
            if (const onnx::ValueInfoProto* const info = find(*infos, name))
                return info;
        }
        return nullptr;
    }

    onnx::ModelProto m_model;
    std::vector<const onnx::NodeProto*> m_convolutions;
};

Json attributesOf(const onnx::NodeProto& node)
{
    std::vector<Json::Member> members{{"op", node.op_type() == "Conv" ? "conv" : "conv_transpose"}};
    for (const onnx::AttributeProto& attribute : node.attribute()) {
        if (rowNamed(caseFields(), "attribute", attribute.name()).kind == FieldKind::Tensor)
            refuse("{} is not an attribute of {}", attribute.name(), node.op_type());
        if (attribute.has_s())
            members.emplace_back(attribute.name(), attribute.s());
        else if (attribute.has_i())
            members.emplace_back(attribute.name(), attribute.i());
        else if (attribute.ints_size() > 0)
            members.emplace_back(attribute.name(),
                                 Shape(attribute.ints().begin(), attribute.ints().end()));
    }
    return Json::object(members);
}

} // namespace

std::vector<ConvNode> listConvNodes(const Bytes& model)
{
    return Model(model).list();
}

CaseDraft draftFromOnnx(const Bytes& bytes, const std::string& name, const FileReader& readFile)
{
    Model model(bytes);
    const onnx::NodeProto node = model.choose(name);
    CaseDraft draft;
    draft.merge(attributesOf(node), readFile);
    for (int i = 0; i < std::min(node.input_size(), 3); ++i) {
        const std::string& tensor = node.input(i);
        if (tensor.empty())
            continue;
        draft.tensors[Role(i)] = concerning(tensor, [&] {
            if (const TensorProto* const values = model.constant(tensor))
                return TensorDraft{.stored = tensorOf(*values, readFile)};
            return model.described(tensor);
        });
    }

    TensorDraft& input = draft.tensors[Role::Input];
    const TensorDraft& weights = draft.tensors[Role::Weights];
    if (input.stored)
        return draft;
    if (input.shape.empty())
        input.shape.resize((weights.stored ? weights.stored->shape() : weights.shape).size());
    if (!input.shape.empty() && input.shape[0] == 0)
        input.shape[0] = 1;
    if (!model.isGraphInput(node.input(0)))
        draft.notes.emplace_back("This is an inner layer, and the layers before it were not run.");
    return draft;
}

} // namespace convscope

#include "io/onnx/Graph.h"

#include "io/Raw.h"
#include "tensor/InputError.h"

#include <climits>

namespace convscope {
namespace {

/// Longer than any exporter's chain of nodes before a weight, and it ends a cycle.
constexpr int LongestFolding = 8;

bool convolves(const onnx::NodeProto& node)
{
    constexpr std::array Endings{"Conv", "ConvTranspose", "ConvInteger"};
    return std::ranges::any_of(Endings,
                               [&](const char* end) { return node.op_type().ends_with(end); });
}

std::optional<Tensor> constantOf(const onnx::NodeProto& node, ExternalData& external)
{
    if (const auto* const tensor = attributeOf(node, "value"))
        return tensorOf(tensor->t(), &external);
    if (const auto* const number = attributeOf(node, "value_float"))
        return checkedTensor(DType::F32, {1}, std::array{double(number->f())});
    if (const auto* const number = attributeOf(node, "value_int"))
        return checkedTensor(DType::I32, {1}, std::array{double(number->i())});
    if (const auto* const list = attributeOf(node, "value_floats"))
        return checkedTensor(DType::F32, {list->floats_size()},
                             std::vector<double>(list->floats().begin(), list->floats().end()));
    if (const auto* const list = attributeOf(node, "value_ints"))
        return checkedTensor(DType::I32, {list->ints_size()},
                             std::vector<double>(list->ints().begin(), list->ints().end()));
    return std::nullopt;
}

} // namespace

bool isStandard(const onnx::NodeProto& node)
{
    return node.domain().empty() || node.domain() == "ai.onnx";
}

const onnx::AttributeProto* attributeOf(const onnx::NodeProto& node, std::string_view name)
{
    const auto found = std::ranges::find(node.attribute(), name, &onnx::AttributeProto::name);
    return found == node.attribute().end() ? nullptr : &*found;
}

TensorDraft OnnxScope::described(const std::string& name) const
{
    TensorDraft draft;
    if (const onnx::TensorProto* const values = find(&OnnxScope::initializers, name)) {
        draft.shape.assign(values->dims().begin(), values->dims().end());
    } else if (const onnx::TypeProto_Tensor* const type = find(&OnnxScope::types, name)) {
        for (const auto& dimension : type->shape().dim())
            draft.shape.push_back(std::max<Index>(dimension.dim_value(), 0));
    }
    return draft;
}

OnnxGraph::OnnxGraph(const Bytes& model, const FileReader& readFile, const Shape& inputShape)
    : m_external(model.source, readFile)
{
    if (model.text().starts_with("version https://git-lfs"))
        refuse("it is a Git LFS pointer, not the model; fetch that with `git lfs pull`");
    if (model.size > INT_MAX || !m_model.ParseFromArray(model.data.get(), int(model.size))
        || !m_model.has_graph())
        refuse("it is truncated, or is not an ONNX model");
    sizeInputs(inputShape);
    index(m_model.graph(), nullptr);
    const auto lacksShapes = [](const Convolution& each) {
        return std::ranges::any_of(each.node->input(), [&](const std::string& name) {
            const Shape shape = each.scope->described(name).shape;
            const bool isComputed = each.scope->find(&OnnxScope::producers, name) != nullptr;
            return isComputed && (shape.empty() || std::ranges::count(shape, 0) > 0);
        });
    };
    if (std::ranges::any_of(m_convolutions, lacksShapes)) {
        m_scopes.clear();
        m_convolutions.clear();
        inferShapes(m_model);
        index(m_model.graph(), nullptr);
    }
    for (const onnx::FunctionProto& function : m_model.functions()) {
        for (const onnx::NodeProto& node : function.node()) {
            if (convolves(node))
                m_convolutions.push_back({&node, nullptr});
        }
    }
    if (m_convolutions.empty())
        refuse("none of its {} nodes is a Conv, ConvTranspose, ConvInteger or QLinearConv",
               m_model.graph().node_size());
}

void OnnxGraph::sizeInputs(const Shape& inputShape)
{
    onnx::GraphProto& graph = *m_model.mutable_graph();
    const std::vector<std::string> names = inputs();
    for (onnx::ValueInfoProto& input : *graph.mutable_input()) {
        if (std::ranges::count(names, input.name()) == 0 || !input.type().has_tensor_type())
            continue;
        onnx::TypeProto_Tensor& type = *input.mutable_type()->mutable_tensor_type();
        const int rank = type.shape().dim_size();
        if (inputShape.empty() || input.name() != names[0]) {
            if (rank > 1 && type.shape().dim(0).dim_value() < 1) {
                type.mutable_shape()->mutable_dim(0)->set_dim_value(1);
                m_hadSymbolicBatch = true;
            }
            continue;
        }
        if (rank > 0 && rank != std::ssize(inputShape))
            refuse("input_shape is {}, but the model's input, {}, has {} axes",
                   shapeText(inputShape), input.name(), rank);
        type.clear_shape();
        for (const Index size : inputShape)
            type.mutable_shape()->add_dim()->set_dim_value(size);
        // These were worked out for the shape that has just been replaced.
        graph.clear_value_info();
        for (onnx::ValueInfoProto& output : *graph.mutable_output())
            output.clear_type();
    }
}

void OnnxGraph::index(const onnx::GraphProto& graph, const OnnxScope* outer)
{
    OnnxScope& scope = m_scopes.emplace_back(OnnxScope{outer});
    for (const onnx::TensorProto& tensor : graph.initializer())
        scope.initializers.emplace(tensor.name(), &tensor);
    for (const auto* infos : {&graph.input(), &graph.value_info(), &graph.output()}) {
        for (const onnx::ValueInfoProto& info : *infos)
            scope.types.emplace(info.name(), &info.type().tensor_type());
    }
    for (const onnx::NodeProto& node : graph.node()) {
        for (const std::string& output : node.output())
            scope.producers.emplace(output, &node);
        if (convolves(node))
            m_convolutions.push_back({&node, &scope});
        for (const onnx::AttributeProto& attribute : node.attribute()) {
            if (attribute.has_g())
                index(attribute.g(), &scope);
        }
    }
}

std::vector<std::string> OnnxGraph::inputs() const
{
    const onnx::GraphProto& graph = m_model.graph();
    std::vector<std::string> names;
    for (const onnx::ValueInfoProto& input : graph.input()) {
        if (std::ranges::count(graph.initializer(), input.name(), &onnx::TensorProto::name) == 0)
            names.push_back(input.name());
    }
    return names;
}

std::vector<std::string> OnnxGraph::outputs() const
{
    std::vector<std::string> names;
    for (const onnx::ValueInfoProto& output : m_model.graph().output())
        names.push_back(output.name());
    return names;
}

std::optional<Tensor> OnnxGraph::given(const std::string& name) const
{
    const auto found = m_given.find(name);
    return found == m_given.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Tensor> OnnxGraph::values(const OnnxScope& scope, const std::string& name, int depth)
{
    if (std::optional<Tensor> tensor = given(name))
        return tensor;
    if (const onnx::TensorProto* const proto = scope.find(&OnnxScope::initializers, name))
        return concerning(name, [&] { return tensorOf(*proto, &m_external); });
    const onnx::NodeProto* const node = scope.find(&OnnxScope::producers, name);
    if (!node || !isStandard(*node) || depth > LongestFolding)
        return std::nullopt;
    if (node->op_type() == "Constant")
        return concerning(name, [&] { return constantOf(*node, m_external); });
    const Folding fold = foldingOf(*node);
    if (!fold)
        return std::nullopt;
    OnnxOperands operands;
    for (const std::string& input : node->input()) {
        operands.push_back(input.empty() ? std::nullopt : values(scope, input, depth + 1));
        if (!input.empty() && !operands.back())
            return std::nullopt;
    }
    return concerning(name, [&] { return fold(*node, operands); });
}

} // namespace convscope

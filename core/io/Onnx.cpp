// From one of a model's nodes to a draft.
#include "io/Onnx.h"

#include "io/onnx/Graph.h"
#include "tensor/InputError.h"

#include <set>

namespace convscope {
namespace {

struct OnnxOperator {
    std::string_view name;
    std::string_view op;
    /// The case file's key for each of its inputs.
    std::array<std::string_view, 9> inputs;
    int required = 2;
};

constexpr auto OnnxOperators = std::to_array<OnnxOperator>({
    {"Conv", "conv", {"input", "weights", "bias"}},
    {"ConvTranspose", "conv_transpose", {"input", "weights", "bias"}},
    {"ConvInteger", "conv", {"input", "weights", "input_zero_point", "weights_zero_point"}},
    {"QLinearConv",
     "conv",
     {"input", "input_scale", "input_zero_point", "weights", "weights_scale", "weights_zero_point",
      "output_scale", "output_zero_point", "bias"},
     8},
});

constexpr std::array OnnxAttributes{"auto_pad", "dilations",      "group",        "kernel_shape",
                                    "pads",     "output_padding", "output_shape", "strides"};

const OnnxOperator* operatorOf(const onnx::NodeProto& node)
{
    const auto* const found = std::ranges::find(OnnxOperators, node.op_type(), &OnnxOperator::name);
    return found == OnnxOperators.end() ? nullptr : found;
}

/// Empty if the node does not have that input.
std::string inputOf(const onnx::NodeProto& node, std::string_view key)
{
    const OnnxOperator& row = operatorOf(node) ? *operatorOf(node) : OnnxOperators[0];
    const auto place = int(std::ranges::find(row.inputs, key) - row.inputs.begin());
    return place < node.input_size() ? node.input(place) : "";
}

/// Builds the draft of a node that is one of OnnxOperators.
class NodeReader {
public:
    NodeReader(OnnxGraph& graph, const OnnxGraph::Convolution& convolution)
        : m_graph(graph)
        , m_node(*convolution.node)
        , m_scope(*convolution.scope)
        , m_operator(*operatorOf(m_node))
    {
    }

    CaseDraft read()
    {
        readAttributes();
        for (int i = 0; i < std::ssize(m_operator.inputs); ++i) {
            const std::string_view key = m_operator.inputs[size_t(i)];
            const bool present = i < m_node.input_size() && !m_node.input(i).empty();
            if (!present && i < m_operator.required)
                refuse("this {} node has no {}", m_operator.name, key);
            if (!present || key.empty())
                continue;
            if (rowNamed(caseFields(), "field", key).kind == FieldKind::Tensor)
                readOperand(rowNamed(TensorRoleNames, "tensor", key).value, m_node.input(i));
            else
                readNumbers(key, m_node.input(i));
        }
        completeInput();
        readExpectedOutput();
        return std::move(m_draft);
    }

private:
    void set(std::string_view key, const Json& value)
    {
        m_draft.fields.insert_or_assign(std::string(key), value);
    }

    void readAttributes()
    {
        set("op", m_operator.op);
        for (const onnx::AttributeProto& attribute : m_node.attribute()) {
            const std::string& name = attribute.name();
            if (std::ranges::count(OnnxAttributes, name) == 0)
                refuse("{} is not an attribute of {}", name, m_operator.name);
            if (!attribute.s().empty())
                set(name, attribute.s());
            else if (attribute.has_i())
                set(name, attribute.i());
            else if (attribute.ints_size() > 0)
                set(name, Shape(attribute.ints().begin(), attribute.ints().end()));
        }
    }

    std::optional<DType> declaredType(const std::string& name) const
    {
        const auto* const type = m_scope.find(&OnnxScope::types, name);
        if (!type || type->elem_type() == onnx::TensorProto::UNDEFINED)
            return std::nullopt;
        return concerning(name, [&] { return typeOfOnnx(type->elem_type()); });
    }

    void readOperand(Role role, const std::string& name)
    {
        TensorDraft& operand = m_draft.tensors[role];
        operand.stored = m_graph.values(m_scope, name);
        if (operand.stored)
            return;
        m_isComplete = false;
        operand = m_scope.described(name);
        operand.type = declaredType(name);
        if (role == Role::Input)
            return;
        const onnx::NodeProto* const producer = m_scope.find(&OnnxScope::producers, name);
        m_draft.notes.push_back(
            fmt::format("The model does not store this layer's {}: \"{}\" is {}.",
                        nameIn(TensorRoleNames, role), name,
                        producer ? fmt::format("computed by a {} node", producer->op_type())
                                 : "given when it runs"));
    }

    /// A scale or a zero point. The latter has the type of the tensor that it belongs to.
    void readNumbers(std::string_view key, const std::string& name)
    {
        const std::optional<Tensor> tensor = m_graph.values(m_scope, name);
        const std::optional<DType> type = tensor ? tensor->type() : declaredType(name);
        if (key == "input_zero_point" && !m_draft.tensors[Role::Input].type)
            m_draft.tensors[Role::Input].type = type;
        if (key == "output_zero_point" && type)
            set("output_dtype", traits(*type).name);
        if (key == "output_scale")
            set("requantize", nameIn(RoundingNames, Rounding::Single));
        if (!tensor) {
            m_isComplete = false;
            if (key.ends_with("zero_point"))
                m_draft.notes.push_back(fmt::format(
                    "The model finds {} only as it runs, so it is 0 unless it is given.", key));
            return;
        }
        std::vector<double> values(size_t(tensor->size()));
        tensor->read(0, values);
        set(key, isFloat(tensor->type()) ? Json(values) : Shape(values.begin(), values.end()));
    }

    void completeInput()
    {
        TensorDraft& input = m_draft.tensors[Role::Input];
        const TensorDraft& weights = m_draft.tensors[Role::Weights];
        if (input.stored)
            return;
        if (input.shape.empty())
            input.shape.resize((weights.stored ? weights.stored->shape() : weights.shape).size());
        const bool lacksBatch = !input.shape.empty() && input.shape[0] == 0;
        if (lacksBatch)
            input.shape[0] = 1;
        if (std::ranges::count(m_graph.inputs(), m_node.input(0)) == 0)
            m_draft.notes.emplace_back("This is an inner layer, and the layers before it were not "
                                       "run: its input is generated, unless --input gives it.");
        if (lacksBatch || m_graph.hadSymbolicBatch())
            m_draft.notes.emplace_back(
                "The model leaves the batch size open, so it is 1 unless the input has another.");
    }

    /// A test's output is this node's only if the node ran on the test's own values.
    void readExpectedOutput()
    {
        const std::optional<Tensor> output =
            m_node.output_size() > 0 ? m_graph.given(m_node.output(0)) : std::nullopt;
        const std::vector<std::string> outputs = m_graph.outputs();
        if (output && m_isComplete)
            m_draft.tensors[Role::Output].stored = output;
        else if (!outputs.empty() && m_graph.given(outputs[0]))
            m_draft.notes.emplace_back("The test's expected output is the whole model's, so it "
                                       "says nothing of this layer, and is not used.");
    }

    OnnxGraph& m_graph;
    const onnx::NodeProto& m_node;
    const OnnxScope& m_scope;
    const OnnxOperator& m_operator;
    CaseDraft m_draft;
    bool m_isComplete = true;
};

size_t placeOfNode(const std::vector<ConvNode>& nodes, const std::string& name)
{
    if (!name.empty())
        return size_t(&rowNamed(nodes, "node", name) - nodes.data());
    if (nodes.size() == 1)
        return 0;
    constexpr size_t MostListed = 8;
    std::string listing;
    for (const ConvNode& node : std::span(nodes).first(std::min(nodes.size(), MostListed)))
        listing += fmt::format("\n  {}  ({})", node.name, node.summary);
    refuse("it has {} convolutions; choose one with --node NAME:{}{}", nodes.size(), listing,
           nodes.size() > MostListed ? "\n`convscope layers` lists them all" : "");
}

} // namespace

OnnxModel::OnnxModel(const Bytes& model, const FileReader& readFile, const Shape& inputShape)
    : m_graph(std::make_shared<OnnxGraph>(model, readFile, inputShape))
{
    const std::vector<std::string> inputs = m_graph->inputs();
    std::set<std::string> taken;
    for (const auto& [node, scope] : m_graph->convolutions()) {
        const std::string output = node->output_size() > 0 ? node->output(0) : "";
        const std::string base = !node->name().empty() ? node->name()
                                 : !output.empty()     ? output
                                                       : node->op_type();
        std::string name = base;
        for (int twin = 2; !taken.insert(name).second; ++twin)
            name = fmt::format("{}@{}", base, twin);
        const std::string weights = inputOf(*node, "weights");
        const Shape shape = scope ? scope->described(weights).shape : Shape();
        m_nodes.push_back({name,
                           node->op_type() + (shape.empty() ? "" : ", weights " + shapeText(shape)),
                           weights, !inputs.empty() && inputOf(*node, "input") == inputs[0]});
    }
}

CaseDraft OnnxModel::draft(const std::string& name) const
{
    const OnnxGraph::Convolution& convolution = m_graph->convolutions()[placeOfNode(m_nodes, name)];
    const onnx::NodeProto& node = *convolution.node;
    if (!convolution.scope)
        refuse("this node is in one of the model's functions; inline them first, with "
               "onnx.inliner.inline_local_functions(model)");
    if (!isStandard(node) || !operatorOf(node))
        refuse("its operator is {}{}, and we read Conv, ConvTranspose, ConvInteger and QLinearConv",
               isStandard(node) ? "" : node.domain() + '.', node.op_type());
    CaseDraft draft = NodeReader(*m_graph, convolution).read();
    draft.notes.insert(draft.notes.end(), m_notes.begin(), m_notes.end());
    return draft;
}

CaseDraft draftFromOnnx(const Bytes& model, const std::string& node, const FileReader& readFile)
{
    return OnnxModel(model, readFile).draft(node);
}

} // namespace convscope

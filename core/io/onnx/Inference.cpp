// ONNX's library reads an operator that is newer than itself by the last definition it has, which
// can give a wrong shape with no error. So such nodes are first put in older terms or, failing
// that, hidden: an unknown size is asked of the user, but a wrong one would be believed.
#include "io/onnx/Graph.h"

#include <onnx/shape_inference/implementation.h>

namespace convscope {
namespace {

using onnx::NodeProto;

/// An operator whose output has the shape and the type that `older` gives for two of its inputs.
struct StandIn {
    std::string_view name;
    const char* older = "Dropout";
    int secondInput = 0;
};

constexpr auto StandIns = std::to_array<StandIn>({
    {"Gelu"},
    {"FastGelu"},
    {"QuickGelu"},
    {"Mish"},
    {"Swish"},
    {"GroupNormalization"},
    {"RMSNormalization"},
    {"QLinearSigmoid"},
    {"QLinearLeakyRelu"},
    {"QLinearAdd", "Add", 3},
    {"QLinearMul", "Mul", 3},
    {"QLinearGlobalAveragePool", "GlobalAveragePool"},
});

/// Attributes that came after opset 17, and change a shape.
constexpr auto NewerAttributes =
    std::to_array<Named<std::string_view>>({{"Resize", "axes"},
                                            {"Resize", "keep_aspect_ratio_policy"},
                                            {"AveragePool", "dilations"},
                                            {"LpPool", "dilations"},
                                            {"LpPool", "ceil_mode"}});

bool changesNothing(const onnx::AttributeProto& attribute)
{
    return attribute.name() == "dilations"
               ? std::ranges::count(attribute.ints(), 1) == attribute.ints_size()
               : attribute.ints_size() == 0 && attribute.i() == 0
                     && (attribute.s().empty() || attribute.s() == "stretch");
}

bool wouldMislead(const NodeProto& node)
{
    for (const auto& [op, name] : NewerAttributes) {
        const auto* const attribute = node.op_type() == op ? attributeOf(node, name) : nullptr;
        if (attribute && !changesNothing(*attribute))
            return true;
    }
    const auto* const channelsLast = attributeOf(node, "channels_last");
    return (node.op_type() == "Pad" && node.input_size() > 3 && !node.input(3).empty())
           || (node.op_type().ends_with("Pool") && channelsLast && channelsLast->i() != 0);
}

/// The library divides by strides, and indexes a convolution's input by its weights' axes, without
/// looking at either.
bool wouldCrash(const std::string& op, const onnx::InferenceContext& context)
{
    const onnx::AttributeProto* const strides = context.getAttribute("strides");
    if (strides && std::ranges::any_of(strides->ints(), [](Index step) { return step < 1; }))
        return true;
    const auto rankOf = [&](size_t input) {
        const auto* const type =
            input < context.getNumInputs() ? context.getInputType(input) : nullptr;
        return type ? type->tensor_type().shape().dim_size() : 0;
    };
    const int weights = rankOf(op == "QLinearConv" ? 3 : 1);
    return op.find("Conv") != op.npos && (weights < 3 || weights != rankOf(0));
}

/// The library's definitions, which skip a node that they could not survive.
class GuardedSchemas : public onnx::ISchemaRegistry {
public:
    const onnx::OpSchema* GetSchema(const std::string& op, int version,
                                    const std::string& domain) const override
    {
        const onnx::OpSchema* const schema = onnx::OpSchemaRegistry::Schema(op, version, domain);
        if (!schema || !schema->attributes().contains("strides")
            || !schema->has_type_and_shape_inference_function())
            return schema;
        onnx::OpSchema& guarded = m_guarded.try_emplace(schema, *schema).first->second;
        return &guarded.TypeAndShapeInferenceFunction([schema](onnx::InferenceContext& context) {
            if (!wouldCrash(schema->Name(), context))
                schema->GetTypeAndShapeInferenceFunction()(context);
        });
    }

private:
    mutable std::map<const onnx::OpSchema*, onnx::OpSchema> m_guarded;
};

void standIn(NodeProto& node, const StandIn& row)
{
    const std::string first = node.input(0);
    const std::string second = node.input(row.secondInput);
    node.clear_input();
    node.clear_attribute();
    node.clear_domain();
    node.set_op_type(row.older);
    node.add_input(first);
    if (row.secondInput > 0)
        node.add_input(second);
}

/// From opset 18 every reduction takes its axes as an input, as ReduceSum has since 13.
void readAsReduceSum(NodeProto& node)
{
    if (node.op_type().starts_with("Reduce") && node.input_size() > 1)
        node.set_op_type("ReduceSum");
}

void putInOlderTerms(onnx::GraphProto& graph)
{
    for (NodeProto& node : *graph.mutable_node()) {
        const auto* const row = std::ranges::find(StandIns, node.op_type(), &StandIn::name);
        if (wouldMislead(node))
            node.set_op_type("Unknown");
        else if (row != StandIns.end() && node.input_size() > row->secondInput)
            standIn(node, *row);
        readAsReduceSum(node);
        for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
            if (attribute.has_g())
                putInOlderTerms(*attribute.mutable_g());
        }
    }
}

} // namespace

void inferShapes(onnx::ModelProto& model)
{
    putInOlderTerms(*model.mutable_graph());
    const GuardedSchemas schemas;
    try {
        onnx::shape_inference::InferShapes(model, &schemas);
    } catch (const std::exception&) {
        return; // the shapes that it reached stand, and the user is asked for any other
    }
}

} // namespace convscope

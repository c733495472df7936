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
           || (channelsLast && channelsLast->i() != 0);
}

/// The library divides by these without looking.
bool hasZeroDivisor(const NodeProto& node)
{
    const auto* const strides = attributeOf(node, "strides");
    return strides && std::ranges::any_of(strides->ints(), [](Index step) { return step < 1; });
}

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

/// Returns false if a node would stop the library.
bool putInOlderTerms(onnx::GraphProto& graph)
{
    bool safe = true;
    for (NodeProto& node : *graph.mutable_node()) {
        const auto* const row = std::ranges::find(StandIns, node.op_type(), &StandIn::name);
        const bool isConvolution = node.op_type().find("Conv") != std::string::npos;
        if (!isConvolution && (wouldMislead(node) || hasZeroDivisor(node)))
            node.set_op_type("Unknown");
        else if (row != StandIns.end() && node.input_size() > row->secondInput)
            standIn(node, *row);
        readAsReduceSum(node);
        safe = safe && !(isConvolution && hasZeroDivisor(node));
        for (onnx::AttributeProto& attribute : *node.mutable_attribute())
            safe = (!attribute.has_g() || putInOlderTerms(*attribute.mutable_g())) && safe;
    }
    return safe;
}

} // namespace

void inferShapes(onnx::ModelProto& model)
{
    try {
        if (putInOlderTerms(*model.mutable_graph()))
            onnx::shape_inference::InferShapes(model);
    } catch (const std::exception&) {
        return; // the shapes that it reached stand, and the user is asked for any other
    }
}

} // namespace convscope

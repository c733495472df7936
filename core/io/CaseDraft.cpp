// Reading and writing the case file's keys.
#include "io/CaseDraft.h"

#include "io/tensors/Elements.h"
#include "io/tensors/TensorFile.h"
#include "problem/Backward.h"
#include "problem/Fill.h"
#include "tensor/InputError.h"

namespace convscope {
namespace {

constexpr auto Fields = std::to_array<CaseField>({
    {"op", FieldKind::Text,
     "conv, conv_transpose, local, conv_backward_data or conv_backward_weights"},
    {"input", FieldKind::Tensor,
     ".npy, FILE.npz:NAME, safetensors, .pb, raw bytes, CSV, a picture, or '1 2; 3 4'"},
    {"weights", FieldKind::Tensor, "as the input, but not a picture"},
    {"bias", FieldKind::Tensor, "as the weights"},
    {"actual", FieldKind::Tensor, "the output to check, as the weights"},
    {"strides", FieldKind::Numbers, "one for each axis, or one for all"},
    {"pads", FieldKind::Numbers, "every axis's start, then every axis's end; or one for all"},
    {"dilations", FieldKind::Numbers, "one for each axis, or one for all; 1 is dense"},
    {"group", FieldKind::Numbers, "the number of groups"},
    {"auto_pad", FieldKind::Text, "NOTSET, VALID, SAME_UPPER or SAME_LOWER"},
    {"kernel_shape", FieldKind::Numbers, "checked against the weights"},
    {"input_shape", FieldKind::Numbers, "N,C,H,W of an input that is generated, raw or a picture"},
    {"weights_shape", FieldKind::Numbers, "O,I,H,W of weights that are generated or raw"},
    {"output_shape", FieldKind::Numbers, "the output's spatial sizes"},
    {"output_padding", FieldKind::Numbers,
     "for conv_transpose: extra outputs at the end of each axis"},
    {"layout", FieldKind::Text, "of the input and the output, as NCHW, NHWC or NCHW4c"},
    {"weights_layout", FieldKind::Text, "as OIHW, HWIO or OIHW4i4o"},
    {"output_layout", FieldKind::Text, "where it is not the input's"},
    {"mode", FieldKind::Text, "correlation or convolution"},
    {"activation", FieldKind::Text, "none, relu or relu6"},
    {"dtype", FieldKind::Text,
     "of tensors that have none: f64, f32, f16, bf16, int16, int8, uint8, int4, uint4"},
    {"weights_dtype", FieldKind::Text, "of weights that have none, where it is not dtype"},
    {"output_dtype", FieldKind::Text, "where it is not the actual output's, or the usual one"},
    {"accumulator", FieldKind::Text, "the type of the running sum, where it is not f32 or int32"},
    {"precision", FieldKind::Text, "tf32, f16 or bf16: operands rounded to it also match"},
    {"input_zero_point", FieldKind::Numbers, "for integers"},
    {"weights_zero_point", FieldKind::Numbers, "one, or one for each filter"},
    {"input_scale", FieldKind::Numbers, "to requantise to 8 bits"},
    {"weights_scale", FieldKind::Numbers, "one, or one for each filter"},
    {"output_scale", FieldKind::Numbers, "to requantise to 8 bits"},
    {"output_zero_point", FieldKind::Numbers, "to requantise to 8 bits"},
    {"requantize", FieldKind::Text, "single or double rounding"},
    {"filter_names", FieldKind::Texts, "a label for each output channel"},
});

Json operandJson(const Case& data, Role role)
{
    const Tensor& tensor = data.operand(role);
    const auto generated = data.generated.find(role);
    if (generated == data.generated.end()) {
        return Json::object({{"file", fmt::format("{}.npy", nameIn(TensorRoleNames, role))},
                             {"dtype", traits(tensor.type()).name}});
    }
    return Json::object({{"fill", nameIn(FillNames, generated->second.fill)},
                         {"seed", generated->second.seed},
                         {"dtype", traits(tensor.type()).name},
                         {"shape", usersShape(data.problem, role)}});
}

} // namespace

std::span<const CaseField> caseFields()
{
    return Fields;
}

std::string_view keyOf(Role role)
{
    return role == Role::Output ? "actual" : nameIn(TensorRoleNames, role);
}

std::optional<Json> CaseDraft::field(std::string_view name) const
{
    const auto found = fields.find(name);
    return found == fields.end() ? std::nullopt : std::optional(found->second);
}

void CaseDraft::merge(const Json& object, const FileReader& readFile)
{
    for (const Json::Member& member : object.members()) {
        const auto& [key, value] = member;
        const FieldKind kind = rowNamed(Fields, "key", key).kind;
        if (value.isNull())
            continue;
        if (kind != FieldKind::Tensor) {
            fields.insert_or_assign(key, value);
            continue;
        }
        TensorDraft fresh = concerning(key, [&] { return readTensor(member.second, readFile); });
        TensorDraft& old =
            tensors[key == "actual" ? Role::Output : rowNamed(TensorRoleNames, "", key).value];
        // Text, a picture and raw bytes take what they lack from a tensor that was to be generated.

        if (fresh.foreignType == TextType && !old.stored && old.type)
            concerning(key, [&] { declareType(fresh, *old.type); });
        if ((fresh.picture || fresh.raw) && fresh.shape.empty() && !old.stored) {
            fresh.shape = old.shape;
            fresh.type = fresh.type ? fresh.type : old.type;
        }
        old = std::move(fresh);
    }
}

std::map<std::string, std::string> layoutFields(const Case& data)
{
    const Problem& problem = data.problem;
    const AxisOrder plain = plainOrder(problem.rank + 2);
    const auto orderOf = [&](Role role) { return operandOrderOf(data, role); };
    const std::string activations = axisLetters("NC", problem.rank);
    std::map<std::string, std::string> fields;
    if (orderOf(Role::Input) != plain)
        fields["layout"] = axisOrderName(orderOf(Role::Input), activations);
    const AxisOrder output = data.outputOrder.empty() ? plain : data.outputOrder;
    if (problem.gradient == Gradient::Weights) {
        if (output != usersOutputOrder(problem))
            fields["weights_layout"] = axisOrderName(output, outputLetters(problem));
        return fields;
    }
    if (orderOf(Role::Weights) != plain && problem.op != Op::Local)
        fields["weights_layout"] = axisOrderName(
            orderOf(Role::Weights),
            axisLetters(forwardOf(problem).op == Op::Conv ? "OI" : "IO", problem.rank));
    if (output != orderOf(Role::Input))
        fields["output_layout"] = axisOrderName(output, activations);
    return fields;
}

Json caseFileOf(const Case& data)
{
    const Problem problem = forwardOf(data.problem);
    std::vector<Json::Member> members{
        {"op", operationName(data.problem)},
        {"input", operandJson(data, Role::Input)},
        {"weights", operandJson(data, Role::Weights)},
        {"bias", data.bias ? operandJson(data, Role::Bias) : Json()},
        {"strides", alongAxes(problem, &Axis::stride)},
        {"pads", padsOf(problem)},
        {"dilations", alongAxes(problem, &Axis::dilation)},
        {"group", problem.groups},
        {"mode", nameIn(ModeNames, problem.mode)},
        {"activation", nameIn(ActivationNames, problem.activation)},
        {"output_dtype", traits(problem.types.output).name},
        {"accumulator", traits(problem.types.accumulator).name},
        {"precision", nameIn(PrecisionNames, problem.precision)},
        {"input_zero_point", problem.inputZeroPoint},
        {"weights_zero_point", problem.weightsZeroPoints},
        {"filter_names", data.filterNames.empty() ? Json() : Json(data.filterNames)},
    };
    if (data.problem.gradient != Gradient::None)
        members.emplace_back("output_shape", usersShape(data.problem, Role::Output));
    if (const auto& scales = problem.requantization) {
        members.insert(members.end(), {{"input_scale", scales->inputScale},
                                       {"weights_scale", scales->weightsScales},
                                       {"output_scale", scales->outputScale},
                                       {"output_zero_point", scales->outputZeroPoint},
                                       {"requantize", nameIn(RoundingNames, scales->rounding)}});
    }
    return Json::object(members);
}

} // namespace convscope

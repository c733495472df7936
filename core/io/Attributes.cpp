#include "io/Attributes.h"

#include "io/tensors/Elements.h"
#include "tensor/InputError.h"

namespace convscope {
namespace {

enum class AutoPad : std::uint8_t { NotSet, Valid, SameUpper, SameLower };

constexpr auto AutoPadNames = std::to_array<Named<AutoPad>>({{"NOTSET", AutoPad::NotSet},
                                                             {"VALID", AutoPad::Valid},
                                                             {"SAME_UPPER", AutoPad::SameUpper},
                                                             {"SAME_LOWER", AutoPad::SameLower}});

template <class Value, size_t Count>
Value choice(const CaseDraft& draft, std::string_view name,
             const std::array<Named<Value>, Count>& names)
{
    const std::optional<Json> given = draft.field(name);
    if (!given)
        return names[0].value;
    for (const Named<Value>& row : names) {
        if (lowerCase(row.name) == lowerCase(given->text()))
            return row.value;
    }
    return rowNamed(names, name, given->text()).value;
}

template <class Value>
Value lone(const std::vector<Value>& values, std::string_view name)
{
    if (values.size() != 1)
        refuse("{} has {} values, but takes one", name, values.size());
    return values[0];
}

Shape withinRange(const Shape& sizes, std::string_view name, Index least)
{
    for (const Index size : sizes) {
        if (size < least || size > INT32_MAX)
            refuse("{} is {}, but each must be from {} to 2^31", name, listText(sizes), least);
    }
    return sizes;
}

void applyPads(const CaseDraft& draft, Problem& problem)
{
    const std::optional<Json> given = draft.field("pads");
    if (!given)
        return;
    Shape pads = given->integers();
    if (pads.size() == 1)
        pads.resize(2 * problem.rank, pads[0]);
    if (pads.size() != 2 * problem.rank) {
        refuse("pads is {}, but a {}-D problem needs {} values: every axis's start, then every "
               "axis's end",
               listText(pads), problem.rank, 2 * problem.rank);
    }
    if (choice(draft, "auto_pad", AutoPadNames) != AutoPad::NotSet && pads != Shape(pads.size()))
        refuse("pads is {}, but auto_pad is set too; give one of them", listText(pads));
    for (size_t a = 0; a < problem.rank; ++a) {
        problem.usedAxes()[a].padBefore = pads[a];
        problem.usedAxes()[a].padAfter = pads[a + problem.rank];
    }
}

/// Shares the padding that gives `size` outputs between the two ends, as ONNX does.
void padFor(const Problem& problem, Axis& axis, Index size, Index outputPadding, bool extraAtEnd)
{
    axis.padBefore = 0;
    problem.setOutputSize(axis, size);
    const Index total = std::max<Index>(axis.padAfter + outputPadding, 0);
    axis.padBefore = extraAtEnd ? total / 2 : total - total / 2;
    problem.setOutputSize(axis, size);
}

std::optional<Requantization> requantizationOf(const CaseDraft& draft)
{
    constexpr std::array Scales{"input_scale", "weights_scale", "output_scale"};
    const auto has = [&](std::string_view name) { return draft.fields.contains(name); };
    if (std::ranges::none_of(Scales, has) && !has("output_zero_point") && !has("requantize"))
        return std::nullopt;
    const auto scales = [&](std::string_view name) {
        if (const std::optional<Json> given = draft.field(name))
            return given->numbers();
        refuse("{} is missing: requantising takes input_scale, weights_scale and output_scale",
               name);
    };
    return Requantization{
        .inputScale = lone(scales(Scales[0]), Scales[0]),
        .weightsScales = scales(Scales[1]),
        .outputScale = lone(scales(Scales[2]), Scales[2]),
        .outputZeroPoint =
            lone(draft.field("output_zero_point").value_or(0).integers(), "output_zero_point"),
        .rounding = choice(draft, "requantize", RoundingNames)};
}

} // namespace

std::optional<DType> typeField(const CaseDraft& draft, std::string_view name)
{
    const std::optional<Json> given = draft.field(name);
    if (!given)
        return std::nullopt;
    const std::string text = given->text();
    return concerning(name, [&] { return typeNamed(text); });
}

std::optional<DType> typeOf(const CaseDraft& draft, Role role)
{
    const auto found = draft.tensors.find(role);
    if (found == draft.tensors.end())
        return std::nullopt;
    const TensorDraft& tensor = found->second;
    return tensor.stored && tensor.foreignType.empty() ? tensor.stored->type() : tensor.type;
}

std::optional<Shape> perAxis(const CaseDraft& draft, std::string_view name, size_t rank)
{
    const std::optional<Json> given = draft.field(name);
    if (!given)
        return std::nullopt;
    Shape values = given->integers();
    if (values.size() != 1 && values.size() != rank)
        refuse("{} is {}, but a {}-D problem needs one value for each axis", name, listText(values),
               rank);
    values.resize(rank, values[0]);
    return values;
}

std::optional<Shape> outputSizes(const CaseDraft& draft, size_t rank)
{
    const Shape whole = draft.field("output_shape").value_or(0).integers();
    const std::optional<Shape> sizes = whole.size() == rank + 2
                                           ? Shape(whole.begin() + 2, whole.end())
                                           : perAxis(draft, "output_shape", rank);
    return sizes ? withinRange(*sizes, "output_shape", 1) : sizes;
}

void applyGeometry(const CaseDraft& draft, Problem& problem, bool sizesOutput)
{
    const std::span<Axis> axes = problem.usedAxes();
    const auto set = [&](std::string_view name, Index Axis::*member) {
        const Shape values = perAxis(draft, name, problem.rank).value_or(Shape());
        for (size_t a = 0; a < values.size(); ++a)
            axes[a].*member = values[a];
    };
    set("strides", &Axis::stride);
    set("dilations", &Axis::dilation);
    applyPads(draft, problem);
    problem.mode = choice(draft, "mode", ModeNames);
    problem.activation = choice(draft, "activation", ActivationNames);
    validateSizes(problem);

    const bool transposed = problem.op == Op::ConvTranspose;
    const AutoPad autoPad = choice(draft, "auto_pad", AutoPadNames);
    const std::optional<Shape> kernel = perAxis(draft, "kernel_shape", problem.rank);
    const std::optional<Shape> sizes =
        sizesOutput ? outputSizes(draft, problem.rank) : std::nullopt;
    const Shape extra =
        withinRange(perAxis(draft, "output_padding", problem.rank).value_or(Shape(problem.rank)),
                    "output_padding", 0);
    if (!transposed && extra != Shape(problem.rank))
        refuse("output_padding is {}, but only conv_transpose has it", listText(extra));
    for (size_t a = 0; a < problem.rank; ++a) {
        Axis& axis = axes[a];
        if (kernel && (*kernel)[a] != axis.kernel)
            refuse("kernel_shape is {}, but the weights have {} taps on axis {}", listText(*kernel),
                   axis.kernel, a);
        if (autoPad == AutoPad::Valid)
            axis.padBefore = axis.padAfter = 0;
        const Index same =
            transposed ? axis.input * axis.stride : ceilDivide(axis.input, axis.stride);
        if (autoPad >= AutoPad::SameUpper || (sizes && transposed))
            padFor(problem, axis, sizes ? (*sizes)[a] : same, extra[a],
                   autoPad == AutoPad::SameUpper);
        else if (sizes)
            problem.setOutputSize(axis, (*sizes)[a]);
        else
            axis.padAfter -= extra[a];
    }
}

void applyTypes(const CaseDraft& draft, Problem& problem)
{
    problem.precision = choice(draft, "precision", PrecisionNames);
    problem.inputZeroPoint =
        lone(draft.field("input_zero_point").value_or(0).integers(), "input_zero_point");
    problem.weightsZeroPoints = draft.field("weights_zero_point").value_or(0).integers();
    problem.requantization = requantizationOf(draft);

    const auto firstOf = [](std::initializer_list<std::optional<DType>> choices) {
        return std::ranges::find_if(choices, [](const auto& type) { return type.has_value(); })
            ->value();
    };
    const std::optional<DType> asked = typeField(draft, "dtype");
    const std::optional<DType> input = typeOf(draft, Role::Input);
    const std::optional<DType> weights = typeOf(draft, Role::Weights);
    if (asked && input && weights && asked != input && asked != weights) {
        refuse("dtype is {}, but it applies only to tensors that have no type, and the input is {}",
               traits(*asked).name, traits(*input).name);
    }
    Types& types = problem.types;
    types.input = firstOf({input, asked, weights, DType::F32});
    const std::optional<DType> askedWeights = typeField(draft, "weights_dtype");
    if (askedWeights && weights && askedWeights != weights)
        refuse("weights_dtype is {}, but it applies only to weights that have no type, and these "
               "are {}",
               traits(*askedWeights).name, traits(*weights).name);
    types.weights = firstOf({weights, askedWeights, asked, types.input});
    const bool integers = problem.isInteger();
    types.bias = firstOf({typeOf(draft, Role::Bias), integers ? DType::I32 : types.input});

    const std::optional<DType> accumulator = typeField(draft, "accumulator");
    DType usual = types.input;
    if (integers && problem.requantization)
        usual = traits(types.input).lowest < 0 ? DType::I8 : DType::U8;
    else if (integers)
        usual = accumulator.value_or(DType::I32);
    types.output = firstOf({typeField(draft, "output_dtype"), typeOf(draft, Role::Output), usual});
    const bool wide =
        types.input == DType::F64 && types.weights == DType::F64 && types.output == DType::F64;
    types.accumulator = accumulator.value_or(integers ? DType::I32
                                             : wide   ? DType::F64
                                                      : DType::F32);
}

} // namespace convscope

#include "io/pasted/Statement.h"

#include "io/Descriptor.h"
#include "problem/Backward.h"
#include "tensor/InputError.h"

namespace convscope {
namespace {

/// For each Gradient, which of x, w and y is the case's input, weights and output. Each order is
/// its own inverse.
constexpr std::array<std::array<size_t, 3>, 3> RoleOrders{{{0, 1, 2}, {2, 1, 0}, {0, 2, 1}}};

Types reordered(Types types, Gradient gradient)
{
    const std::array all{types.input, types.weights, types.output};
    const auto [input, weights, output] = RoleOrders[size_t(gradient)];
    types.input = all[input];
    types.weights = all[weights];
    types.output = all[output];
    return types;
}

/// Only what is not the default is written, so that flags and the user's files can still choose.
void addNumerics(const Statement& statement, CaseDraft& draft)
{
    const Problem& problem = statement.problem;
    const Types types = reordered(problem.types, statement.gradient);
    const auto add = [&](bool matters, const char* key, const Json& value) {
        if (matters)
            draft.fields.emplace(key, value);
    };
    const bool mixed = types.weights != types.input;
    add(types.input != DType::F32 || mixed, "dtype", traits(types.input).name);
    add(mixed, "weights_dtype", traits(types.weights).name);
    add(types.output != types.input || !isFloat(types.input), "output_dtype",
        traits(types.output).name);
    add(statement.accumulator.has_value(), "accumulator",
        traits(statement.accumulator.value_or(DType::F32)).name);
    add(problem.activation != Activation::None, "activation",
        nameIn(ActivationNames, problem.activation));
    add(problem.precision != Precision::Full, "precision",
        nameIn(PrecisionNames, problem.precision));
    add(problem.inputZeroPoint != 0, "input_zero_point", problem.inputZeroPoint);
    add(problem.weightsZeroPoints != Shape{0}, "weights_zero_point", problem.weightsZeroPoints);
    if (const auto& scales = problem.requantization) {
        draft.fields.insert({{"input_scale", scales->inputScale},
                             {"weights_scale", scales->weightsScales},
                             {"output_scale", scales->outputScale},
                             {"output_zero_point", scales->outputZeroPoint}});
    }
}

void addLayouts(const Statement& statement, CaseDraft& draft)
{
    const auto named = [](const std::string& name) { return name.empty() ? "NCHW" : name; };
    const auto& [x, w, y] = statement.layouts;
    const bool data = statement.gradient == Gradient::Data;
    const std::string input = named(data ? y : x);
    const std::string output = named(data ? x : y);
    if (input != "NCHW")
        draft.fields.emplace("layout", input);
    if (!w.empty())
        draft.fields.emplace("weights_layout", w);
    if (output != input && statement.gradient == Gradient::Weights)
        draft.notes.push_back(fmt::format(
            "The line has dy in {}, but here it shares the layout of x, {}.", output, input));
    else if (output != input)
        draft.fields.emplace("output_layout", output);
}

/// The sizes of a problem whose input is still to come.
void addWeightsAndGeometry(const Problem& problem, CaseDraft& draft)
{
    draft.fields.insert({{"strides", alongAxes(problem, &Axis::stride)},
                         {"dilations", alongAxes(problem, &Axis::dilation)},
                         {"kernel_shape", alongAxes(problem, &Axis::kernel)},
                         {"pads", padsOf(problem)},
                         {"group", problem.groups}});
    draft.tensors[Role::Weights].shape = problem.weightsShape();
    draft.tensors[Role::Input].shape = {1, problem.channels};
    draft.tensors[Role::Input].shape.resize(problem.rank + 2);
}

/// A transposed convolution's gradients are those of the plain one that runs the other way.
[[noreturn]] void refuseTransposedGradient(const Statement& statement)
{
    Problem mirror = statement.problem;
    mirror.gradient = Gradient::Data;
    const std::string descriptor = descriptorOf(forwardOf(mirror));
    if (statement.gradient == Gradient::Data)
        refuse("it is the data gradient of a transposed convolution, which is a plain one of dy: "
               "use {} --no-bias, with dy as the input",
               descriptor);
    refuse("it is the weights' gradient of a transposed convolution: use {} --op "
           "conv_backward_weights, with dy as the input and x as the weights",
           descriptor);
}

} // namespace

void Statement::setAxes(std::string_view what, Index Axis::*member, const Shape& values)
{
    if (values.size() != 1 && values.size() != problem.rank)
        refuse("{} is {}, but the problem is {}-D", what, listText(values), problem.rank);
    for (size_t a = 0; a < problem.rank; ++a)
        problem.usedAxes()[a].*member = values[a % values.size()];
}

void Statement::setEvenPads(std::string_view what, const Shape& values)
{
    setAxes(what, &Axis::padBefore, values);
    setAxes(what, &Axis::padAfter, values);
}

void Statement::setInputShape(std::string_view what, const Shape& shape)
{
    if (shape.size() != problem.rank + 2 || shape[1] != problem.channels)
        refuse("{} is {}, but must be {} with C = {}", what, shapeText(shape),
               axisLetters("NC", problem.rank), problem.channels);
    problem.batch = shape[0];
    setAxes(what, &Axis::input, {shape.begin() + 2, shape.end()});
    hasInputSize = true;
}

CaseDraft draftOf(Statement statement)
{
    const Problem& problem = statement.problem;
    CaseDraft draft;
    draft.notes = std::move(statement.notes);
    if (problem.hasBias && statement.gradient == Gradient::None)
        draft.tensors[Role::Bias].type = statement.biasType;
    if (!statement.descriptor.empty()) {
        draft.descriptor = statement.descriptor;
        return draft;
    }
    const Problem sizes{problem.op,      problem.rank,   problem.batch, problem.channels,
                        problem.filters, problem.groups, problem.axes};
    if (statement.hasInputSize) {
        validate(sizes);
        draft.descriptor = descriptorOf(sizes);
    } else {
        validateSizes(sizes);
        addWeightsAndGeometry(sizes, draft);
    }
    if (problem.op == Op::ConvTranspose && statement.gradient != Gradient::None)
        refuseTransposedGradient(statement);
    draft.fields.emplace("op", operationName({.op = problem.op, .gradient = statement.gradient}));
    addNumerics(statement, draft);
    addLayouts(statement, draft);
    return draft;
}

Statement statementOf(const Problem& problem, const std::map<std::string, std::string>& layouts)
{
    Statement statement{.problem = forwardOf(problem), .gradient = problem.gradient};
    const Types& types = problem.types;
    statement.problem.types = reordered(types, problem.gradient);
    for (Axis& axis : statement.problem.axes)
        tidyPad(statement.problem, axis);
    if (problem.hasBias && !problem.isInteger() && types.bias != types.input)
        statement.biasType = types.bias;
    if (traits(types.accumulator).bytes < (types.output == DType::F64 ? 8 : 4))
        statement.accumulator = types.accumulator;

    const auto named = [&](const char* key, const std::string& otherwise = {}) {
        return layouts.contains(key) ? layouts.at(key) : otherwise;
    };
    statement.layouts = {named("layout"), named("weights_layout"),
                         named("output_layout", named("layout"))};
    if (problem.gradient == Gradient::Data)
        std::swap(statement.layouts[0], statement.layouts[2]);
    return statement;
}

} // namespace convscope

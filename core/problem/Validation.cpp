#include "problem/Problem.h"
#include "tensor/InputError.h"
#include "tensor/Memory.h"

#include <cmath>

namespace convscope {
namespace {

constexpr std::array AxisNames{"depth", "height", "width"};
/// Keeps every product of two attributes, and their sums, inside an Index.
constexpr Index LargestAttribute = Index{1} << 24;
constexpr Index LargestSize = Index{1} << 36;

void requireRange(std::string_view field, Index value, Index least, Index most)
{
    if (value < least)
        refuse("{} is {}, but must be at least {}", field, value, least);
    if (value > most)
        refuse("{} is {}, but must be at most {}", field, value, most);
}

void validateOutputSizes(const Problem& problem)
{
    for (size_t a = 0; a < SpatialAxes; ++a) {
        const Axis& axis = problem.axes[a];
        if (problem.op == Op::ConvTranspose) {
            if (problem.outputSize(axis) < 1) {
                refuse("pads: {} and {} crop away all {} outputs along the {}", axis.padBefore,
                       axis.padAfter, problem.outputSize(axis) + axis.padBefore + axis.padAfter,
                       AxisNames[a]);
            }
        } else if (axis.extent() > axis.input + axis.padBefore + axis.padAfter) {
            refuse("the kernel is larger than the padded input: its {} is {} ({} taps, dilation "
                   "{}), and the input's is {} with pads {} and {}",
                   AxisNames[a], axis.extent(), axis.kernel, axis.dilation, axis.input,
                   axis.padBefore, axis.padAfter);
        }
    }
}

void requireOneOrEach(std::string_view field, size_t count, const Problem& problem)
{
    if (count != 1 && Index(count) != problem.filters)
        refuse("{} has {} values, but needs 1 or one for each of {} filters", field, count,
               problem.filters);
}

void requireValueOf(std::string_view field, Index value, DType type)
{
    requireRange(fmt::format("{} (for {})", field, traits(type).name), value,
                 Index(traits(type).lowest), Index(traits(type).highest));
}

void requireScale(std::string_view field, double scale)
{
    if (!std::isnormal(float(scale)) || scale < 0)
        refuse("{} is {}, but must be a positive number that f32 holds", field, scale);
}

void validateRequantization(const Problem& problem, const Requantization& requantization)
{
    const DType output = problem.types.output;
    if (traits(output).bytes != 1)
        refuse("output_scale asks for an 8-bit output, but the output is {}", traits(output).name);
    requireScale("input_scale", requantization.inputScale);
    requireScale("output_scale", requantization.outputScale);
    requireOneOrEach("weights_scale", requantization.weightsScales.size(), problem);
    for (const double scale : requantization.weightsScales) {
        requireScale("weights_scale", scale);
        requireScale("input_scale * weights_scale / output_scale",
                     requantization.inputScale * scale / requantization.outputScale);
    }
    requireValueOf("output_zero_point", requantization.outputZeroPoint, output);
}

void validateIntegers(const Problem& problem)
{
    const Types& types = problem.types;
    if (problem.precision != Precision::Full)
        refuse("precision is {}, but integers are exact",
               nameIn(PrecisionNames, problem.precision));
    requireValueOf("input_zero_point", problem.inputZeroPoint, types.input);
    requireOneOrEach("weights_zero_point", problem.weightsZeroPoints.size(), problem);
    for (const Index zeroPoint : problem.weightsZeroPoints)
        requireValueOf("weights_zero_point", zeroPoint, types.weights);
    if (traits(types.accumulator).bytes < 2)
        refuse("accumulator is {}, but must be int16 or int32", traits(types.accumulator).name);
    if (problem.requantization)
        return validateRequantization(problem, *problem.requantization);
    if (traits(types.output).bytes < traits(types.accumulator).bytes) {
        refuse("the output is {0}, which cannot hold an {1} sum: give input_scale, weights_scale "
               "and output_scale to requantise, or declare a narrower accumulator",
               traits(types.output).name, traits(types.accumulator).name);
    }
    if (problem.activation == Activation::Relu6)
        refuse("activation is relu6, which on integers needs output_scale to say where 6 is");
}

void validateTypes(const Problem& problem)
{
    const Types& types = problem.types;
    const std::array<Named<DType>, 4> others{{{"weights", types.weights},
                                              {"bias", problem.hasBias ? types.bias : types.input},
                                              {"output", types.output},
                                              {"accumulator", types.accumulator}}};
    for (const auto& [name, type] : others) {
        if (isFloat(type) != isFloat(types.input)) {
            refuse("input is {} but {} is {}: floats and integers do not mix",
                   traits(types.input).name, name, traits(type).name);
        }
    }
    if (problem.isInteger())
        return validateIntegers(problem);
    const bool shifted = problem.inputZeroPoint != 0 || problem.weightsZeroPoints != Shape{0};
    if (shifted || problem.requantization)
        refuse("zero points and scales need integers, but input is {}", traits(types.input).name);
}

void validateMemory(const Problem& problem)
{
    // Each tensor is held as given, in a path's layout and for the reference, with its bounds.
    constexpr double OperandCopies = 3;
    constexpr double JudgingBytes = 20;
    const auto bytes = [](const Shape& shape, DType type) {
        return double(elementCount(shape)) * std::max(4, traits(type).bytes);
    };
    const Types& types = problem.types;
    requireMemory(OperandCopies * bytes(problem.inputShape(), types.input)
                      + OperandCopies * bytes(problem.weightsShape(), DType::F64)
                      + 2 * bytes(problem.outputShape(), types.output)
                      + JudgingBytes * double(elementCount(problem.outputShape())),
                  fmt::format("input {}, weights {} and output {}", shapeText(problem.inputShape()),
                              shapeText(problem.weightsShape()), shapeText(problem.outputShape())));
}

} // namespace

void validateSizes(const Problem& problem)
{
    requireRange("the batch size", problem.batch, 1, LargestSize);
    requireRange("group", problem.groups, 1, LargestSize);
    requireRange("the number of input channels", problem.channels, 1, LargestSize);
    requireRange("the number of filters", problem.filters, 1, LargestSize);
    if (problem.channels % problem.groups != 0 || problem.filters % problem.groups != 0) {
        refuse("group is {}, which must divide both the {} input channels and the {} filters",
               problem.groups, problem.channels, problem.filters);
    }
    for (size_t a = 0; a < SpatialAxes; ++a) {
        const Axis& axis = problem.axes[a];
        const auto field = [&](std::string_view owner) {
            return fmt::format("{} {}", owner, AxisNames[a]);
        };
        requireRange(field("the input's"), axis.input, 1, LargestSize);
        requireRange(field("the kernel's"), axis.kernel, 1, LargestAttribute);
        requireRange(field("strides: the stride along the"), axis.stride, 1, LargestAttribute);
        requireRange(field("dilations: the dilation along the"), axis.dilation, 1,
                     LargestAttribute);
        requireRange(field("pads: the leading pad along the"), axis.padBefore, 0, LargestSize);
        requireRange(field("pads: the trailing pad along the"), axis.padAfter, -LargestSize,
                     LargestSize);
    }
}

void validate(const Problem& problem)
{
    validateSizes(problem);
    validateOutputSizes(problem);
    validateTypes(problem);
    validateMemory(problem);
}

} // namespace convscope

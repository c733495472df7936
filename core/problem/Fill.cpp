#include "problem/Fill.h"

#include <algorithm>
#include <cmath>

namespace convscope {
namespace {

/// Output number `count` of SplitMix64 started from `state`.
std::uint64_t splitMix(std::uint64_t state, std::uint64_t count)
{
    std::uint64_t z = state + (count + 1) * 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

struct Operand {
    Shape shape;
    DType type;
    Index zeroPoint;
};

Operand describe(const Problem& problem, Role role)
{
    if (role == Role::Input)
        return {problem.inputShape(), problem.types.input, problem.inputZeroPoint};
    if (role == Role::Weights)
        return {problem.weightsShape(), problem.types.weights, problem.weightsZeroPoint(0)};
    return {{problem.filters}, problem.types.bias, 0};
}

/// The middle of the first channel of the first image.
Index impulseElement(const Shape& shape)
{
    Shape coordinates(shape.size());
    for (size_t axis = 2; axis < shape.size(); ++axis)
        coordinates[axis] = shape[axis] / 2;
    return elementAt(coordinates, shape);
}

} // namespace

Tensor generateOperand(const Problem& problem, Role role, const Generator& generator)
{
    const Fill fill = generator.fill;
    const Operand operand = describe(problem, role);
    const DTypeTraits& type = traits(operand.type);
    const auto make = [&](auto valueOf) {
        return Tensor::generated(operand.type, operand.shape, [&](Index first, auto values) {
            for (size_t i = 0; i < values.size(); ++i)
                values[i] = valueOf(first + Index(i));
        });
    };
    const auto shifted = [&](double value) {
        return std::clamp(value + double(operand.zeroPoint), type.lowest, type.highest);
    };
    const std::uint64_t stream =
        splitMix(std::uint64_t(generator.seed), static_cast<std::uint64_t>(role));
    const auto uniform = [stream](Index element) {
        return double(Index(splitMix(stream, std::uint64_t(element)) >> 11)) * 0x1p-53;
    };

    // An impulse shows the weights in the output, so they count upwards and there is no bias.
    if (fill == Fill::Impulse && role != Role::Weights) {
        const Index impulse = role == Role::Input ? impulseElement(operand.shape) : -1;
        return make([&](Index element) { return shifted(element == impulse ? 1 : 0); });
    }
    if (fill == Fill::Impulse || fill == Fill::Counting) {
        const Index period =
            type.precision > 0 ? Index{1} << std::min(type.precision, 24) : Index(type.highest);
        return make([&](Index element) { return double(element % period + 1); });
    }
    if (fill == Fill::Ones)
        return make([&](Index) { return shifted(1); });
    if (fill == Fill::Integers)
        return make([&](Index element) { return shifted(std::floor(7 * uniform(element)) - 3); });
    if (!isFloat(operand.type)) {
        const double lowest = operand.type == DType::I32 ? -1024 : type.lowest;
        const double count = operand.type == DType::I32 ? 2048 : type.highest - lowest + 1;
        return make([&](Index element) { return lowest + std::floor(count * uniform(element)); });
    }
    // Weights are scaled so that outputs are about as large as inputs.
    const auto terms = double(problem.termCount());
    const double scale = role == Role::Weights ? std::sqrt(3 / terms) : 1;
    return make([&](Index element) { return scale * (2 * uniform(element) - 1); });
}

} // namespace convscope

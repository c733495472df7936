#include "reference/Reference.h"

#include <cmath>

namespace convscope {
namespace {

using Rounder = double (*)(double);

constexpr std::array<Rounder, 3> Rounders{
    [](double value) { return std::nearbyint(value); },
    [](double value) { return std::round(value); },
    [](double value) { return std::trunc(value); },
};

Tensor rounded(const Tensor& tensor, Precision precision, Rounder round)
{
    // TF32 has the significand of f16 and the range of f32.
    const int bits = traits(precision == Precision::Bf16 ? DType::BF16 : DType::F16).precision;
    const DTypeTraits& range = traits(precision == Precision::F16 ? DType::F16 : DType::F32);
    return Tensor::generated(
        DType::F32, tensor.shape(), [&](Index first, std::span<double> values) {
            tensor.read(first, values);
            for (double& value : values) {
                if (!std::isnormal(value))
                    continue;
                const double step =
                    std::max(std::ldexp(1.0, std::ilogb(value) + 1 - bits), range.smallestStep);
                value = round(value / step) * step;
                if (std::abs(value) > range.highest)
                    value = std::copysign(HUGE_VAL, value);
            }
        });
}

} // namespace

std::vector<Case> withRoundedOperands(const Case& data)
{
    std::vector<Case> cases;
    if (data.problem.precision == Precision::Full)
        return cases;
    for (const Rounder round : Rounders) {
        Case& variant = cases.emplace_back(data);
        variant.input = rounded(data.input, data.problem.precision, round);
        variant.weights = rounded(data.weights, data.problem.precision, round);
    }
    return cases;
}

} // namespace convscope

#include "reference/LowPrecision.h"

namespace convscope {
namespace {

Tensor rounded(const Tensor& tensor, OperandRounding round)
{
    return Tensor::generated(DType::F32, tensor.shape(),
                             [&](Index first, std::span<double> values) {
                                 tensor.read(first, values);
                                 std::ranges::transform(values, values.begin(), round);
                             });
}

} // namespace

std::vector<Case> withRoundedOperands(const Case& data)
{
    std::vector<Case> cases;
    if (data.problem.precision == Precision::Full)
        return cases;
    for (const OperandRounding::Rule rule : RoundingRules) {
        Case& variant = cases.emplace_back(data);
        variant.input = rounded(data.input, {data.problem.precision, rule});
        variant.weights = rounded(data.weights, {data.problem.precision, rule});
    }
    if (data.bias) {
        cases.push_back(cases.front());
        cases.back().bias = rounded(*data.bias, {data.problem.precision});
    }
    return cases;
}

} // namespace convscope

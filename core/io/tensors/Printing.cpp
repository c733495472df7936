#include "io/tensors/Printing.h"

#include "io/CaseDraft.h"
#include "reference/Reference.h"
#include "tensor/InputError.h"

#include <fmt/ranges.h>

namespace convscope {
namespace {

/// Of the terms' magnitudes: more than a kernel errs by that only works in a lower precision, for
/// which the verdict would be `rounding`.
constexpr double BeyondAnyPrecision = 0x1p-6;

/// Each output's sum of its terms' magnitudes, with the operands as large as `digits` allow.
Tensor magnitudes(const Case& data, const std::map<Role, WrittenDigits>& digits)
{
    const auto largest = [&](Role role) {
        const Tensor& tensor = data.operand(role);
        const auto own = digits.find(role);
        const auto fill = [&](Index first, std::span<double> values) {
            tensor.read(first, values);
            for (double& value : values)
                value = std::abs(value) + (own == digits.end() ? 0 : own->second.doubtAbout(value));
        };
        return Tensor::generated(DType::F64, tensor.shape(), fill);
    };
    Case sizes{data.problem, largest(Role::Input), largest(Role::Weights)};
    if (data.bias)
        sizes.bias = largest(Role::Bias);
    sizes.problem.activation = Activation::None;
    sizes.problem.types = {DType::F64, DType::F64, DType::F64, DType::F64, DType::F64};
    return computeReference(sizes).expected;
}

struct Survey {
    /// Outputs that are wrong as written, but may be right behind the digits.
    std::vector<Index> excused;
    Index wrong = 0;
    bool plainlyWrong = false;
    /// The digits leave more doubt than the bounds allow error.
    bool coarse = false;
};

Survey survey(const Case& data, const Reference& reference,
              const std::map<Role, WrittenDigits>& digits)
{
    const Tensor least = magnitudes(data, {});
    const Tensor most = magnitudes(data, digits);
    const auto own = digits.find(Role::Output);
    const DType type = data.problem.types.output;
    Survey found;
    double largestDoubt = 0;
    double largestBound = 0;
    for (Index i = 0, count = least.size(); i < count; ++i) {
        const double actual = data.actual->at(i);
        const double expected = reference.expected.at(i);
        const double bound = reference.bounds.at(i);
        // The second share is for rounding the digits back to the output's type.
        const double ownDoubt = own == digits.end() ? 0 : own->second.doubtAbout(actual);
        const double doubt = most.at(i) - least.at(i) + ownDoubt
                             + std::min(ownDoubt, unitRoundoff(type) * std::abs(actual));
        largestDoubt = std::fmax(largestDoubt, doubt);
        largestBound = std::fmax(largestBound, bound);
        if (agrees(actual, expected, bound, type) || reconsider(data, reference, i, actual))
            continue;
        if (agrees(actual, expected, bound + doubt, type)) {
            found.excused.push_back(i);
            continue;
        }
        ++found.wrong;
        if (!agrees(actual, expected, bound + doubt + BeyondAnyPrecision * most.at(i), type))
            found.plainlyWrong = true;
    }
    found.coarse = largestDoubt > largestBound;
    return found;
}

} // namespace

void allowForPrinting(Case& data, const std::map<Role, WrittenDigits>& digits)
{
    if (digits.empty() || !data.actual || data.problem.isInteger())
        return;
    const Reference reference = computeReference(data);
    const Survey found = survey(data, reference, digits);
    const bool formatted =
        std::ranges::any_of(digits, [](const auto& entry) { return entry.second.formatted; });
    // Typed numbers that agree to the last bit were not rounded.
    if (found.excused.empty() && (!found.coarse || (found.wrong == 0 && !formatted)))
        return;

    std::vector<std::string_view> keys;
    for (const auto& entry : digits)
        keys.push_back(keyOf(entry.first));
    if (!found.plainlyWrong) {
        refuse("{}: too few digits for a verdict. {}. Save each tensor with {}, or print 9 "
               "significant digits, as after torch.set_printoptions(precision=8, sci_mode=True)",
               fmt::join(keys, ", "),
               found.wrong == 0 ? "The output is right as far as they go, but they could hide an "
                                  "error"
                                : "The output is slightly off, and they cannot tell a fault from a "
                                  "lower precision",
               SavingAdvice);
    }
    // The tensor may share its buffer with the draft's.
    Tensor actual = data.actual->rowMajor(DType::F64);
    actual = Tensor::fromValues(data.actual->type(), actual.shape(),
                                {actual.data<double>(), size_t(actual.size())});
    for (const Index output : found.excused)
        actual.set(output, reference.expected.at(output));
    data.actual = actual;
    if (!found.excused.empty())
        data.inMemory.erase(Role::Output);
    data.notes.push_back(fmt::format(
        "The digits of {} may be rounded, which can hide the cause; a .npy file would not.{}",
        fmt::join(keys, ", "),
        found.excused.empty()
            ? ""
            : fmt::format(" Outputs that are right as far as the digits go ({}) are given the "
                          "reference's value.",
                          countText(std::ssize(found.excused)))));
}

} // namespace convscope

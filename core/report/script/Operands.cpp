#include "problem/Backward.h"
#include "report/Reports.h"
#include "report/script/Python.h"

#include <fmt/ranges.h>

#include <charconv>
#include <cmath>

namespace convscope {
namespace {

constexpr Index MostListedValues = 1024;

/// By DType.
constexpr std::array<std::string_view, 10> NumpyTypes{
    "np.float64", "np.float32", "np.float16", "np.float32", "np.int32",
    "np.int16",   "np.int8",    "np.uint8",   "np.int8",    "np.uint8"};

bool isReadFromTrace(const Case& data, Role role)
{
    return !data.generated.contains(role) && data.operand(role).size() > MostListedValues;
}

/// In float64, by the rules of generateOperand.
std::string generatedValues(const Case& data, Role role, PythonPieces& pieces)
{
    const Problem& problem = data.problem;
    const auto& [fill, seed] = data.generated.at(role);
    const Tensor& tensor = data.operand(role);
    const DTypeTraits& type = traits(tensor.type());
    const std::string shape = pythonTuple(tensor.shape());
    const std::string counting = fmt::format("np.arange({}).reshape{}", tensor.size(), shape);
    const auto zeroPoint = double(role == Role::Input     ? problem.inputZeroPoint
                                  : role == Role::Weights ? problem.weightsZeroPoint(0)
                                                          : 0);
    const auto shifted = [&](const std::string& values) {
        return isFloat(tensor.type()) ? values
                                      : fmt::format("np.clip({} + {}, {}, {})", values, zeroPoint,
                                                    type.lowest, type.highest);
    };
    if (fill == Fill::Impulse && role != Role::Weights) {
        Shape middle(tensor.shape().size());
        for (size_t axis = 2; axis < middle.size(); ++axis)
            middle[axis] = tensor.shape()[axis] / 2;
        return shifted(fmt::format("({} == {})", counting,
                                   role == Role::Input ? elementAt(middle, tensor.shape()) : -1));
    }
    if (fill == Fill::Impulse || fill == Fill::Counting)
        return fmt::format("{} % {} + 1", counting,
                           type.precision > 0 ? Index{1} << std::min(type.precision, 24)
                                              : Index(type.highest));
    if (fill == Fill::Ones)
        return shifted(fmt::format("np.ones({})", shape));

    pieces.insert("uniform");
    const std::string uniform = fmt::format("uniform({}, {}, {})", seed, int(role), shape);
    if (fill == Fill::Integers)
        return shifted(fmt::format("np.floor(7 * {}) - 3", uniform));
    if (tensor.type() == DType::I32)
        return fmt::format("-1024 + np.floor(2048 * {})", uniform);
    if (!isFloat(tensor.type()))
        return fmt::format("{} + np.floor({} * {})", type.lowest, type.highest - type.lowest + 1,
                           uniform);
    return role == Role::Weights
               ? fmt::format("np.sqrt(3 / {}) * (2 * {} - 1)", problem.termCount(), uniform)
               : fmt::format("2 * {} - 1", uniform);
}

/// Halves are rounded by way of float32, as they are here.
std::string roundedValues(const std::string& values, DType type, PythonPieces& pieces)
{
    if (type == DType::BF16) {
        pieces.insert("bfloat16");
        return fmt::format("bfloat16({})", values);
    }
    return fmt::format("({}){}.astype({})", values, type == DType::F16 ? ".astype(np.float32)" : "",
                       numpyType(type));
}

} // namespace

std::string pythonNumber(double value, DType type)
{
    if (!std::isfinite(value))
        return std::isnan(value) ? "np.nan" : value < 0 ? "-np.inf" : "np.inf";
    if (!isFloat(type))
        return std::to_string(Index(value));
    // A bf16 is read as a float32, and so needs that type's digits.
    const DType read = type == DType::BF16 ? DType::F32 : type;
    for (int digits = 4;; ++digits) {
        std::string text = fmt::format("{:.{}g}", value, digits);
        double again = 0;
        std::from_chars(text.data(), text.data() + text.size(), again);
        if (roundedTo(read, again) == value || again == value)
            return text.find_first_of(".e") == text.npos ? text + ".0" : text;
    }
}

std::string pythonTuple(const Shape& values)
{
    return fmt::format("({}{})", fmt::join(values, ", "), values.size() == 1 ? "," : "");
}

std::string pythonList(const std::vector<double>& values, DType type)
{
    constexpr size_t Width = 92;
    std::vector<std::string> lines(1);
    for (const double value : values) {
        const std::string text = pythonNumber(value, type);
        if (lines.back().size() + text.size() > Width)
            lines.emplace_back();
        lines.back() += (lines.back().empty() ? "" : ", ") + text;
    }
    const bool isShort = lines.size() == 1 && lines[0].size() < Width / 2;
    return fmt::format("[{}{}]", isShort ? "" : "\n    ", fmt::join(lines, ",\n    "));
}

std::string_view numpyType(DType type)
{
    return NumpyTypes[size_t(type)];
}

std::string operandExpression(const Case& data, Role role, PythonPieces& pieces)
{
    const Problem& problem = data.problem;
    const DType type = data.operand(role).type();
    const std::string shape = pythonTuple(usersShape(problem, role));
    if (isReadFromTrace(data, role)) {
        pieces.insert("from_trace");
        return fmt::format("from_trace(\"{}\")", nameIn(TensorRoleNames, role));
    }
    if (!data.generated.contains(role)) {
        const Tensor tensor = usersOperand(data, role).rowMajor();
        std::vector<double> values(size_t(tensor.size()));
        tensor.read(0, values);
        return fmt::format("np.array({},\n    {}).reshape{}", pythonList(values, type),
                           numpyType(type), shape);
    }
    std::string values = roundedValues(generatedValues(data, role, pieces), type, pieces);
    if (problem.gradient != Gradient::Weights)
        return values;
    // These are generated with their images and channels exchanged.
    return fmt::format("{}.reshape(\n    {}, {}, {}, -1).swapaxes(0, 2).reshape{}", values,
                       data.operand(role).shape()[0], role == Role::Input ? problem.groups : 1,
                       usersShape(problem, role)[0], shape);
}

bool scriptNeedsTrace(const Case& data)
{
    return std::ranges::any_of(data.operandRoles(),
                               [&](Role role) { return isReadFromTrace(data, role); });
}

} // namespace convscope

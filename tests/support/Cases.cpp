#include "support/Cases.h"

#include "problem/Fill.h"

namespace convscope {

Case caseOf(const std::string& descriptor, const Flags& flags, Fill fill, bool bias)
{
    return loadCase(
        {.source = descriptor, .flags = flags, .generator = {fill}, .generateBias = bias});
}

Case generatedCase(const Problem& problem, Index seed)
{
    validate(problem);
    const Generator generator{.seed = seed};
    Case data{problem, generateOperand(problem, Role::Input, generator),
              generateOperand(problem, Role::Weights, generator)};
    if (problem.hasBias)
        data.bias = generateOperand(problem, Role::Bias, generator);
    return data;
}

std::vector<double> valuesOf(const Tensor& tensor)
{
    std::vector<double> values(size_t(tensor.size()));
    tensor.rowMajor().read(0, values);
    return values;
}

Draw::Draw(Index seed)
    : m_seed(seed)
    , m_engine(std::uint64_t(seed))
{
}

Index Draw::between(Index low, Index high)
{
    return low + Index(m_engine() % std::uint64_t(high - low + 1));
}

void Draw::finish(Problem& problem)
{
    problem.mode = Mode(between(0, 1));
    problem.activation = Activation(between(0, 2));
    problem.hasBias = between(0, 1) == 1;
    for (Axis& axis : problem.usedAxes()) {
        axis.padBefore = between(0, between(0, 3) == 0 ? 6 : 2);
        axis.padAfter = between(-1, 3);
        const bool fits = problem.op == Op::ConvTranspose
                              ? problem.outputSize(axis) > 0
                              : axis.extent() <= axis.input + axis.padBefore + axis.padAfter;
        if (!fits)
            problem.setOutputSize(axis, between(1, 2));
    }
}

void Draw::drawTypes(Problem& problem)
{
    const auto type = DType(between(0, 9));
    problem.types = {type, type, type, type, type == DType::F64 ? type : DType::F32};
    if (isFloat(type))
        return;
    const DType operand = type == DType::I32 ? DType::I8 : type;
    problem.types = {operand, operand, DType::I32, DType::I32,
                     between(0, 3) == 0 ? DType::I16 : DType::I32};
    const auto zeroPoint = [&] {
        return between(Index(traits(operand).lowest), Index(traits(operand).highest));
    };
    const bool perFilter = between(0, 1) == 1;
    problem.inputZeroPoint = zeroPoint();
    problem.weightsZeroPoints.resize(perFilter ? size_t(problem.filters) : 1);
    std::ranges::generate(problem.weightsZeroPoints, zeroPoint);
    if (problem.activation != Activation::Relu6 && between(0, 1) == 0)
        return;
    problem.types.output = between(0, 1) == 0 ? DType::U8 : DType::I8;
    Requantization scales{0.02, std::vector<double>(problem.weightsZeroPoints.size()), 0.07,
                          between(0, 100), Rounding(between(0, 1))};
    std::ranges::generate(scales.weightsScales, [&] { return double(between(1, 100)) * 1e-4; });
    problem.requantization = scales;
}

Case Draw::anyCase()
{
    Problem problem{.op = Op(between(0, 2)),
                    .rank = size_t(between(1, 3)),
                    .batch = between(1, 2),
                    .groups = between(1, 3)};
    problem.channels = problem.groups * between(1, 4);
    problem.filters = problem.groups * between(1, 6);
    for (Axis& axis : problem.usedAxes())
        axis = {between(1, problem.rank == 3 ? 4 : 7), between(1, 3), between(1, 3), between(1, 2)};
    problem.axes[2].input = between(1, problem.rank == 1 ? 220 : 20);
    finish(problem);
    drawTypes(problem);
    return generatedCase(problem, m_seed);
}

Case Draw::ldsCase()
{
    Problem problem{.rank = size_t(between(0, 4) == 0 ? 1 : 2),
                    .batch = between(1, 2),
                    .channels = between(1, 34),
                    .filters = between(1, 40)};
    for (Axis& axis : problem.usedAxes())
        axis = {between(1, 6), between(1, 3), between(1, 2)};
    problem.axes[2].input = between(1, 40);
    finish(problem);
    return generatedCase(problem, m_seed);
}

Case Draw::depthwiseCase()
{
    const Index channels = between(1, 40);
    Problem problem{
        .batch = between(1, 2), .channels = channels, .filters = channels, .groups = channels};
    const Index kernel = 3 + 2 * between(0, 1);
    const Index stride = between(1, 2);
    for (Axis& axis : problem.usedAxes())
        axis = {between(1, 22), kernel, stride};
    finish(problem);
    return generatedCase(problem, m_seed);
}

Case Draw::caseFor(std::string_view path)
{
    return path == "direct" ? anyCase() : path == "depthwise" ? depthwiseCase() : ldsCase();
}

namespace {

/// The output coordinates that input `x` reaches through tap `tap`, or nothing.
std::optional<Shape> reached(const Problem& problem, const Shape& x, const Shape& tap)
{
    Shape position;
    for (size_t a = 0; a < problem.rank; ++a) {
        const Axis& axis = problem.usedAxes()[a];
        const Index offset =
            axis.dilation * (problem.mode == Mode::Correlation ? tap[a] : axis.kernel - 1 - tap[a]);
        const Index shifted = x[a + 2] + axis.padBefore - offset;
        if (problem.op != Op::ConvTranspose && shifted % axis.stride != 0)
            return std::nullopt;
        position.push_back(problem.op == Op::ConvTranspose
                               ? x[a + 2] * axis.stride + offset - axis.padBefore
                               : shifted / axis.stride);
    }
    return position;
}

Shape joined(std::initializer_list<Shape> parts)
{
    Shape all;
    for (const Shape& part : parts)
        all.insert(all.end(), part.begin(), part.end());
    return all;
}

} // namespace

std::vector<double> scatteredSums(const Case& data)
{
    const Problem& p = data.problem;
    const Shape outputShape = p.outputShape();
    Shape kernel;
    for (const Axis& axis : p.usedAxes())
        kernel.push_back(axis.kernel);
    std::vector<double> sums(size_t(elementCount(outputShape)));
    for (size_t y = 0; data.bias && y < sums.size(); ++y)
        sums[y] = data.bias->at(coordinatesOf(Index(y), outputShape)[1]);

    for (Index i = 0; i < data.input.size() * elementCount(kernel); ++i) {
        const Shape x = coordinatesOf(i % data.input.size(), p.inputShape());
        const Shape tap = coordinatesOf(i / data.input.size(), kernel);
        const std::optional<Shape> position = reached(p, x, tap);
        if (!position || !contains(outputShape, joined({{0, 0}, *position})))
            continue;
        const Index group = x[1] / p.groupChannels();
        const Index channel = x[1] % p.groupChannels();
        for (Index member = 0; member < p.groupFilters(); ++member) {
            const Index filter = group * p.groupFilters() + member;
            Shape w =
                joined({p.op == Op::Conv ? Shape{filter, channel} : Shape{x[1], member}, tap});
            if (p.op == Op::Local)
                w = joined(
                    {p.groups > 1 ? Shape{group} : Shape{}, *position, {channel}, tap, {member}});
            sums[size_t(elementAt(joined({{x[0], filter}, *position}), outputShape))] +=
                (data.input.at(i % data.input.size()) - double(p.inputZeroPoint))
                * (data.weights.at(elementAt(w, p.weightsShape()))
                   - double(p.weightsZeroPoint(filter)));
        }
    }
    return sums;
}

} // namespace convscope

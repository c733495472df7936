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

Case caseWith(const std::string& descriptor, const Values& input, const Values& weights,
              const Flags& flags)
{
    Case data = caseOf(descriptor, flags);
    // A list that is too short repeats.
    const auto filled = [](const Tensor& like, const Values& values) {
        return Tensor::generated(like.type(), like.shape(),
                                 [&](Index first, std::span<double> piece) {
                                     for (size_t i = 0; i < piece.size(); ++i)
                                         piece[i] = values[(size_t(first) + i) % values.size()];
                                 });
    };
    data.input = filled(data.input, input);
    data.weights = filled(data.weights, weights);
    data.generated.clear();
    return data;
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

#include "diagnosis/Faults.h"

#include "analysis/Verdict.h"

#include <numeric>

namespace convscope {
namespace {

using Kernel = FaultyKernel;

Axis& anyAxis(Kernel& k, Draw& draw)
{
    return k.believed.axes[size_t(draw.between(3 - Index(k.believed.rank), 2))];
}

/// Channels last, or the first two axes swapped.
AxisOrder otherOrder(const Kernel& k, Draw& draw)
{
    AxisOrder order = plainOrder(k.believed.rank + 2);
    if (draw.between(0, 2) == 0)
        std::swap(order[0], order[1]);
    else
        std::rotate(order.begin() + 1, order.begin() + 2, order.end());
    return order;
}

bool misread(Values& values, const Layout& layout)
{
    const Values memory = values;
    for (size_t i = 0; i < values.size(); ++i)
        values[i] = memory[size_t(layout.address(Index(i)))];
    return true;
}

bool ignorePitch(Kernel& k, Draw& draw)
{
    const Shape shape = k.believed.inputShape();
    Shape wider = shape;
    wider.back() += draw.between(1, 3);
    const Tensor pitched =
        k.data.input.converted(k.data.input.type(), Layout(shape, Layout(wider).strides(), 0));
    k.data.inMemory[Role::Input] = pitched;
    for (size_t i = 0; i < k.input.size(); ++i)
        k.input[i] = pitched.atAddress(Index(i));
    return true;
}

bool keepBits(Kernel& k, int bits, bool truncates)
{
    k.operand = [=](double value) {
        int exponent = 0;
        const double scaled = std::ldexp(std::frexp(value, &exponent), bits);
        return std::ldexp(truncates ? std::trunc(scaled) : std::nearbyint(scaled), exponent - bits);
    };
    return k.believed.types.input == DType::F32;
}

template <class Member, class Value>
bool change(Member& member, const Value& value, bool applies = true)
{
    member = Member(value);
    return applies;
}

bool isForward(const Kernel& k)
{
    return k.believed.op == Op::Conv;
}

bool isUnscaledInteger(const Kernel& k)
{
    return k.believed.isInteger() && !k.believed.requantization;
}

bool narrowTheSum(Kernel& k, Draw& draw)
{
    const Kernel::Map wrap = [](double sum) { return roundedTo(DType::I16, sum); };
    const Kernel::Map saturate = [](double sum) { return std::clamp(sum, -32768.0, 32767.0); };
    const Index variant = draw.between(0, 2);
    (variant == 2 ? k.running : k.finished) = variant == 0 ? wrap : saturate;
    return k.believed.types.input == DType::U8;
}

bool misplaceBias(Kernel& k, Draw& draw)
{
    const Index factor = draw.between(0, 2);
    if (factor == 1)
        std::ranges::rotate(k.bias, k.bias.begin() + 1);
    for (double& value : k.bias)
        value *= double(factor);
    return true;
}

bool rescale(Kernel& k, Draw& draw)
{
    const bool perFilter = draw.between(0, 1) == 1;
    for (double& scale : k.scales)
        scale = perFilter || &scale == k.scales.data() ? double(draw.between(11, 40)) / 20
                                                       : k.scales[0];
    return !isUnscaledInteger(k) && k.believed.activation != Activation::Relu6;
}

bool leaveUnwritten(Kernel& k, Draw& draw)
{
    k.unwrittenAxis = size_t(draw.between(1, Index(k.believed.rank) + 1));
    k.unwrittenCount = draw.between(1, 2);
    k.fill = k.believed.isInteger() || draw.between(0, 1) == 0 ? 0 : NAN;
    return k.data.problem.outputShape()[k.unwrittenAxis] > 2 * k.unwrittenCount;
}

bool dropChannels(Kernel& k, Draw& draw)
{
    for (Index count = draw.between(1, 2); count > 0; --count)
        k.droppedChannels.insert(draw.between(0, k.believed.channels - 1));
    return k.believed.groupChannels() > 2;
}

bool dropTaps(Kernel& k, Draw& draw)
{
    const Index taps = volume(k.believed.kernelExtents());
    for (Index count = draw.between(1, 2); count > 0; --count)
        k.droppedTaps.insert(draw.between(0, taps - 1));
    return taps > 2;
}

bool mistakeZeroPoint(Kernel& k, Draw& draw)
{
    Index& input = k.believed.inputZeroPoint;
    Index& weights = k.believed.weightsZeroPoints[0];
    if (const Index variant = draw.between(0, 4); variant == 4)
        std::swap(input, weights);
    else
        (variant < 2 ? input : weights) *= -(variant % 2);
    return k.believed.isInteger();
}

bool useWinograd(Kernel& k, Draw& draw)
{
    k = Kernel(generatedCase(
        caseOf("mb1ic" + std::to_string(draw.between(4, 16)) + "ih18oc4kh3ph1").problem,
        draw.between(1, 1 << 30)));
    return change(k.winogradTile, 2 * draw.between(2, 3));
}

bool useFft(Kernel& k, Draw& draw)
{
    Case data = generatedCase(caseOf("mb3ic2iw56oc4kw3pw1").problem, draw.between(1, 1 << 30));
    // As after a ReLU.
    for (Index i = 0; i < data.input.size(); ++i)
        data.input.set(i, std::max(data.input.at(i), 0.0));
    k = Kernel(data);
    return change(k.usesFft, true);
}

// clang-format off
const auto Faults = std::to_array<Fault>({
    {"kernel-flipped", [](Kernel& k, Draw& d) {
         const Index mask = d.between(1, 7);
         return change(k.flipped, std::array{(mask & 4) != 0, (mask & 2) != 0, (mask & 1) != 0}); }},
    {"memory-strides", ignorePitch},
    {"input-layout", [](Kernel& k, Draw& d) { return misread(k.input, {k.believed.inputShape(), otherOrder(k, d)}); }},
    {"weights-layout", [](Kernel& k, Draw& d) { return misread(k.weights, {k.believed.weightsShape(), otherOrder(k, d)}); }},
    {"output-layout", [](Kernel& k, Draw& d) { return change(k.outputOrder, otherOrder(k, d)); }},
    {"pad-amount", [](Kernel& k, Draw& d) { return change(anyAxis(k, d).padBefore, d.between(0, 2)); }},
    {"pad-value", [](Kernel& k, Draw& d) { return change(k.padding, d.between(1, 4), isForward(k)); }},
    {"row-wrap", [](Kernel& k, Draw&) { return change(k.checksColumns, false, isForward(k)); }},
    {"tile-row-crossing", [](Kernel& k, Draw& d) { return change(k.rowTile, 4 << d.between(0, 3), isForward(k)); }},
    {"repeated-output", [](Kernel& k, Draw& d) { return change(k.repeat, d.between(2, 4)); }},
    {"stride", [](Kernel& k, Draw& d) { return change(anyAxis(k, d).stride, d.between(1, 3)); }},
    {"dilation", [](Kernel& k, Draw& d) { return change(anyAxis(k, d).dilation, d.between(1, 3)); }},
    {"group-offset", [](Kernel& k, Draw& d) { return change(k.groupShift, d.between(1, 2)); }},
    {"batch-offset", [](Kernel& k, Draw& d) { return change(k.imageShift, d.between(1, 2)); }},
    {"unwritten", leaveUnwritten},
    {"channels-dropped", dropChannels},
    {"taps-dropped", dropTaps},
    {"bias", misplaceBias},
    {"activation", [](Kernel& k, Draw& d) { return change(k.believed.activation, d.between(0, k.believed.isInteger() ? 1 : 2)); }},
    {"scale", rescale},
    {"zero-point", mistakeZeroPoint},
    {"accumulator-overflow", narrowTheSum},
    {"tf32", [](Kernel& k, Draw& d) { return keepBits(k, 11, d.between(0, 1) == 0); }},
    {"bf16", [](Kernel& k, Draw& d) { return keepBits(k, 8, d.between(0, 1) == 0); }},
    {"f16", [](Kernel& k, Draw&) { return change(k.operand, [](double x) { return roundedTo(DType::F16, x); }, k.believed.types.input == DType::F32); }},
    {"f16-accumulator", [](Kernel& k, Draw&) { return change(k.running, [](double x) { return roundedTo(DType::F16, x); }, k.believed.types.input == DType::F16); }},
    {"integer-through-f32", [](Kernel& k, Draw&) { return change(k.finished, [](double x) { return double(float(x)); }, isUnscaledInteger(k)); }},
    {"requantize-rounding", [](Kernel& k, Draw& d) { return change(k.requantize, [down = d.between(0, 1) == 0](double x) { return down ? std::floor(x) : std::trunc(x); }); }},
    {"winograd", useWinograd},
    {"transform-rounding", useFft},
});
// clang-format on

void drawIntegers(Problem& problem, Draw& draw)
{
    using enum DType;
    const bool wide = draw.between(0, 3) == 0;
    problem.types = {wide ? I16 : U8, wide ? I16 : I8, I32, I32, I32};
    problem.inputZeroPoint = draw.between(1, 200);
    problem.weightsZeroPoints = {draw.between(-20, 20)};
    problem.activation = Activation(draw.between(0, 3) == 0);
    if (!wide && draw.between(0, 1) == 0) {
        const auto terms = double(problem.termCount());
        problem.types.output = U8;
        problem.requantization = {0.02, {0.013 / std::sqrt(terms)}, 0.07, draw.between(100, 140)};
    }
}

/// Whether at least a few outputs differ by more than rounding could explain.
bool differ(const Case& data, const Tensor& one, const Tensor& other)
{
    const Reference reference = computeReference(data);
    Index count = 0;
    for (Index i = 0; i < one.size(); ++i)
        count += agrees(one.at(i), other.at(i), 2 * reference.bounds.at(i), one.type()) ? 0 : 1;
    return count >= 8;
}

} // namespace

std::span<const Fault> faults()
{
    return Faults;
}

Case ordinaryCase(Draw& draw)
{
    Problem problem{.op = draw.between(0, 4) == 0 ? Op::ConvTranspose : Op::Conv,
                    .rank = size_t(draw.between(2, 7) / 2),
                    .batch = draw.between(1, 3),
                    .groups = std::max<Index>(draw.between(-1, 3), 1),
                    .activation = Activation(std::max<Index>(draw.between(-2, 2), 0)),
                    .hasBias = draw.between(0, 1) == 1};
    problem.channels = problem.groups * draw.between(1, 8);
    problem.filters = problem.groups * draw.between(2, 5);
    const Index longest = std::array{60, 14, 7}[problem.rank - 1];
    for (Axis& axis : problem.usedAxes()) {
        const Index kernel = draw.between(2, problem.rank == 3 ? 3 : 4);
        axis = {draw.between(longest / 2 + 2, longest),
                kernel,
                1 + draw.between(0, 3) / 3,
                1 + draw.between(0, 3) / 3,
                draw.between(0, kernel / 2),
                draw.between(0, kernel / 2)};
    }
    if (const Index kind = draw.between(0, 5); kind < 2)
        drawIntegers(problem, draw);
    else if (kind == 2)
        problem.types = {DType::F16, DType::F16, DType::F16, DType::F16, DType::F32};
    return generatedCase(problem, draw.between(1, 1 << 30));
}

std::optional<FaultyKernel> kernelWith(const std::vector<Fault>& planted, Draw& draw)
{
    for (int attempt = 0; attempt < 200; ++attempt) {
        const Kernel right(ordinaryCase(draw));
        const Index seed = draw.between(1, 1 << 30);
        // The same faults each time, less one.
        const auto without = [&](size_t skipped) -> std::optional<Kernel> {
            Kernel kernel = right;
            for (size_t i = 0; i < planted.size(); ++i) {
                if (Draw own(seed + Index(i)); i != skipped && !planted[i].plant(kernel, own))
                    return std::nullopt;
            }
            return kernel;
        };
        std::optional<Kernel> kernel = without(planted.size());
        if (!kernel)
            continue;
        const Tensor output = kernel->output();
        bool shows = judge(kernel->data, output).mismatches >= 8;
        for (size_t i = 0; shows && planted.size() > 1 && i < planted.size(); ++i) {
            const std::optional<Kernel> other = without(i);
            shows = other && differ(kernel->data, output, other->output());
        }
        if (shows)
            return kernel;
    }
    return std::nullopt;
}

} // namespace convscope

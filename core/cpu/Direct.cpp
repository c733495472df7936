// Everything around kernels/Direct.inc: its addressing, its units and its threads.
#include "cpu/CpuProgram.h"
#include "cpu/InstructionSet.h"
#include "cpu/Kernels.h"
#include "problem/Epilogue.h"
#include "tensor/InputError.h"
#include "tensor/Parallel.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/Direct.cpp"
#include <hwy/foreach_target.h>
#include "cpu/TracedOps-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace convscope::HWY_NAMESPACE {
namespace {

constexpr Index Outside = -1;

/// One unit: a vector of outputs, and where each of their taps lands.
template <class T>
struct Window {
    using Pattern = typename FastOps<T>::Pattern;
    struct Column {
        Index first; // the input column of the first lane that is inside, or Outside
        Pattern inside;
    };

    Index n = 0, k = 0, y = 0, x = -1, lanes = 0;
    const T* input = nullptr;
    const T* weights = nullptr;
    T* output = nullptr;
    std::vector<Index> rows; // for each kernel row, through all depths: an offset, or Outside
    std::vector<Column> columns;
    Pattern banks; // a locally connected layer has a filter bank for each lane
};

template <class T>
struct DirectJob {
    static constexpr Index Width = FastOps<T>::Width;

    const Problem& problem;
    const T* input;
    const T* weights;
    const T* bias;
    T* output;

    Extents outputs = problem.outputExtents();
    bool local = problem.op == Op::Local;
    bool narrowSum =
        traits(problem.types.accumulator).bytes < int(sizeof(T)) && !problem.isInteger();
    bool narrowOutput = traits(problem.types.output).bytes < int(sizeof(T));
    Index channels = problem.groupChannels();
    Index filters = problem.groupFilters();
    Index planeSize = volume(problem.inputExtents());
    Index taps = volume(problem.kernelExtents());
    Index channelStep = problem.op == Op::Conv ? taps : taps * filters;
    /// A true convolution reads each filter backwards.
    Index tapStep = (local ? filters : 1) * (problem.mode == Mode::Convolution ? -1 : 1);

    Index inputAt(const Axis& axis, Index out, Index tap) const
    {
        Index in = out * axis.stride + tap * axis.dilation - axis.padBefore;
        if (problem.op == Op::ConvTranspose) {
            in = out + axis.padBefore - tap * axis.dilation;
            in = in % axis.stride == 0 ? in / axis.stride : Outside;
        }
        return in < 0 || in >= axis.input ? Outside : in;
    }

    void moveTo(Window<T>& at, Index unit) const
    {
        const Index vectors = ceilDivide(outputs[2], Width);
        const Index row = unit / vectors % (outputs[0] * outputs[1]);
        const Index plane = unit / vectors / (outputs[0] * outputs[1]);
        at.n = plane / problem.filters;
        at.k = plane % problem.filters;
        at.y = row % outputs[1];
        at.x = unit % vectors * Width;
        at.lanes = std::min(Width, outputs[2] - at.x);

        const Index group = at.k / filters;
        const Index pixel = row * outputs[2] + at.x;
        const Index bankSize = channels * taps * filters;
        at.input = input + (at.n * problem.channels + group * channels) * planeSize;
        at.output = output + plane * volume(outputs) + pixel;
        at.weights = weights + (tapStep < 0 ? (1 - taps) * tapStep : 0);
        if (local) {
            at.weights += (group * volume(outputs) + pixel) * bankSize + at.k % filters;
            at.banks = FastOps<T>::pattern(evenlySpaced(at.lanes, bankSize));
        } else {
            const Index filterStep = problem.op == Op::Conv ? channels * taps : taps;
            at.weights += group * bankSize + at.k % filters * filterStep;
        }
        findRows(at, row / outputs[1]);
        findColumns(at);
    }

    void findRows(Window<T>& at, Index z) const
    {
        const auto& [depth, height, width] = problem.axes;
        at.rows.clear();
        for (Index kz = 0; kz < depth.kernel; ++kz) {
            for (Index ky = 0; ky < height.kernel; ++ky) {
                const Index iz = inputAt(depth, z, kz);
                const Index iy = inputAt(height, at.y, ky);
                const bool outside = iz == Outside || iy == Outside;
                at.rows.push_back(outside ? Outside : (iz * height.input + iy) * width.input);
            }
        }
    }

    void findColumns(Window<T>& at) const
    {
        at.columns.clear();
        for (Index kx = 0; kx < problem.width().kernel; ++kx) {
            Spread spread;
            Index first = Outside;
            for (Index lane = 0; lane < at.lanes; ++lane) {
                const Index ix = inputAt(problem.width(), at.x + lane, kx);
                if (ix == Outside)
                    continue;
                first = first == Outside ? ix : first;
                spread.mask |= std::uint64_t{1} << lane;
                spread.offsets[lane] = ix - first;
            }
            at.columns.push_back({first, FastOps<T>::pattern(spread)});
        }
    }
};

auto rounder(DType type)
{
    return [type](double value) { return roundedTo(type, value); };
}

#include "cpu/kernels/Direct.inc"

template <class T>
class DirectProgram final : public CpuProgram {
public:
    DirectProgram(const Case& data, DType type)
        : CpuProgram(data,
                     {.kernelFile = "Direct.inc",
                      .unitNoun = "vector",
                      .highwayTarget = HWY_TARGET,
                      .lanes = Width,
                      .units = elementCount(data.problem.outputShape()) / rowLength(data.problem)
                               * ceilDivide(rowLength(data.problem), Width),
                      .type = type,
                      .activationOrder = plainOrder(data.problem.rank + 2)})
    {
    }

    std::string unitName(Index /*stage*/, Index unit) const override
    {
        const Index vectors = ceilDivide(rowLength(problem()), Width);
        const Index first = unit / vectors * rowLength(problem()) + unit % vectors * Width;
        return "vector at " + listText(coordinatesOf(first, problem().outputShape()));
    }

    Index writerOf(Index output) const override
    {
        const Index length = rowLength(problem());
        return output / length * ceilDivide(length, Width) + output % length / Width;
    }

private:
    static constexpr Index Width = FastOps<T>::Width;

    static Index rowLength(const Problem& problem) { return problem.outputSize(problem.width()); }

    template <class Ops>
    void runUnits(Ops& ops, Index begin, Index end, const Tensor& output) const
    {
        const Pointers<T> tensors = pointers<T>(output);
        const DirectJob<T> job{problem(), tensors.input, tensors.weights, tensors.bias,
                               tensors.output};
        Window<T> window;
        for (Index unit = begin; unit < end; ++unit) {
            job.moveTo(window, unit);
            direct(ops, job, window);
        }
    }

    void runAll(const Tensor& output) const override
    {
        const Index terms = problem().groupChannels() * volume(problem().kernelExtents());
        parallelRanges(info().stages[0], (1 << 15) / terms, [&](Index begin, Index end) {
            FastOps<T> ops;
            runUnits(ops, begin, end, output);
        });
    }

    void trace(Recorder& recorder, Index unit, const Tensor& output) const override
    {
        TracedOps<T> ops(recorder);
        runUnits(ops, unit, unit + 1, output);
    }
};

} // namespace

std::unique_ptr<Program> makeDirectHere(const Case& data)
{
    if (data.problem.isInteger())
        return std::make_unique<DirectProgram<std::int32_t>>(data, DType::I32);
    if (data.problem.types.accumulator == DType::F64)
        return std::make_unique<DirectProgram<double>>(data, DType::F64);
    return std::make_unique<DirectProgram<float>>(data, DType::F32);
}

} // namespace convscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace convscope {

std::unique_ptr<Program> makeDirect(const Case& data, const Defines& variant)
{
    const Problem& problem = data.problem;
    const Index banks = problem.groups * volume(problem.outputExtents());
    if (problem.op == Op::Local && data.weights.size() / banks > INT32_MAX / MostLanes)
        refuse("its lanes cannot reach across filter banks of {} weights",
               countText(data.weights.size() / banks));
    return chooseMaker(CONVSCOPE_TARGET_MAKERS(makeDirectHere), variant)(data);
}

} // namespace convscope
#endif

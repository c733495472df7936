// Everything around kernels/Direct.inc: its addressing, its units and its threads.
#include "cpu/CpuProgram.h"
#include "cpu/Geometry.h"
#include "cpu/InstructionSet.h"
#include "cpu/Kernels.h"
#include "tensor/InputError.h"
#include "tensor/Parallel.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/paths/Direct.cpp"
#include <hwy/foreach_target.h>
#include "cpu/ops/TracedOps-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace convscope::HWY_NAMESPACE {
namespace {

/// One unit: a vector of outputs, and where each of their taps lands.
template <class T>
struct Window {
    using Pattern = typename FastOps<T>::Pattern;

    Index n = 0, k = 0, y = 0, x = -1, lanes = 0;
    const T* input = nullptr;
    const T* weights = nullptr;
    Pointer output;
    std::vector<Index> rows;      // for each kernel row, through all depths: an offset, or Outside
    std::vector<Pattern> columns; // for each kernel column: the lanes that are inside the row
    Pattern banks;                // a locally connected layer has a filter bank for each lane
};

template <class T>
struct DirectJob : Operands {
    static constexpr Index Width = FastOps<T>::Width;

    Extents outputs = problem.outputExtents();
    bool local = problem.op == Op::Local;
    Index channels = problem.groupChannels();
    Index filters = problem.groupFilters();
    Index planeSize = volume(problem.inputExtents());
    Index taps = volume(problem.kernelExtents());
    Index channelStep = problem.op == Op::Conv ? taps : taps * filters;
    Index tapStep = local ? filters : 1;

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
        at.input =
            static_cast<const T*>(input) + (at.n * problem.channels + group * channels) * planeSize;
        at.output = output + (plane * volume(outputs) + pixel);
        at.weights = static_cast<const T*>(weights);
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
                const Index iz = inputAt(problem, depth, z, kz);
                const Index iy = inputAt(problem, height, at.y, ky);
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
            for (Index lane = 0; lane < at.lanes; ++lane) {
                if (const Index ix = inputAt(problem, problem.width(), at.x + lane, kx);
                    ix != Outside)
                    spread.add(lane, ix);
            }
            at.columns.push_back(FastOps<T>::pattern(spread));
        }
    }
};

#include "cpu/kernels/Finish.inc"

#include "cpu/kernels/Direct.inc"

template <class T>
class DirectProgram final : public CpuProgram {
public:
    DirectProgram(const Case& data, const Variant& variant)
        : CpuProgram(data,
                     {.files = {"Direct.inc", "Finish.inc"},
                      .unitNoun = "vector",
                      .lanes = Width,
                      .grid = inVectors(data.problem.outputShape()),
                      .operandType = TypeOf<T>},
                     variant)
    {
    }

    std::string unitName(Index /*stage*/, Index unit) const override
    {
        Shape first = coordinatesOf(unit, grid());
        first.back() *= Width;
        return "vector at " + listText(first);
    }

    Index writerOf(Index output) const override
    {
        const Index length = problem().outputSize(problem().width());
        return output / length * grid().back() + output % length / Width;
    }

private:
    static constexpr Index Width = FastOps<T>::Width;

    static Shape inVectors(Shape shape)
    {
        shape.back() = ceilDivide(shape.back(), Width);
        return shape;
    }

    template <class Ops>
    static void runUnits(Ops ops, const Operands& operands, Index begin, Index end)
    {
        const DirectJob<T> job{operands};
        Window<T> window;
        for (Index unit = begin; unit < end; ++unit) {
            job.moveTo(window, unit);
            direct(ops, job, window);
        }
    }

    void runAll(const Operands& operands) const override
    {
        const Index terms = problem().termCount();
        parallelRanges(elementCount(grid()), (1 << 15) / terms, [&](Index begin, Index end) {
            runUnits(FastOps<T>(), operands, begin, end);
        });
    }

    void trace(Recorder& recorder, const Operands& operands, Index unit) const override
    {
        runUnits(TracedOps<T>(recorder), operands, unit, unit + 1);
    }
};

} // namespace

std::unique_ptr<Program> makeDirectHere(const Case& data, Variant& variant)
{
    return makeForLanes<DirectProgram>(data, variant);
}

} // namespace convscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
std::unique_ptr<convscope::Program> convscope::makeDirect(const Case& data, const Defines& variant)
{
    return makeForTarget(CONVSCOPE_TARGET_MAKERS(makeDirectHere), data, variant);
}
#endif

// Everything around kernels/Local.inc: its addressing, its units and its threads.
#include "cpu/CpuProgram.h"
#include "cpu/Geometry.h"
#include "cpu/InstructionSet.h"
#include "cpu/Kernels.h"
#include "tensor/InputError.h"
#include "tensor/Parallel.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/paths/Local.cpp"
#include <hwy/foreach_target.h>
#include "cpu/ops/TracedOps-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace convscope::HWY_NAMESPACE {
namespace {

constexpr Index LongestStrip = 4;

/// A position with much work is a unit by itself, so that it stays quick to trace.
Index stripLength(const Problem& problem)
{
    const double each =
        problem.multiplyAdds() / double(problem.groups * volume(problem.outputExtents()));
    return each > 1 << 17 ? 1 : LongestStrip;
}

struct LocalSettings {
    bool fused;
    /// Unused elements between the images of the input, and of the output.
    Index batchGap;
};

struct Strip {
    PixelRun pixels;
    Index firstFilter = 0;
    const float* input = nullptr;
    const float* weights = nullptr;
    Pointer output;
};

struct LocalJob : Operands, LocalSettings {
    Index batch = problem.batch;
    Index channels = problem.groupChannels();
    Index filters = problem.groupFilters();
    Index taps = volume(problem.kernelExtents());
    Index planeSize = volume(problem.inputExtents());
    Index pixels = volume(problem.outputExtents());
    Index length = stripLength(problem);
    Index inputBatchStride = problem.channels * planeSize + batchGap;
    Index outputBatchStride = problem.filters * pixels + batchGap;

    void moveTo(Strip& strip, Index unit) const
    {
        const Index strips = ceilDivide(pixels, length);
        const Index group = unit / strips;
        const Index first = unit % strips * length;
        strip.pixels.moveTo(problem, first, std::min(length, pixels - first));
        strip.firstFilter = group * filters;
        strip.input = static_cast<const float*>(input) + group * channels * planeSize;
        strip.weights = static_cast<const float*>(weights)
                        + (group * pixels + first) * channels * taps * filters;
        strip.output = output + (group * filters * pixels + first);
    }
};

#include "cpu/kernels/Finish.inc"

#include "cpu/kernels/Local.inc"

class LocalProgram final : public CpuProgram {
public:
    LocalProgram(const Case& data, const LocalSettings& settings, const Variant& variant)
        : CpuProgram(data,
                     {.files = {"Local.inc", "Finish.inc"},
                      .unitNoun = "strip",
                      .lanes = FastOps<float>::Width,
                      .grid = {data.problem.groups, ceilDivide(volume(data.problem.outputExtents()),
                                                               stripLength(data.problem))},
                      .operandType = DType::F32,
                      .input = withGaps(data.problem.inputShape(), settings.batchGap),
                      .output = withGaps(data.problem.outputShape(), settings.batchGap)},
                     variant)
        , m_settings(settings)
    {
    }

    std::string unitName(Index /*stage*/, Index unit) const override
    {
        return fmt::format("strip at pixel {}, group {}", unit % grid()[1] * stripLength(problem()),
                           unit / grid()[1]);
    }

    Index writerOf(Index output) const override
    {
        return problem().filterOf(output) / problem().groupFilters() * grid()[1]
               + output % volume(problem().outputExtents()) / stripLength(problem());
    }

private:
    static Layout withGaps(const Shape& shape, Index gap)
    {
        Shape strides(shape.size(), 1);
        for (size_t axis = shape.size() - 1; axis-- > 0;)
            strides[axis] = strides[axis + 1] * shape[axis + 1];
        strides[0] += gap;
        return {shape, strides, 0};
    }

    template <class Ops>
    void runUnits(Ops ops, const Operands& operands, Index begin, Index end) const
    {
        const LocalJob job{operands, m_settings};
        const Index sums = std::min(job.length, job.pixels) * job.batch * job.filters;
        const auto scratch = static_cast<float*>(ops.scratch({"partial sums", sums, job.filters}));
        Strip strip;
        for (Index unit = begin; unit < end; ++unit) {
            job.moveTo(strip, unit);
            local(ops, job, strip, scratch);
        }
    }

    void runAll(const Operands& operands) const override
    {
        const Index units = elementCount(grid());
        parallelRanges(
            units, Index(double(units << 19) / problem().multiplyAdds()),
            [&](Index begin, Index end) { runUnits(FastOps<float>(), operands, begin, end); });
    }

    void trace(Recorder& recorder, const Operands& operands, Index unit) const override
    {
        runUnits(TracedOps<float>(recorder), operands, unit, unit + 1);
    }

    LocalSettings m_settings;
};

} // namespace

std::unique_ptr<Program> makeLocalHere(const Case& data, Variant& variant)
{
    constexpr bool CanFuse = HWY_NATIVE_FMA && FastOps<float>::Width > 1;
    const LocalSettings settings{variant.number("fused", CanFuse, 0, CanFuse) != 0,
                                 variant.number("batch_gap", 0, 0, 1 << 16)};
    return std::make_unique<LocalProgram>(data, settings, variant);
}

} // namespace convscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
std::unique_ptr<convscope::Program> convscope::makeLocal(const Case& data, const Defines& variant)
{
    const Problem& problem = data.problem;
    if (problem.op != Op::Local)
        refuse("it runs a locally connected layer (--op local), and this is {}",
               nameIn(OpNames, problem.op));
    if (problem.types.accumulator != DType::F32)
        refuse("it sums in f32, and the accumulator is {}", traits(problem.types.accumulator).name);
    return makeForTarget(CONVSCOPE_TARGET_MAKERS(makeLocalHere), data, variant);
}
#endif

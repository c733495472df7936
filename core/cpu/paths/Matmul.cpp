// Everything around kernels/Matmul.inc: its scratch, and the width of its vectors.
#include "cpu/Geometry.h"
#include "cpu/InstructionSet.h"
#include "cpu/Kernels.h"
#include "cpu/MatmulJob.h"
#include "cpu/TiledProgram.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/paths/Matmul.cpp"
#include <hwy/foreach_target.h>
#include "cpu/ops/TracedOps-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace convscope::HWY_NAMESPACE {
namespace {

constexpr Index TilePixels = 8;

/// A row of A's blocks, or a column of B's.
template <class At>
struct Operand {
    At start;
    Index step;
};

/// Where nothing needs widening or narrowing, a full-speed run uses plain pointers.
template <class Ops, class Work, class T = typename Ops::Lane>
HWY_INLINE void withOwnType(Ops& /*ops*/, const MatmulJob& job, Operand<Pointer> a,
                            Operand<Pointer> b, Work work)
{
    if constexpr (std::is_floating_point_v<T>
                  && !std::is_same_v<typename Ops::Vector, Recorder::Vector>) {
        if (a.start.type == TypeOf<T> && b.start.type == TypeOf<T> && job.accumulator == TypeOf<T>)
            return work(Operand<const T*>{static_cast<const T*>(a.start), a.step},
                        Operand<const T*>{static_cast<const T*>(b.start), b.step});
    }
    work(a, b);
}

#include "cpu/kernels/Finish.inc"

#include "cpu/kernels/Matmul.inc"

template <class T>
class MatmulProgram final : public TiledProgram {
public:
    MatmulProgram(const Case& data, const MatmulSettings& settings, const Variant& variant)
        : TiledProgram(
            data, Tiling(data.problem, TilePixels, settings.p),
            settings.plan(data.problem, "Matmul.inc", std::min(settings.p, FastOps<T>::Width)),
            variant)
        , m_settings(settings)
    {
    }

private:
    template <class Ops>
    void runPlaces(Ops ops, const Operands& operands, std::span<const Tiling::Place> places) const
    {
        const MatmulJob job{operands, m_settings, TilePixels};
        const Index block = job.p * job.p;
        const Pointer b = ops.scratch(job.patchesShape(), expandedType(job.input.type));
        const Pointer expanded =
            isNibble(job.weights.type)
                ? ops.scratch({"expanded A", job.depth * block, block > 1 ? block : 32},
                              expandedType(job.weights.type))
                : Pointer();
        PixelRun pixels;
        for (const Tiling::Place& place : places) {
            pixels.moveTo(job.problem, place.firstPixel, place.pixels);
            matmul(ops, job, place, pixels, b, expanded);
        }
    }

    /// A vector is one block wide, or as much of one as the instruction set holds.
    template <class Ops>
    void runInBlocks(Ops ops, const Operands& operands, std::span<const Tiling::Place> places) const
    {
        const auto run = [&]<Index P>(Fixed<P> /*p*/) {
            runPlaces(ops.template narrower<size_t(std::min(P, Ops::Width))>(), operands, places);
        };
        withFixed<8, 4, 1>(FastOps<T>(), m_settings.p, run);
    }

    void runTasks(const Operands& operands, std::span<const Tiling::Place> tasks,
                  Index /*filters*/) const override
    {
        runInBlocks(FastOps<T>(), operands, tasks);
    }

    void traceUnit(Recorder& recorder, const Operands& operands,
                   const Tiling::Place& unit) const override
    {
        runInBlocks(TracedOps<T>(recorder), operands, {&unit, 1});
    }

    MatmulSettings m_settings;
};

} // namespace

std::unique_ptr<Program> makeMatmulHere(const Case& data, Variant& variant)
{
    const MatmulSettings settings(data.problem, variant);
    return makeForLanes<MatmulProgram>(data, settings, variant);
}

} // namespace convscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
std::unique_ptr<convscope::Program> convscope::makeMatmul(const Case& data, const Defines& variant)
{
    const Types& types = data.problem.types;
    const auto format = variant.find("format");
    if (format != variant.end() && format->second == "mk4-dot" && bitsOf(types.input) == 8
        && bitsOf(types.weights) == 8)
        return makeMatmulDot(data, variant);
    return makeForTarget(CONVSCOPE_TARGET_MAKERS(makeMatmulHere), data, variant);
}
#endif

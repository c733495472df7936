// Everything around kernels/MatmulDot.inc: its scratch, and the signs that its instruction needs.
#include "cpu/InstructionSet.h"
#include "cpu/MatmulJob.h"
#include "cpu/TiledProgram.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/paths/MatmulDot.cpp"
#include <hwy/foreach_target.h>
#include "cpu/ops/DotProduct-inl.h"
#include "cpu/ops/PixelTile-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace convscope::HWY_NAMESPACE {
namespace {

constexpr Index TileVectors = 3;
constexpr Index TileWidth = TileVectors * FastOps<std::int32_t>::Width;

#include "cpu/kernels/Finish.inc"

#include "cpu/kernels/MatmulDot.inc"

/// The same convolution, with weights and their zero points moved by 128 if their sign is not the
/// one that the instruction takes.
Case withWeightsAs(const Case& data, DType type)
{
    if (data.problem.types.weights == type)
        return data;
    const Index shift = type == DType::U8 ? 128 : -128;
    Case moved = data;
    moved.problem.types.weights = type;
    for (Index& zeroPoint : moved.problem.weightsZeroPoints)
        zeroPoint += shift;
    moved.weights =
        Tensor::generated(type, data.weights.shape(), [&](Index first, std::span<double> values) {
            data.weights.read(first, values);
            for (double& value : values)
                value += double(shift);
        });
    return moved;
}

template <class Kind>
class MatmulDotProgram final : public TiledProgram {
public:
    MatmulDotProgram(const Case& data, const MatmulSettings& settings, const Variant& variant)
        : TiledProgram(withWeightsAs(data, Kind::WeightsSigned ? DType::I8 : DType::U8),
                       Tiling(data.problem, TileWidth, 4),
                       settings.plan(data.problem, "MatmulDot.inc", FastOps<std::int32_t>::Width),
                       variant)
        , m_settings(settings)
    {
    }

private:
    template <class Ops>
    void runPlaces(Ops ops, const Operands& operands, std::span<const Tiling::Place> places) const
    {
        const MatmulJob job{operands, m_settings, TileWidth};
        const Pointer b = ops.scratch(job.patchesShape(), job.input.type);
        const auto raw =
            static_cast<std::int32_t*>(ops.scratch({"raw sums", 4 * TileWidth, TileWidth}));
        PixelTile<std::int32_t> tile;
        for (const Tiling::Place& place : places) {
            tile.findPixels(job.problem, place);
            matmulDot(ops, Kind(), job, place, tile, b, raw);
        }
    }

    void runTasks(const Operands& operands, std::span<const Tiling::Place> tasks,
                  Index /*filters*/) const override
    {
        runPlaces(FastOps<std::int32_t>(), operands, tasks);
    }

    void traceUnit(Recorder& recorder, const Operands& operands,
                   const Tiling::Place& unit) const override
    {
        runPlaces(TracedOps<std::int32_t>(recorder), operands, {&unit, 1});
    }

    MatmulSettings m_settings;
};

template <bool Native>
std::unique_ptr<Program> makeForSign(const Case& data, const MatmulSettings& settings,
                                     const Variant& variant)
{
    if (data.problem.types.input == DType::I8)
        return std::make_unique<MatmulDotProgram<DotKind<Native, true>>>(data, settings, variant);
    return std::make_unique<MatmulDotProgram<DotKind<Native, false>>>(data, settings, variant);
}

} // namespace

std::unique_ptr<Program> makeMatmulDotHere(const Case& data, Variant& variant)
{
    const MatmulSettings settings(data.problem, variant);
    if (!hasDotInstruction())
        variant.choice("dot", {"emulated"});
    else if (variant.choice("dot", {"instruction", "emulated"}) == 0)
        return makeForSign<MayHaveDotInstruction>(data, settings, variant);
    return makeForSign<false>(data, settings, variant);
}

} // namespace convscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
std::unique_ptr<convscope::Program> convscope::makeMatmulDot(const Case& data,
                                                             const Defines& variant)
{
    return makeForTarget(CONVSCOPE_TARGET_MAKERS(makeMatmulDotHere), data, variant);
}
#endif

// Everything around kernels/Im2col.inc: its block shapes, its layouts and its addressing.
#include "cpu/InstructionSet.h"
#include "cpu/Kernels.h"
#include "cpu/TiledProgram.h"
#include "tensor/InputError.h"

#include <numeric>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/paths/Im2col.cpp"
#include <hwy/foreach_target.h>
#include "cpu/ops/PixelTile-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace convscope::HWY_NAMESPACE {
namespace {

constexpr Index TileVectors = 3;
constexpr Index TileWidth = TileVectors * FastOps<float>::Width;
/// Leaves a few registers for the inputs and the weight, out of 32 or 16.
constexpr Index MostPanelFilters = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_NEON ? 8 : 4;
constexpr Index PanelRows = 144;

/// A panel never straddles two groups.
Index panelFiltersOf(const Problem& problem)
{
    const Index filters = problem.groupFilters();
    return problem.groups > 1 && problem.op == Op::Conv
               ? std::gcd(filters, MostPanelFilters)
               : std::min(MostPanelFilters, Index(std::bit_ceil(size_t(filters))));
}

struct Slab {
    Index firstChannel;
    Index endChannel;
    Index rows;
};

struct Tile : PixelTile<float> {
    Index n = 0, firstFilter = 0, endFilter = 0;
    const float* input = nullptr;
    Pointer output;
};

struct Im2colJob : Operands {
    Index channels = problem.groupChannels();
    Index filters = problem.groupFilters();
    Index taps = volume(problem.kernelExtents());
    Index planeSize = volume(problem.inputExtents());
    Index pixels = volume(problem.outputExtents());
    Index panelFilters = panelFiltersOf(problem);
    Index slabChannels = std::clamp<Index>(PanelRows / taps, 1, channels);

    Slab slab(Index first) const
    {
        const Index count = std::min(slabChannels, channels - first);
        return {first, first + count, count * taps};
    }

    const float* weightsAt(Index filter, Index channel) const
    {
        const Index row = problem.op == Op::Conv
                              ? filter / panelFilters * channels + channel
                              : filter % filters / panelFilters * problem.channels
                                    + filter / filters * channels + channel;
        return static_cast<const float*>(weights) + row * taps * panelFilters;
    }

    void moveTo(Tile& tile, const Tiling::Place& place) const
    {
        tile.findPixels(problem, place);
        tile.n = place.image;
        tile.firstFilter = place.firstFilter;
        tile.endFilter = place.endFilter;
        tile.input = static_cast<const float*>(input)
                     + (place.image * problem.channels + place.group * channels) * planeSize;
        tile.output = output + (place.image * problem.filters * pixels + place.firstPixel);
    }
};

template <class Ops, class Work>
void withBlockShape(Ops& ops, Index rows, Index vectors, Work work)
{
    withFixed<MostPanelFilters, 4, 2, 1>(ops, rows, [&](auto fixedRows) {
        withFixed<TileVectors, 2, 1>(ops, vectors,
                                     [&](auto fixedVectors) { work(fixedRows, fixedVectors); });
    });
}

#include "cpu/kernels/Finish.inc"

#include "cpu/kernels/Im2col.inc"

class Im2colProgram final : public TiledProgram {
public:
    Im2colProgram(const Case& data, const Variant& variant)
        : TiledProgram(data, Tiling(data.problem, TileWidth, panelFiltersOf(data.problem)),
                       {.files = {"Im2col.inc", "Finish.inc"},
                        .lanes = FastOps<float>::Width,
                        .operandType = DType::F32,
                        .weights = inPanels(data.problem)},
                       variant)
    {
    }

private:
    static Layout inPanels(const Problem& problem)
    {
        AxisOrder order = plainOrder(problem.rank + 2);
        if (problem.op == Op::ConvTranspose)
            std::swap(order[0], order[1]);
        order.push_back({order[0].logicalAxis, panelFiltersOf(problem)});
        return {problem.weightsShape(), order};
    }

    template <class Ops>
    static void runPlaces(Ops ops, const Operands& operands, std::span<const Tiling::Place> places,
                          Index filters)
    {
        const Im2colJob job{operands};
        const Index rows = job.slabChannels * job.taps;
        const Index sums = ceilDivide(filters, job.panelFilters) * job.panelFilters;
        const auto panel = static_cast<float*>(ops.scratch({"panel", rows * TileWidth, TileWidth}));
        const auto partial =
            static_cast<float*>(ops.scratch({"partial sums", sums * TileWidth, TileWidth}));
        Tile tile;
        for (const Tiling::Place& place : places) {
            job.moveTo(tile, place);
            im2col(ops, job, tile, panel, partial);
        }
    }

    void runTasks(const Operands& operands, std::span<const Tiling::Place> tasks,
                  Index filters) const override
    {
        runPlaces(FastOps<float>(), operands, tasks, filters);
    }

    void traceUnit(Recorder& recorder, const Operands& operands,
                   const Tiling::Place& unit) const override
    {
        runPlaces(TracedOps<float>(recorder), operands, {&unit, 1},
                  unit.endFilter - unit.firstFilter);
    }
};

} // namespace

std::unique_ptr<Program> makeIm2colHere(const Case& data, Variant& variant)
{
    return std::make_unique<Im2colProgram>(data, variant);
}

} // namespace convscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
std::unique_ptr<convscope::Program> convscope::makeIm2col(const Case& data, const Defines& variant)
{
    const Problem& problem = data.problem;
    if (problem.op == Op::Local)
        refuse("its panels share weights between pixels, and this is local");
    if (problem.types.accumulator != DType::F32)
        refuse("it sums in f32, and the accumulator is {}", traits(problem.types.accumulator).name);
    return makeForTarget(CONVSCOPE_TARGET_MAKERS(makeIm2colHere), data, variant);
}
#endif

// Everything around kernels/Depthwise.inc: its tile shapes, its scratch, its units and its threads.
#include "cpu/DepthwiseJob.h"
#include "cpu/InstructionSet.h"
#include "cpu/Kernels.h"
#include "tensor/InputError.h"
#include "tensor/Memory.h"
#include "tensor/Parallel.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/paths/Depthwise.cpp"
#include <hwy/foreach_target.h>
#include "cpu/ops/TracedOps-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace convscope::HWY_NAMESPACE {
namespace {

using namespace depthwiseTiles;

constexpr Index BlockChannels = 16;

/// Any tile, of any type.
struct AnyTile {
    using At = Pointer;

    Index outRows, outColumns, inRows, inColumns, kernelRows, kernelColumns, rowStride,
        columnStride;
    Index multiplier;
    DType accumulator;
    Index cells = inRows * inColumns;
    Index taps = kernelRows * kernelColumns;

    /// Where each lane's input channel is, if that is not simply its own.
    template <class Ops>
    std::optional<typename Ops::Pattern> sharedInputs(Index first, Index k) const
    {
        if (multiplier == 1)
            return std::nullopt;
        Spread spread;
        for (Index lane = 0; lane < Ops::Width; ++lane)
            spread.add(lane, (first + k + lane) / multiplier - first / multiplier);
        return Ops::pattern(spread);
    }
};

/// The usual f32 tiles, whose loops the compiler can unroll and keep in registers.
template <Index Edge, Index Kernel, Index Stride>
struct FixedTile {
    using At = float*;

    static constexpr Index outRows = Edge, outColumns = Edge;
    static constexpr Index inRows = Stride * (Edge - 1) + Kernel, inColumns = inRows;
    static constexpr Index kernelRows = Kernel, kernelColumns = Kernel;
    static constexpr Index rowStride = Stride, columnStride = Stride;
    static constexpr DType accumulator = DType::F32;
    static constexpr Fixed<inRows * inColumns> cells{};
    static constexpr Fixed<Kernel * Kernel> taps{};

    template <class Ops>
    static const typename Ops::Pattern* sharedInputs(Index /*first*/, Index /*k*/)
    {
        return nullptr;
    }

    static bool suits(const AnyTile& tile, const Problem& problem)
    {
        return problem.types == Types{} && tile.multiplier == 1
               && std::tie(tile.outRows, tile.outColumns, tile.kernelRows, tile.kernelColumns,
                           tile.rowStride, tile.columnStride)
                      == std::tuple(Edge, Edge, Kernel, Kernel, Stride, Stride);
    }
};

template <class Ops, class Tile, class At = typename Tile::At>
Scratch<At> makeScratch(Ops& ops, const Tile& tile, const DepthwiseJob& job,
                        const Channels& channels)
{
    const Index packedRow =
        job.recordSize * (channels.count < Ops::Width ? 1 : std::min<Index>(Ops::Width, 4));
    return {
        ops.scratch({"packed parameters", channels.count * job.recordSize, packedRow},
                    job.weights.type),
        At(ops.scratch({"pad row", channels.inputs, channels.inputs}, job.input.type)),
        At(ops.scratch({"discard row", channels.count, channels.count, Role::Discard},
                       job.output.type)),
        ops.template table<At>({"input pointers", tile.cells, tile.inColumns}),
        ops.template table<At>(
            {"output pointers", tile.outRows * tile.outColumns, tile.outColumns}),
    };
}

/// Calls `work` with operations on whole vectors while channels last, then on single lanes.
template <class Ops, class Single, class Work>
HWY_INLINE void vectorsThenSingles(Ops& ops, Single& single, Index channels, Work work)
{
    Index k = 0;
    for (; k + Ops::Width <= channels; k += Ops::Width)
        work(ops, k);
    for (; k < channels; ++k)
        work(single, k);
}

#include "cpu/kernels/DepthwiseTile.inc"

#include "cpu/kernels/Depthwise.inc"

/// A unit is one tile of one image for one block of channels. Blocks are numbered innermost.
template <class T>
class DepthwiseProgram final : public CpuProgram {
public:
    DepthwiseProgram(const Case& data, const Tiles& tiles, const Variant& variant)
        : CpuProgram(data, plan(data.problem, tiles), variant)
        , m_tiles(tiles)
        , m_tile{tiles.rows().outputEdge,    tiles.columns().outputEdge, tiles.rows().inputEdge,
                 tiles.columns().inputEdge,  problem().height().kernel,  problem().width().kernel,
                 problem().height().stride,  problem().width().stride,   problem().groupFilters(),
                 problem().types.accumulator}
    {
    }

    std::string unitName(Index /*stage*/, Index unit) const override
    {
        const auto [n, rows, columns] = m_tiles.place(unit / blocks());
        return fmt::format("tile at ({}, {}), k {}, n {}", rows.output, columns.output,
                           unit % blocks() * BlockChannels, n);
    }

    Index writerOf(Index output) const override
    {
        const Index pixel = output % (m_tiles.rows().outputs * m_tiles.columns().outputs);
        const Index plane = output / (m_tiles.rows().outputs * m_tiles.columns().outputs);
        return m_tiles.indexOf(plane / problem().filters, pixel / m_tiles.columns().outputs,
                               pixel % m_tiles.columns().outputs)
                   * blocks()
               + plane % problem().filters / BlockChannels;
    }

private:
    static Plan plan(const Problem& problem, const Tiles& tiles)
    {
        const auto order = [&](std::string_view name, std::string_view leading) {
            return parseAxisOrder(name, axisLetters(leading, problem.rank));
        };
        Plan plan{.files = {"Depthwise.inc", "DepthwiseTile.inc", "DepthwiseAxis.inc"},
                  .unitNoun = "tile",
                  .lanes = FastOps<T>::Width,
                  .grid = tiles.grid(),
                  .input = Layout(problem.inputShape(), order("NHWC", "NC")),
                  .weights = Layout(problem.weightsShape(), order("HWIO", "OI")),
                  .output = Layout(problem.outputShape(), order("NHWC", "NC"))};
        plan.grid.push_back(ceilDivide(problem.filters, BlockChannels));
        if (tiles.fault() == Fault::FirstTilePad || tiles.fault() == Fault::PhaseLength) {
            // The one strays before the input by its pads, and the other beyond it by a stride
            // for each phase.
            const auto reach = [](const Axis& axis) {
                return axis.padBefore + axis.dilation * (axis.stride + 1);
            };
            plan.inputMargin =
                elementCount({elementCount({reach(problem.height()), problem.width().input})
                                  + reach(problem.width()),
                              problem.channels});
            requireMemory(16 * double(plan.inputMargin),
                          "the margins that keep this fault in our own memory");
        }
        return plan;
    }

    Index blocks() const { return grid().back(); }
    /// Each task packs for itself, so it should have enough tiles to repay that.
    Index taskTiles() const { return std::max<Index>(16, 512 / blocks()); }

    template <class Tile>
    bool runFixed(const DepthwiseJob& job, Index begin, Index end) const
    {
        if constexpr (std::is_same_v<T, float>) {
            FastOps<float> ops;
            if (Tile::suits(m_tile, problem()))
                depthwise(ops, Tile(), job, job.channels(0, problem().filters), begin, end);
        }
        return Tile::suits(m_tile, problem());
    }

    void runAll(const Operands& operands) const override
    {
        const DepthwiseJob job{operands, m_tiles};
        parallelRanges(
            ceilDivide(m_tiles.count(), taskTiles()), 1, [&](Index firstTask, Index endTask) {
                for (Index task = firstTask; task < endTask; ++task) {
                    const Index begin = task * taskTiles();
                    const Index end = std::min(begin + taskTiles(), m_tiles.count());
                    if (runFixed<FixedTile<4, 3, 1>>(job, begin, end)
                        || runFixed<FixedTile<3, 3, 2>>(job, begin, end)
                        || runFixed<FixedTile<4, 5, 1>>(job, begin, end)
                        || runFixed<FixedTile<3, 5, 2>>(job, begin, end))
                        continue;
                    FastOps<T> ops;
                    depthwise(ops, m_tile, job, job.channels(0, problem().filters), begin, end);
                }
            });
    }

    void trace(Recorder& recorder, const Operands& operands, Index unit) const override
    {
        const DepthwiseJob job{operands, m_tiles};
        const Index tile = unit / blocks();
        const Index first = unit % blocks() * BlockChannels;
        recorder.share("pack",
                       std::min(taskTiles(), m_tiles.count() - tile / taskTiles() * taskTiles()));
        recorder.share("point", blocks());
        TracedOps<T> ops(recorder);
        depthwise(ops, m_tile, job,
                  job.channels(first, std::min(BlockChannels, problem().filters - first)), tile,
                  tile + 1);
    }

    Tiles m_tiles;
    AnyTile m_tile;
};

} // namespace

std::unique_ptr<Program> makeDepthwiseHere(const Case& data, Variant& variant)
{
    const Tiles tiles(data.problem, variant);
    if (data.problem.isInteger())
        return std::make_unique<DepthwiseProgram<std::int32_t>>(data, tiles, variant);
    return std::make_unique<DepthwiseProgram<float>>(data, tiles, variant);
}

} // namespace convscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
std::unique_ptr<convscope::Program> convscope::makeDepthwise(const Case& data,
                                                             const Defines& variant)
{
    return makeForTarget(CONVSCOPE_TARGET_MAKERS(makeDepthwiseHere), data, variant);
}
#endif

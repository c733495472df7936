// Everything around kernels/Depthwise.inc: its tile shapes, addressing, units and threads.
#include "cpu/CpuProgram.h"
#include "cpu/InstructionSet.h"
#include "cpu/Kernels.h"
#include "tensor/InputError.h"
#include "tensor/Parallel.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/Depthwise.cpp"
#include <hwy/foreach_target.h>
#include "cpu/TracedOps-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace convscope::HWY_NAMESPACE {
namespace {

constexpr Index BlockChannels = 16;

template <Index OutputEdge, Index KernelEdge, Index Step>
struct TileShape {
    static constexpr Index Out = OutputEdge;
    static constexpr Index Kernel = KernelEdge;
    static constexpr Index Stride = Step;
    static constexpr Index In = Stride * (Out - 1) + Kernel;
    static constexpr Index Taps = Kernel * Kernel;
};

struct TilePlace {
    Index n, y, x;                  // of the first output
    Index inputY, inputX;           // of the first input cell, which may lie in the padding
    Index top, left, bottom, right; // input cells outside the image
    Index spareRows, spareColumns;  // output cells outside the result

    bool isInterior() const
    {
        return (top | left | bottom | right | spareRows | spareColumns) == 0;
    }
};

struct StridedCells {
    const float* inputs;
    float* outputs;
    Index firstInput, firstOutput, inputRow, outputRow, pixel, firstChannel;

    const float* input(Index i, Index j) const
    {
        return inputs + (firstInput + i * inputRow + j * pixel);
    }
    float* output(Index i, Index j) const
    {
        return outputs + (firstOutput + i * outputRow + j * pixel);
    }
};

template <class Tile>
struct TableCells {
    const float* const* inputs;
    float* const* outputs;
    Index firstChannel;

    const float* input(Index i, Index j) const { return inputs[i * Tile::In + j]; }
    float* output(Index i, Index j) const { return outputs[i * Tile::Out + j]; }
};

struct DepthwiseJob {
    const Problem& problem;
    const float* input;
    const float* weights;
    const float* bias;
    float* output;
    Extents outputs = problem.outputExtents();

    Index mirrored(Index tap) const
    {
        return problem.mode == Mode::Convolution ? volume(problem.kernelExtents()) - 1 - tap : tap;
    }

    template <class Tile>
    TilePlace place(Index index) const
    {
        const Index rows = ceilDivide(outputs[1], Tile::Out);
        const Index columns = ceilDivide(outputs[2], Tile::Out);
        const auto excess = [](Index cells) { return std::clamp<Index>(cells, 0, Tile::In); };
        TilePlace tile{.n = index / columns / rows,
                       .y = index / columns % rows * Tile::Out,
                       .x = index % columns * Tile::Out};
        tile.inputY = tile.y * Tile::Stride - problem.height().padBefore;
        tile.inputX = tile.x * Tile::Stride - problem.width().padBefore;
        tile.top = excess(-tile.inputY);
        tile.left = excess(-tile.inputX);
        tile.bottom = excess(tile.inputY + Tile::In - problem.height().input);
        tile.right = excess(tile.inputX + Tile::In - problem.width().input);
        tile.spareRows = excess(tile.y + Tile::Out - outputs[1]);
        tile.spareColumns = excess(tile.x + Tile::Out - outputs[2]);
        return tile;
    }

    StridedCells cells(const TilePlace& tile, Index firstChannel) const
    {
        const Index pixel = problem.channels;
        const Index inputRow = problem.width().input * pixel;
        const Index outputRow = outputs[2] * pixel;
        const Index inputY = tile.n * problem.height().input + tile.inputY;
        const Index outputY = tile.n * outputs[1] + tile.y;
        return {.inputs = input,
                .outputs = output,
                .firstInput = inputY * inputRow + tile.inputX * pixel + firstChannel,
                .firstOutput = outputY * outputRow + tile.x * pixel + firstChannel,
                .inputRow = inputRow,
                .outputRow = outputRow,
                .pixel = pixel,
                .firstChannel = firstChannel};
    }
};

struct Scratch {
    float* packed;
    float* padRow;
    float* discardRow;
    const float** inputs;
    float** outputs;
};

template <class Tile, class Ops>
Scratch makeScratch(Ops& ops, Index channels)
{
    constexpr Index PerChannel = Tile::Taps + 1;
    const Index packedRow =
        PerChannel * (channels < Ops::Width ? 1 : std::min<Index>(Ops::Width, 4));
    return {
        ops.scratch({"packed biases and weights", Role::Scratch, channels * PerChannel, packedRow}),
        ops.scratch({"pad row", Role::Scratch, channels, channels}),
        ops.scratch({"discard row", Role::Discard, channels, channels}),
        ops.template scratch<const float*>(
            {"input pointers", Role::Scratch, Tile::In * Tile::In, Tile::In}),
        ops.template scratch<float*>(
            {"output pointers", Role::Scratch, Tile::Out * Tile::Out, Tile::Out}),
    };
}

/// Calls `work` with operations on whole vectors while channels last, then on single lanes.
template <class Ops, class Work>
HWY_INLINE void forVectorsThenSingles(Ops& ops, Index channels, Work work)
{
    Index c = 0;
    for (; c + Ops::Width <= channels; c += Ops::Width)
        work(ops, c);
    for (auto single = ops.single(); c < channels; ++c)
        work(single, c);
}

#include "cpu/kernels/Depthwise.inc"

/// A unit is one tile of one image for one block of channels. Blocks are numbered innermost.
template <class Tile>
class DepthwiseProgram final : public CpuProgram {
public:
    explicit DepthwiseProgram(const Case& data)
        : CpuProgram(data, {.kernelFile = "Depthwise.inc",
                            .unitNoun = "tile",
                            .highwayTarget = HWY_TARGET,
                            .lanes = FastOps<float>::Width,
                            .units = elementCount(grid(data.problem)),
                            .type = DType::F32,
                            .activationOrder = parseAxisOrder("NHWC", "NCHW")})
        , m_grid(grid(data.problem))
    {
    }

    std::string unitName(Index /*stage*/, Index unit) const override
    {
        const Shape at = coordinatesOf(unit, m_grid);
        return fmt::format("tile ({}, {}), image {}, block {}", at[1], at[2], at[0], at[3]);
    }

    Index writerOf(Index output) const override
    {
        const Shape at = coordinatesOf(output, problem().outputShape());
        return elementAt({at[0], at[2] / Tile::Out, at[3] / Tile::Out, at[1] / BlockChannels},
                         m_grid);
    }

private:
    static Shape grid(const Problem& problem)
    {
        const Extents outputs = problem.outputExtents();
        return {problem.batch, ceilDivide(outputs[1], Tile::Out), ceilDivide(outputs[2], Tile::Out),
                ceilDivide(problem.channels, BlockChannels)};
    }

    DepthwiseJob job(const Tensor& output) const
    {
        const Pointers<float> tensors = pointers<float>(output);
        return {problem(), tensors.input, tensors.weights, tensors.bias, tensors.output};
    }

    void runAll(const Tensor& output) const override
    {
        // Each task packs for itself, so it should have enough tiles to repay that.
        const Index tiles = info().stages[0] / m_grid[3];
        parallelRanges(tiles, std::max<Index>(16, 512 / m_grid[3]), [&](Index begin, Index end) {
            FastOps<float> ops;
            depthwise<Tile>(ops, job(output), 0, problem().channels, begin, end);
        });
    }

    void trace(Recorder& recorder, Index unit, const Tensor& output) const override
    {
        const Index tile = unit / m_grid[3];
        const Index firstChannel = unit % m_grid[3] * BlockChannels;
        const Index count = std::min(BlockChannels, problem().channels - firstChannel);
        TracedOps<float> ops(recorder);
        depthwise<Tile>(ops, job(output), firstChannel, count, tile, tile + 1);
    }

    Shape m_grid;
};

template <Index Kernel>
std::unique_ptr<Program> makeForKernel(const Case& data)
{
    if (data.problem.width().stride == 1)
        return std::make_unique<DepthwiseProgram<TileShape<4, Kernel, 1>>>(data);
    return std::make_unique<DepthwiseProgram<TileShape<3, Kernel, 2>>>(data);
}

} // namespace

std::unique_ptr<Program> makeDepthwiseHere(const Case& data)
{
    return data.problem.width().kernel == 3 ? makeForKernel<3>(data) : makeForKernel<5>(data);
}

} // namespace convscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace convscope {

std::unique_ptr<Program> makeDepthwise(const Case& data, const Defines& variant)
{
    const Problem& problem = data.problem;
    const Axis& height = problem.height();
    const Axis& width = problem.width();
    if (problem.op != Op::Conv || problem.rank != 2)
        refuse("it runs 2-D conv, and this is {}-D {}", problem.rank, nameIn(OpNames, problem.op));
    if (problem.groups != problem.channels || problem.filters != problem.channels) {
        refuse("it needs one filter for each channel (group = channels = filters), and they are "
               "{}, {} and {}",
               problem.groups, problem.channels, problem.filters);
    }
    if (problem.types != Types{})
        refuse("it runs f32 throughout, and not every type here is f32");
    if (height.kernel != width.kernel || (width.kernel != 3 && width.kernel != 5))
        refuse("it has tiles for 3x3 and 5x5 kernels, not {}x{}", height.kernel, width.kernel);
    if (height.stride != width.stride || width.stride > 2)
        refuse("it has tiles for strides 1,1 and 2,2, not {},{}", height.stride, width.stride);
    if (height.dilation != 1 || width.dilation != 1)
        refuse("it has no dilation, and dilations are {},{}", height.dilation, width.dilation);
    return chooseMaker(CONVSCOPE_TARGET_MAKERS(makeDepthwiseHere), variant)(data);
}

} // namespace convscope
#endif

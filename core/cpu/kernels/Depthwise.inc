// Depthwise convolution by tiles, after the Arm Compute Library's depth-first driver.
//
// Tensors are NHWC, so a vector holds one pixel of several channels, and lanes never meet. A tile
// routine loads a whole input tile once and makes every output that it can from it. That routine
// has no bounds checks at all. An interior tile is addressed by a base pointer and strides. A tile
// at a border gets two tables of pointers instead: an input outside the image points at a row of
// zeros, and an output outside the result points at a row that is thrown away. No image data is
// copied. Biases and weights are packed once, in the order in which the tile routine reads them.

// Each vector of channels gets its biases, then its weights tap by tap.
template <class Tile, class Ops>
void pack(Ops& ops, const DepthwiseJob& job, Index c, float* to)
{
    const auto packing = ops.scope("channels", {{"c", c}});
    const auto oneFilterApart = Ops::pattern(evenlySpaced(Ops::Width, Tile::Taps));
    ops.store(job.bias ? ops.load(job.bias + c) : ops.zero(), to);
    for (Index tap = 0; tap < Tile::Taps; ++tap) {
        const float* weights = job.weights + c * Tile::Taps + job.mirrored(tap);
        ops.store(ops.load(weights, oneFilterApart), to + (tap + 1) * Ops::Width);
    }
}

template <class Tile, class Ops, class Cells>
void multiplyTile(Ops& ops, const Cells& cells, Index c, const float* packed, Activation activation)
{
    auto x = registers<Tile::In * Tile::In>(ops, "x");
    auto w = registers<Tile::Taps>(ops, "w");
    auto bias = ops.named("bias");
    auto sum = ops.named("sum");
    {
        const auto loading = ops.scope("load", {{"c", cells.firstChannel + c}});
        for (Index i = 0; i < Tile::In; ++i) {
            for (Index j = 0; j < Tile::In; ++j)
                x[i * Tile::In + j] = ops.load(cells.input(i, j) + c);
        }
        bias = ops.load(packed);
        for (Index tap = 0; tap < Tile::Taps; ++tap)
            w[tap] = ops.load(packed + (tap + 1) * Ops::Width);
    }
    const auto multiplying = ops.scope("multiply", {{"c", cells.firstChannel + c}});
    for (Index i = 0; i < Tile::Out; ++i) {
        for (Index j = 0; j < Tile::Out; ++j) {
            const auto output = ops.scope("output", {{"i", i}, {"j", j}});
            const Index corner = (i * Tile::In + j) * Tile::Stride;
            sum = ops.copy(bias);
#pragma GCC unroll 25
            for (Index tap = 0; tap < Tile::Taps; ++tap) {
                const Index cell = corner + tap / Tile::Kernel * Tile::In + tap % Tile::Kernel;
                sum = ops.multiplyAdd(x[cell], w[tap], sum);
            }
            sum = ops.activate(sum, activation);
            ops.store(sum, cells.output(i, j) + c);
        }
    }
}

// Runs tiles firstTile..endTile-1 for `count` channels, a whole number of blocks or the last ones.
template <class Tile, class Ops>
void depthwise(Ops& ops, const DepthwiseJob& job, Index firstChannel, Index count, Index firstTile,
               Index endTile)
{
    const Scratch scratch = makeScratch<Tile>(ops, count);
    {
        const auto packing = ops.scope("pack");
        forVectorsThenSingles(ops, count, [&](auto& lanes, Index c) {
            pack<Tile>(lanes, job, firstChannel + c, scratch.packed + c * (Tile::Taps + 1));
            lanes.store(lanes.zero(), scratch.padRow + c);
        });
    }
    const auto multiplyAllChannels = [&](const auto& cells) {
        forVectorsThenSingles(ops, count, [&](auto& lanes, Index c) {
            const float* packed = scratch.packed + c * (Tile::Taps + 1);
            multiplyTile<Tile>(lanes, cells, c, packed, job.problem.activation);
        });
    };

    for (Index index = firstTile; index < endTile; ++index) {
        const TilePlace tile = job.place<Tile>(index);
        const auto where = ops.scope("", {{"n", tile.n}, {"oy", tile.y}, {"ox", tile.x}});
        const StridedCells image = job.cells(tile, firstChannel);
        const auto pads = ops.scope("", {{"padTop", tile.top},
                                         {"padLeft", tile.left},
                                         {"padBottom", tile.bottom},
                                         {"padRight", tile.right},
                                         {"spareRows", tile.spareRows},
                                         {"spareColumns", tile.spareColumns}});
        if (tile.isInterior()) {
            multiplyAllChannels(image);
            continue;
        }
        {
            const auto pointing = ops.scope("point");
            for (Index i = 0; i < Tile::In; ++i) {
                for (Index j = 0; j < Tile::In; ++j) {
                    const bool real = i >= tile.top && i < Tile::In - tile.bottom && j >= tile.left
                                      && j < Tile::In - tile.right;
                    const float* cell = real ? image.input(i, j) : scratch.padRow;
                    ops.point(scratch.inputs + i * Tile::In + j, cell);
                }
            }
            for (Index i = 0; i < Tile::Out; ++i) {
                for (Index j = 0; j < Tile::Out; ++j) {
                    const bool real =
                        i < Tile::Out - tile.spareRows && j < Tile::Out - tile.spareColumns;
                    float* cell = real ? image.output(i, j) : scratch.discardRow;
                    ops.point(scratch.outputs + i * Tile::Out + j, cell);
                }
            }
        }
        multiplyAllChannels(TableCells<Tile>{scratch.inputs, scratch.outputs, firstChannel});
    }
}

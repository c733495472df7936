// Depthwise convolution by tiles, after the Arm Compute Library's depth-first driver.
//
// Tensors are NHWC, so a vector holds one pixel of several channels, and lanes never meet. The tile
// routine in DepthwiseTile.inc has no bounds checks at all, so this driver deals with the borders.
// An interior tile is addressed by a base pointer and strides. A tile at a border gets two tables
// of pointers instead: an input outside the image points at a row of padding, and an output outside
// the result points at a row that is thrown away. No image data is copied. A dilation of d is d by
// d undilated convolutions, the phases, over every d-th row and column.

// Each vector of channels gets its biases, any multipliers and shifts, then its weights by tap.
template <class Ops>
void pack(Ops& ops, const DepthwiseJob& job, Index k, Pointer record)
{
    const auto channels = ops.scope("", {{"k", k}});
    const auto field = [&](Index offset, DType type) {
        return (record + offset * Ops::Width).as(type);
    };
    ops.store(job.bias ? ops.load(job.bias + k) : ops.zero(), field(0, job.biasType));
    if (job.perChannel) {
        ops.store(ops.load(job.multipliers + k), field(4, DType::I32));
        ops.store(ops.load(job.exponents + k), field(8, DType::I32));
    }
    for (Index tap = 0; tap < job.taps; ++tap) {
        const Pointer weights = job.weights + (job.mirrored(tap) * job.problem.filters + k);
        ops.store(ops.load(weights), field(job.weightsAt + tap, job.weights.type));
    }
}

template <class Ops, class Tile, class At>
void fillTables(Ops& ops, const Tile& tile, const TilePlace& place, const StridedCells<At>& image,
                const Scratch<At>& scratch)
{
    // This tile meets a border, so each of its cells gets a pointer: to the image or to a spare
    // row.
    const auto pointing = ops.scope("point");
    for (Index i = 0; i < tile.inRows; ++i) {
        for (Index j = 0; j < tile.inColumns; ++j) {
            const bool real = i >= place.rows.padBefore && i < tile.inRows - place.rows.padAfter
                              && j >= place.columns.padBefore
                              && j < tile.inColumns - place.columns.padAfter;
            ops.point(scratch.inputs + i * tile.inColumns + j,
                      real ? image.input(i, j) : scratch.padRow);
        }
    }
    for (Index i = 0; i < tile.outRows; ++i) {
        for (Index j = 0; j < tile.outColumns; ++j) {
            const bool real =
                i < tile.outRows - place.rows.spare && j < tile.outColumns - place.columns.spare;
            ops.point(scratch.outputs + i * tile.outColumns + j,
                      real ? image.output(i, j) : scratch.discardRow);
        }
    }
}

// Runs tiles firstTile..endTile-1 for a whole number of channel blocks, or the last channels.
template <class Ops, class Tile>
void depthwise(Ops& ops, const Tile& tile, const DepthwiseJob& job, const Channels& channels,
               Index firstTile, Index endTile)
{
    using At = typename Tile::At;
    auto single = ops.template narrower<1>();
    const Scratch<At> scratch = makeScratch(ops, tile, job, channels);
    {
        // Parameters are packed in the order of their use, and the pad row gets the zero point.
        const auto packing = ops.scope("pack");
        vectorsThenSingles(ops, single, channels.count, [&](auto& lanes, Index k) {
            pack(lanes, job, channels.first + k, scratch.packed + k * job.recordSize);
        });
        // The fault: quantised data is padded with 0, which stands for minus the zero point.
        const Index padding = job.fault == Fault::ZeroPadding ? 0 : job.problem.inputZeroPoint;
        for (Index c = 0; c < channels.inputs; c += Ops::Width)
            ops.store(ops.constant(typename Ops::Lane(padding)), scratch.padRow + c,
                      std::min(Ops::Width, channels.inputs - c));
    }

    const auto multiplyAllChannels = [&](const auto& cells) {
        vectorsThenSingles(ops, single, channels.count, [&](auto& lanes, Index k) {
            multiplyTile(lanes, tile, job, cells, channels, k, scratch.packed + k * job.recordSize);
        });
    };
    for (Index index = firstTile; index < endTile; ++index) {
        const TilePlace place = job.tiles.place(index);
        const auto& [n, rows, columns] = place;
        const auto where = ops.scope("", {{"n", n},
                                          {"oy", rows.output},
                                          {"ox", columns.output},
                                          {"phaseY", rows.phase},
                                          {"phaseX", columns.phase}});
        const auto pads = ops.scope("", {{"padTop", rows.padBefore},
                                         {"padLeft", columns.padBefore},
                                         {"padBottom", rows.padAfter},
                                         {"padRight", columns.padAfter},
                                         {"spareRows", rows.spare},
                                         {"spareColumns", columns.spare}});
        const StridedCells<At> image = job.cells<At>(place, channels);
        if (rows.isInterior() && columns.isInterior()) {
            multiplyAllChannels(image);
        } else {
            fillTables(ops, tile, place, image, scratch);
            multiplyAllChannels(
                TableCells<At>{scratch.inputs, scratch.outputs, tile.inColumns, tile.outColumns});
        }
    }
}

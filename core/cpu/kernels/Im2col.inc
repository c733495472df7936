// Convolution as a matrix product over packed panels, as Goto's GEMM and Caffe's im2col do it.
//
// The patch matrix has a row for each channel and tap, and a column for each output pixel. It is
// never built whole. A slab of its rows, three vectors wide, is packed into a panel that stays in
// the first-level cache, with zeros for padding; so only the packing knows about strides, dilation
// or rank. The weights were packed beforehand, a few filters to a panel, interleaved. The
// micro-kernel then keeps a block of filters by pixels in registers: each input that it loads is
// used once for every filter, and each weight once for every vector.

template <class Ops>
void pack(Ops& ops, const Im2colJob& job, const Tile& tile, const Slab& slab, float* panel)
{
    // Inputs are copied into a panel with a row for each channel and tap. Padding becomes zero.
    const auto packing = ops.scope("pack", {{"firstChannel", slab.firstChannel}});
    for (Index c = slab.firstChannel; c < slab.endChannel; ++c) {
        const float* plane = tile.input + c * job.planeSize;
        for (Index tap = 0; tap < job.taps; ++tap, panel += TileWidth) {
            const auto row = ops.scope("", {{"c", c}, {"tap", tap}});
            for (Index v = 0; v < tile.vectors; ++v)
                ops.store(ops.load(plane, tile.pattern(tap, v)), panel + v * Ops::Width);
        }
    }
}

template <class Ops, class Rows, class Vectors>
void microKernel(Ops& ops, Rows rowCount, Vectors vectorCount, const Slab& slab,
                 const float* weights, const float* panel, float* partial)
{
    const Index rows = rowCount;
    const Index vectors = vectorCount;
    auto sums = ops.registers("sums", times(rowCount, vectorCount));
    auto x = ops.registers("x", vectorCount);
    auto w = ops.named("w");

#pragma GCC unroll 24
    for (Index i = 0; i < rows * vectors; ++i) {
        const float* earlier = partial + i / vectors * TileWidth + i % vectors * Ops::Width;
        sums[i] = slab.firstChannel == 0 ? ops.zero() : ops.load(earlier);
    }
    for (Index k = 0; k < slab.rows; ++k) {
        const auto row = ops.scope("", {{"row", k}});
#pragma GCC unroll 3
        for (Index v = 0; v < vectors; ++v)
            x[v] = ops.load(panel + k * TileWidth + v * Ops::Width);
#pragma GCC unroll 8
        for (Index f = 0; f < rows; ++f) {
            w = ops.broadcast(weights + k * rows + f);
#pragma GCC unroll 3
            for (Index v = 0; v < vectors; ++v)
                sums[f * vectors + v] = ops.multiplyAdd(x[v], w, sums[f * vectors + v]);
        }
    }
#pragma GCC unroll 24
    for (Index i = 0; i < rows * vectors; ++i)
        ops.store(sums[i], partial + i / vectors * TileWidth + i % vectors * Ops::Width);
}

// Makes one tile of pixels for a range of one group's filters.
template <class Ops>
void im2col(Ops& ops, const Im2colJob& job, const Tile& tile, float* panel, float* partial)
{
    const auto where = ops.scope("", {{"n", tile.n}, {"firstPixel", tile.pixels.first()}});
    for (Index c = 0; c < job.channels; c += job.slabChannels) {
        const Slab slab = job.slab(c);
        pack(ops, job, tile, slab, panel);
        for (Index k = tile.firstFilter; k < tile.endFilter; k += job.panelFilters) {
            // One panel of weights meets the panel of inputs, with every sum in a register.
            const auto multiplying = ops.scope("multiply", {{"firstFilter", k}});
            withBlockShape(ops, job.panelFilters, tile.vectors, [&](auto rows, auto vectors) {
                microKernel(ops, rows, vectors, slab, job.weightsAt(k, c), panel,
                            partial + (k - tile.firstFilter) * TileWidth);
            });
        }
    }

    // The sums are complete. Lanes beyond the image's last pixel are left behind.
    const auto finishing = ops.scope("finish");
    auto sum = ops.named("sum");
    for (Index k = tile.firstFilter; k < tile.endFilter; ++k) {
        for (Index i = 0; i < tile.pixels.count(); i += Ops::Width) {
            sum = ops.load(partial + (k - tile.firstFilter) * TileWidth + i);
            finish<false>(ops, job, sum, k);
            ops.store(sum, tile.output + (k * job.pixels + i),
                      std::min(Ops::Width, tile.pixels.count() - i));
        }
    }
}

// Convolution through a plain or a block-packed matrix product, after MegEngine's naive matmul.
//
// The weights already are the matrix A, and the output already is C. Only B, the patches, is built.
// In the packed formats, channels and filters come in blocks of P, so m and k count blocks while n
// counts single pixels, and a block of A is P by P. MK4 and MK8 keep P filters adjacent, so one
// load fills the lanes. MK4_DOT keeps 4 channels adjacent, which suits the dot-product instruction
// (see MatmulDot.inc) and makes this loop gather. Transposing A or B swaps its block indices and
// leaves the inside of a block alone. Each sum takes its terms in the same order in every format.

template <class Ops>
void packPatches(Ops& ops, const MatmulJob& job, const Tiling::Place& tile, const PixelRun& pixels,
                 Pointer b)
{
    // B gets a block for each tap of each pixel. Padding and spare channels get the zero point.
    const auto packing = ops.scope("pack");
    const auto padding = typename Ops::Lane(job.problem.inputZeroPoint);
    for (Index c = 0; c < job.channelBlocks * job.p; c += Ops::Width) {
        const Pointer plane = job.inputAt(tile, c / job.p) + c % job.p;
        const auto real = Ops::pattern(evenlySpaced(std::min(Ops::Width, job.channels - c), 1));
        for (Index tap = 0; tap < job.taps; ++tap) {
            const Index k = c / job.p * job.taps + tap;
            for (Index n = 0; n < tile.pixels; ++n) {
                const auto cell = ops.scope("", {{"k", k}, {"n", n}});
                const Index pixel = pixels.input(tap, n);
                const bool inside = pixel != Outside && c < job.channels;
                ops.store(inside ? ops.load(plane + pixel * job.p, real, padding)
                                 : ops.constant(padding),
                          b + (job.b.at(k, n) + c % job.p));
            }
        }
    }
}

template <class Ops>
void expandNibbles(Ops& ops, const MatmulJob& job, Index m, Pointer to)
{
    // 4-bit weights lie two to a byte, low nibble first. They are widened to a byte each.
    const auto expanding = ops.scope("expand", {{"m", m}});
    for (Index k = 0; k < job.depth; ++k) {
        for (Index e = 0; e < job.p * job.p; e += Ops::Width)
            ops.store(ops.load(job.weights + (job.a.at(m, k) + e)), to + (k * job.p * job.p + e));
    }
}

// One cell of C: the lanes' filters, from `filter` on, for one pixel.
template <class Ops, class At>
void multiplyCell(Ops& ops, const MatmulJob& job, Operand<At> a, Operand<At> b,
                  const typename Ops::Pattern& filters, Index filter, Pointer to)
{
    auto w = ops.named("a");
    auto x = ops.named("b");
    auto sum = ops.named("sum");
    sum = ops.zero();
    for (Index k = 0; k < job.depth; ++k) {
        for (Index j = 0; j < job.p; ++j) {
            const auto term = ops.scope("", {{"k", k}, {"j", j}, {"e", j * job.channelStep}});
            const At weights = a.start + (k * a.step + j * job.channelStep);
            w = job.dot ? ops.load(weights, filters) : ops.load(weights);
            x = ops.broadcast(b.start + (k * b.step + j));
            if (std::is_integral_v<typename Ops::Lane> && job.hasZeroPoints) {
                w = ops.subtract(w, ops.load(job.weightsZeroPoints + filter));
                x = ops.subtract(x, ops.constant(typename Ops::Lane(job.problem.inputZeroPoint)));
            }
            sum = ops.multiplyAdd(x, w, sum);
            if constexpr (!std::is_pointer_v<At>)
                sum = ops.narrow(sum, job.accumulator);
        }
    }
    finish<true>(ops, job, sum, filter);
    ops.store(sum, to);
}

template <class Ops>
void matmul(Ops& ops, const MatmulJob& job, const Tiling::Place& tile, const PixelRun& pixels,
            Pointer b, Pointer expanded)
{
    const auto where = ops.scope("", {{"image", tile.image}, {"firstPixel", tile.firstPixel}});
    const auto filters = Ops::pattern(evenlySpaced(Ops::Width, job.filterStep));
    packPatches(ops, job, tile, pixels, b);

    for (Index m = tile.firstFilter / job.p; m * job.p < tile.endFilter; ++m) {
        Operand<Pointer> a{job.weights + job.a.at(m, 0), job.a.at(0, 1)};
        if (expanded) {
            expandNibbles(ops, job, m, expanded);
            a = {expanded, job.p * job.p};
        }
        for (Index n = 0; n < tile.pixels; ++n) {
            // One row of A's blocks meets one column of B, with a sum for each filter of the block.
            const auto cell = ops.scope("cell", {{"m", m}, {"n", n}});
            for (Index i = 0; i < job.p; i += Ops::Width) {
                const Operand<Pointer> row{a.start + i * job.filterStep, a.step};
                const Operand<Pointer> column{b + job.b.at(0, n), job.b.at(1, 0)};
                withOwnType(ops, job, row, column, [&](auto typedRow, auto typedColumn) {
                    multiplyCell(ops, job, typedRow, typedColumn, filters, m * job.p + i,
                                 job.outputAt(tile, m, n) + i);
                });
            }
        }
    }
}

// The MK4_DOT product of 8-bit matrices, on the processor's dot-product instruction.
//
// That instruction multiplies four bytes by four bytes in each 32-bit lane, and adds all four
// products to the lane's sum. MK4_DOT is laid out for it: a block of A holds four channels of one
// filter side by side, and B holds four channels of one pixel side by side. So a lane is a pixel, a
// filter's four weights are broadcast as one word, and nothing is ever shuffled. The instruction
// knows no zero points, so their share is taken out of the finished sums:
//
//     sum (x - zx)(w - zw)  =  sum x w  -  zw * sum x  -  zx * sum (w - zw)

template <class Ops>
void packQuads(Ops& ops, const MatmulJob& job, const Tiling::Place& place,
               const PixelTile<std::int32_t>& tile, Pointer b)
{
    // Each lane copies four channels of one pixel into B. Padding gets the zero point.
    const auto packing = ops.scope("pack");
    for (Index block = 0; block < job.channelBlocks; ++block) {
        const Pointer plane = job.inputAt(place, block);
        const std::int32_t padding = job.paddingQuad(block);
        for (Index tap = 0; tap < job.taps; ++tap) {
            const Index k = block * job.taps + tap;
            const auto row = ops.scope("", {{"k", k}});
            for (Index v = 0; v < tile.vectors; ++v) {
                const auto quads = ops.loadQuads(plane, tile.pattern(tap, v), padding);
                ops.storeQuads(quads, b + job.b.at(k, v * Ops::Width), job.b.at(0, 1));
            }
        }
    }
}

// The raw sums of one block of four filters, for a few vectors of pixels.
template <class Ops, class Kind, class Vectors>
void multiplyBlock(Ops& ops, Kind kind, Vectors vectorCount, const MatmulJob& job, Pointer a,
                   Pointer b, std::int32_t* to)
{
    const Index vectors = vectorCount;
    const Strides aStrides = job.a;
    const Strides bStrides = job.b;
    auto sums = ops.registers("sums", times(Fixed<4>(), vectorCount));
#pragma GCC unroll 12
    for (Index i = 0; i < 4 * vectors; ++i)
        sums[i] = ops.zero();
    for (Index k = 0, depth = job.depth; k < depth; ++k) {
        const auto row = ops.scope("", {{"k", k}});
        std::array<decltype(ops.onesQuads()), TileVectors> x;
#pragma GCC unroll 3
        for (Index v = 0; v < vectors; ++v)
            x[v] = ops.loadQuads(b + bStrides.at(k, v * Ops::Width), bStrides.at(0, 1));
#pragma GCC unroll 4
        for (Index i = 0; i < 4; ++i) {
            const auto w = ops.loadQuads(a + (aStrides.at(0, k) + 4 * i), 0);
#pragma GCC unroll 3
            for (Index v = 0; v < vectors; ++v)
                sums[i * vectors + v] = ops.dot(kind, x[v], w, sums[i * vectors + v]);
        }
    }
#pragma GCC unroll 12
    for (Index i = 0; i < 4 * vectors; ++i)
        ops.store(sums[i], to + i / vectors * TileWidth + i % vectors * Ops::Width);
}

template <class Ops, class Kind>
void matmulDot(Ops& ops, Kind kind, const MatmulJob& job, const Tiling::Place& place,
               const PixelTile<std::int32_t>& tile, Pointer b, std::int32_t* raw)
{
    const auto where = ops.scope("", {{"image", place.image}, {"firstPixel", place.firstPixel}});
    auto inputSums = ops.registers("sums of x", Fixed<TileVectors>());
    auto sum = ops.named("sum");
    packQuads(ops, job, place, tile, b);

    for (Index v = 0; job.hasWeightsZeroPoints && v < tile.vectors; ++v) {
        // A dot product with ones adds up each pixel's inputs, for the weights' zero point.
        const auto summing = ops.scope("sum inputs");
        inputSums[v] = ops.zero();
        for (Index k = 0; k < job.depth; ++k) {
            const auto x = ops.loadQuads(b + job.b.at(k, v * Ops::Width), job.b.at(0, 1));
            inputSums[v] = ops.dot(kind, x, ops.onesQuads(), inputSums[v]);
        }
    }

    for (Index m = place.firstFilter / 4; m * 4 < place.endFilter; ++m) {
        {
            // One row of A's blocks meets all of B, four products to a lane at a time.
            const auto multiplying = ops.scope("multiply", {{"m", m}});
            withFixed<TileVectors, 2, 1>(ops, tile.vectors, [&](auto vectors) {
                multiplyBlock(ops, kind, vectors, job, job.weights + job.a.at(m, 0), b, raw);
            });
        }
        // The zero points' share comes out, and the four filters are interleaved into C.
        const auto finishing = ops.scope("finish", {{"m", m}});
        for (Index i = 0; i < 4 && 4 * m + i < place.endFilter; ++i) {
            const Index filter = 4 * m + i;
            for (Index n = 0; n < place.pixels; n += Ops::Width) {
                sum = ops.load(raw + i * TileWidth + n);
                if (job.hasWeightsZeroPoints)
                    sum = ops.correct(sum, inputSums[n / Ops::Width],
                                      ops.broadcast(job.weightsZeroPoints + filter));
                if (const auto zx = std::int32_t(job.problem.inputZeroPoint); zx != 0)
                    sum =
                        ops.correct(sum, ops.broadcast(job.weightSums + filter), ops.constant(zx));
                finish<false>(ops, job, sum, filter);
                ops.store(sum, job.outputAt(place, m, n) + i,
                          std::min(Ops::Width, place.pixels - n), 4);
            }
        }
    }
}

// A locally connected layer, after MegEngine's SIMD forward pass for Local.
//
// Windows slide as in a convolution, but each output position has a filter bank of its own, so no
// weight is used twice within an image and the work is bound by reading them. They are read once,
// front to back, with filters innermost. For each tap, one input is broadcast and multiplied into
// every filter's partial sum. Those sums live in scratch, ordered position, image, filter, and are
// loaded and stored on every tap. A ladder of ever narrower chunks covers any number of filters.
// At the end the scratch is transposed into the output, where positions are innermost.

template <class Ops, class Vectors, class Input>
HWY_INLINE void addChunk(Ops& ops, Vectors vectors, const Input& x, const float* weights,
                         float* sums, bool fused)
{
    auto w = ops.named("w");
    auto sum = ops.named("sum");
    for (Index v = 0; v < vectors; ++v) {
        w = ops.load(weights + v * Ops::Width);
        sum = ops.load(sums + v * Ops::Width);
        sum = fused ? ops.multiplyAdd(x, w, sum) : ops.add(sum, ops.multiply(x, w));
        ops.store(sum, sums + v * Ops::Width);
    }
}

template <class Ops, class Single>
HWY_INLINE void ladder(Ops& ops, Single& single, const LocalJob& job, const float* input,
                       const float* weights, float* sums)
{
    constexpr Index V = Ops::Width;
    auto x = ops.named("x");
    x = ops.broadcast(input);
    Index k = 0;
    for (; k + 4 * V <= job.filters; k += 4 * V) {
        // Four vectors of filters, as many times as they fit.
        const auto chunk = ops.scope("chunk of 4V", {{"k", k}});
        addChunk(ops, Fixed<4>(), x, weights + k, sums + k, job.fused);
    }
    if (k + 2 * V <= job.filters) {
        // Two vectors, at most once.
        const auto chunk = ops.scope("chunk of 2V", {{"k", k}});
        addChunk(ops, Fixed<2>(), x, weights + k, sums + k, job.fused);
        k += 2 * V;
    }
    if (k + V <= job.filters) {
        // One vector, at most once.
        const auto chunk = ops.scope("chunk of V", {{"k", k}});
        addChunk(ops, Fixed<1>(), x, weights + k, sums + k, job.fused);
        k += V;
    }
    for (; k < job.filters; ++k) {
        // What is left goes one filter at a time.
        const auto chunk = ops.scope("single filter", {{"k", k}});
        addChunk(single, Fixed<1>(), single.broadcast(input), weights + k, sums + k, job.fused);
    }
}

// Makes a strip of up to four positions, for one group and every image.
template <class Ops>
void local(Ops& ops, const LocalJob& job, const Strip& strip, float* scratch)
{
    auto single = ops.template narrower<1>();
    const Index slice = job.batch * job.filters;
    {
        // Every partial sum starts at zero.
        const auto clearing = ops.scope("clear");
        for (Index i = 0, size = strip.pixels.count() * slice; i < size; i += Ops::Width)
            ops.store(ops.zero(), scratch + i, std::min(Ops::Width, size - i));
    }

    const float* weights = strip.weights;
    for (Index p = 0; p < strip.pixels.count(); ++p) {
        // This position has its own filter bank and its own slice of the scratch.
        const auto position = ops.scope("position", {{"pixel", strip.pixels.first() + p}});
        for (Index c = 0; c < job.channels; ++c) {
            for (Index tap = 0; tap < job.taps; ++tap, weights += job.filters) {
                if (strip.pixels.input(tap, p) == Outside) {
                    // This tap lies in the padding. Its weights are stored, but never used.
                    const auto skip = ops.scope("skip", {{"c", c}, {"tap", tap}});
                    continue;
                }
                const float* input = strip.input + c * job.planeSize + strip.pixels.input(tap, p);
                for (Index n = 0; n < job.batch; ++n) {
                    // One input is multiplied into the partial sum of every filter.
                    const auto use = ops.scope("tap", {{"c", c}, {"tap", tap}, {"n", n}});
                    ladder(ops, single, job, input + n * job.inputBatchStride, weights,
                           scratch + p * slice + n * job.filters);
                }
            }
        }
    }

    // A column of the scratch becomes a run of neighbouring outputs.
    const auto transposing = ops.scope("transpose");
    auto quad = ops.template narrower<LongestStrip>();
    auto sum = quad.named("sum");
    for (Index p = 0; p < strip.pixels.count(); p += quad.Width) {
        const Index lanes = std::min(quad.Width, strip.pixels.count() - p);
        const auto column = quad.pattern(evenlySpaced(lanes, slice));
        for (Index n = 0; n < job.batch; ++n) {
            for (Index k = 0; k < job.filters; ++k) {
                sum = quad.load(scratch + p * slice + n * job.filters + k, column);
                finish<false>(quad, job, sum, strip.firstFilter + k);
                quad.store(sum, strip.output + (n * job.outputBatchStride + k * job.pixels + p),
                           lanes);
            }
        }
    }
}

// The depthwise tile routine: one vector of channels, for one tile of outputs.
//
// It loads the whole input tile once, with the bias and the weights, and then makes every output
// that it can from registers. Neighbouring outputs share most of their inputs, which is all that
// depthwise convolution has to reuse. Each sum starts from the bias and takes its taps in row-major
// order. 8-bit data is widened to 32 bits as it is loaded, and loses its zero point at once, so the
// pad row, which holds the zero point, adds nothing.

template <class Ops, class Tile, class Cells>
void multiplyTile(Ops& ops, const Tile& tile, const DepthwiseJob& job, const Cells& cells,
                  const Channels& channels, Index k, Pointer record)
{
    constexpr bool Quantised = std::is_integral_v<typename Ops::Lane>;
    const Parameters<typename Tile::At, Ops::Width> packed(job, record);
    const Activation activation = job.problem.activation;
    auto x = ops.registers("x", tile.cells);
    auto w = ops.registers("w", tile.taps);
    auto bias = ops.named("bias");
    auto sum = ops.named("sum");
    {
        // The input tile, the bias and the weights go into registers.
        const auto loading = ops.scope("load", {{"k", channels.first + k}});
        const auto shared = tile.template sharedInputs<Ops>(channels.first, k);
        for (Index i = 0; i < tile.inRows; ++i) {
            for (Index j = 0; j < tile.inColumns; ++j) {
                // With a depth multiplier, neighbouring lanes read the same input channel.
                const auto cell = cells.input(i, j);
                x[i * tile.inColumns + j] = shared ? ops.load(cell, *shared) : ops.load(cell + k);
            }
        }
        bias = ops.load(packed.bias);
        for (Index tap = 0; tap < tile.taps; ++tap)
            w[tap] = ops.load(packed.weights + tap * Ops::Width);

        if constexpr (Quantised) {
            const auto zw = ops.load(job.weightsZeroPoints + (channels.first + k));
            for (Index cell = 0; cell < tile.cells; ++cell)
                x[cell] = ops.subtract(x[cell], ops.constant(int(job.problem.inputZeroPoint)));
            for (Index tap = 0; tap < tile.taps; ++tap)
                w[tap] = ops.subtract(w[tap], zw);
        }
    }

    // Every output of the tile is made from registers.
    const auto multiplying = ops.scope("multiply", {{"k", channels.first + k}});
    for (Index i = 0; i < tile.outRows; ++i) {
        for (Index j = 0; j < tile.outColumns; ++j) {
            // A sum starts from the bias, and takes the taps row by row.
            const auto output = ops.scope("output", {{"i", i}, {"j", j}});
            const Index corner = i * tile.rowStride * tile.inColumns + j * tile.columnStride;
            sum = ops.copy(bias);
#pragma GCC unroll 5
            for (Index ky = 0; ky < tile.kernelRows; ++ky) {
#pragma GCC unroll 5
                for (Index kx = 0; kx < tile.kernelColumns; ++kx) {
                    sum = ops.multiplyAdd(x[corner + ky * tile.inColumns + kx],
                                          w[ky * tile.kernelColumns + kx], sum);
                    sum = ops.narrow(sum, tile.accumulator);
                }
            }
            if (!Quantised || !job.multipliers) {
                sum = ops.activate(sum, activation);
            } else if constexpr (Quantised) {
                const auto multiplier = ops.load(packed.multipliers);
                const auto exponent = ops.load(packed.exponents);
                sum = ops.requantize(sum, multiplier, exponent, job.outputRange);
            }
            ops.store(sum, cells.output(i, j) + k);
        }
    }
}

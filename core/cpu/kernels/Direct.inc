// Direct convolution: the definition, one vector of neighbouring outputs at a time.
//
// There is no tiling and nothing is packed. Each lane owns one output of a row, and adds its terms
// with channels outermost, starting from zero. A tap that falls outside the input is skipped: for
// the whole vector if its row is outside, and lane by lane at the two ends of a row. Every input is
// loaded again for each filter and each tap, and each multiply-add waits for the one before it,
// which is why the other paths exist. In return this one runs every forward problem.

template <class Ops, class T>
void direct(Ops& ops, const DirectJob<T>& job, const Window<T>& at)
{
    const Problem& problem = job.problem;
    const Index kernelWidth = problem.width().kernel;
    const auto where = ops.scope("", {{"n", at.n}, {"k", at.k}, {"oy", at.y}, {"ox", at.x}});
    auto x = ops.named("x");
    auto w = ops.named("w");
    auto sum = ops.named("sum");

    sum = ops.zero();
    for (Index c = 0; c < job.channels; ++c) {
        // Each input channel has its own plane, and its own slice of the filter.
        const auto channel = ops.scope("channel", {{"c", c}});
        const T* plane = at.input + c * job.planeSize;
        const T* filter = at.weights + c * job.channelStep;
        for (Index ky = 0; ky < std::ssize(at.rows); ++ky) {
            for (Index kx = 0; kx < kernelWidth; ++kx) {
                // One weight meets one input in each lane.
                const auto tap = ops.scope("tap", {{"ky", ky}, {"kx", kx}});
                const T* weight = filter + (ky * kernelWidth + kx) * job.tapStep;
                w = job.local ? ops.load(weight, at.banks) : ops.broadcast(weight);

                const auto& inside = at.columns[kx];
                if (at.rows[ky] == Outside || inside.runs == 0) {
                    // This tap lies in the padding for every lane.
                    const auto skip = ops.scope("skip");
                    continue;
                }
                x = ops.load(plane + at.rows[ky], inside);
                if constexpr (std::is_integral_v<T>) {
                    x = ops.subtract(x, ops.constant(T(problem.inputZeroPoint)));
                    w = ops.subtract(w, ops.constant(T(problem.weightsZeroPoint(at.k))));
                }
                sum = ops.multiplyAdd(x, w, sum, inside);
                sum = ops.narrow(sum, problem.types.accumulator);
            }
        }
    }

    // The sums are complete, and go on their way to the output.
    const auto finishing = ops.scope("finish");
    finish<false>(ops, job, sum, at.k);
    ops.store(sum, at.output, at.lanes);
}

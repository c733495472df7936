#include "analysis/checks/Traffic.h"

namespace convscope {

void Traffic::observe(const Scene& scene, const Step& step)
{
    multiplyAdds += step.multiplies;
    if (!step.isAccess() || step.accesses.empty())
        return;
    auto values = double(step.accesses.size());
    if (!scene.program.info().lanesAreThreads) {
        // Lanes that share a load are neighbours.
        const size_t each = step.accesses.size() / size_t(std::popcount(step.mask));
        for (size_t i = each; i < step.accesses.size(); ++i)
            values -= step.accesses[i].address == step.accesses[i - each].address ? 1 : 0;
    }
    values /= step.sharedBy;

    const Buffer& buffer = scene.buffers[size_t(step.buffer)];
    Bytes& moved = bytes[buffer.isGlobal() ? Global : buffer.role == Role::Shared ? Lds : Scratch];
    (step.kind == StepKind::Load ? moved.loaded : moved.stored) += values * step.bits / 8;
    globalValuesLoaded += step.kind == StepKind::Load && buffer.isGlobal() ? values : 0;
}

void Traffic::add(const Traffic& other, double times)
{
    for (size_t memory = 0; memory < bytes.size(); ++memory) {
        bytes[memory].loaded += times * other.bytes[memory].loaded;
        bytes[memory].stored += times * other.bytes[memory].stored;
    }
    globalValuesLoaded += times * other.globalValuesLoaded;
    multiplyAdds += times * other.multiplyAdds;
}

double usefulMultiplyAdds(const Problem& problem)
{
    auto products = double(problem.batch * problem.filters * problem.groupChannels());
    for (const Axis& axis : problem.axes) {
        // Each tap pairs every stride-th cell of one tensor with consecutive cells of the other.
        const bool transposed = problem.op == Op::ConvTranspose;
        const Index coarse = transposed ? axis.input : problem.outputSize(axis);
        const Index fine = transposed ? problem.outputSize(axis) : axis.input;
        Index pairs = 0;
        for (Index tap = 0; tap < axis.kernel; ++tap) {
            const auto below = [&](Index limit) {
                return std::min(
                    coarse,
                    ceilDivide(std::max<Index>(limit + axis.padBefore - tap * axis.dilation, 0),
                               axis.stride));
            };
            pairs += below(fine) - below(0);
        }
        products *= double(pairs);
    }
    return products;
}

} // namespace convscope

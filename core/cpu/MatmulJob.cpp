#include "cpu/MatmulJob.h"

#include "tensor/InputError.h"

namespace convscope {

MatmulSettings::MatmulSettings(const Problem& problem, Variant& variant)
{
    constexpr std::array<Index, 4> BlockSizes{1, 4, 4, 8};
    const size_t format = variant.choice("format", {"plain", "mk4", "mk4-dot", "mk8"});
    p = BlockSizes[format];
    dot = format == 2;
    transposeA = variant.flag("transpose_a");
    transposeB = variant.flag("transpose_b");
    fault = Fault(variant.choice("fault", {"none", "narrow-accumulator", "mk4-as-dot"}));

    if (problem.op != Op::Conv)
        refuse("it runs conv, and this is {}", nameIn(OpNames, problem.op));
    if (problem.groups > 1
        && (problem.groupChannels() % p != 0 || problem.groupFilters() % p != 0)) {
        refuse("a block of {} cannot straddle groups, and a group's channels and filters are {} "
               "and {}",
               p, problem.groupChannels(), problem.groupFilters());
    }
    if (fault == NarrowAccumulator && !problem.isInteger())
        refuse("its fault is in an integer sum, and the input is {}; try --dtype int8",
               traits(problem.types.input).name);
}

Plan MatmulSettings::plan(const Problem& problem, std::string_view file, Index lanes) const
{
    AxisOrder activations = plainOrder(problem.rank + 2);
    AxisOrder weights = activations;
    AxisOrder bias = plainOrder(1);
    if (transposeA)
        std::rotate(weights.begin(), weights.begin() + 1, weights.end());
    if (p > 1) {
        // The fault: the caller packs the weights for MK4, and the kernel reads them as MK4_DOT.
        const bool filtersOuter = dot && fault != Mk4AsDot;
        weights.insert(weights.end(), {{filtersOuter ? 0 : 1, p}, {filtersOuter ? 1 : 0, p}});
        activations.push_back({1, p});
        bias.push_back({0, p});
    }
    return {.files = {file, "Finish.inc"},
            .lanes = int(lanes),
            .input = Layout(problem.inputShape(), activations),
            .weights = Layout(problem.weightsShape(), weights),
            .bias = Layout({problem.filters}, bias),
            .output = Layout(problem.outputShape(), activations)};
}

} // namespace convscope

#include "debugger/StepValues.h"

namespace convscope {
namespace {

/// A plain zero could play any part, and plays that of `zero`.
TaggedValue taggedValue(const Origins& origins, Tag tag, ValueKind zero)
{
    const Origin origin = origins.of(tag);
    const ValueKind kind = origin.kind == Origin::Computed ? ValueKind::Sum
                           : origin.role == Role::Input    ? ValueKind::Input
                           : origin.role == Role::Weights  ? ValueKind::Weight
                           : origin.role == Role::Bias     ? ValueKind::Sum
                                                           : zero;
    return {tag, origin, kind};
}

/// A zero that is loaded and then added to is a sum that has just been cleared.
ValueKind kindByNextUse(const Lineage& lineage, Tag tag, Tag from)
{
    constexpr Tag FarthestAhead = 512;
    for (Tag next = from; next < std::min(lineage.cursor().next, from + FarthestAhead); ++next) {
        if (const Node& node = lineage[next]; node.kind == NodeKind::Sum && node.first == tag)
            return ValueKind::Sum;
    }
    return ValueKind::Input;
}

/// Walks back from a value, through the nodes that this step made, to those that it was given.
void gatherOperands(const Origins& origins, Tag tag, Index step, StepValues::Made& made)
{
    if (tag <= UnwrittenTag)
        return;
    const Node& node = origins.lineage()[tag];
    if (node.step != step) {
        made.carried.push_back(taggedValue(origins, tag, made.result.kind));
    } else if (node.kind == NodeKind::Product) {
        TaggedValue second = taggedValue(origins, node.second, ValueKind::Weight);
        TaggedValue first =
            taggedValue(origins, node.first,
                        second.kind == ValueKind::Input ? ValueKind::Weight : ValueKind::Input);
        if (first.kind == ValueKind::Weight) {
            second = taggedValue(origins, node.second, ValueKind::Input);
            std::swap(first, second);
        }
        made.factors.insert(made.factors.end(), {first, second});
    } else {
        if (node.hasFirst())
            gatherOperands(origins, node.first, step, made);
        if (node.hasSecond())
            gatherOperands(origins, node.second, step, made);
    }
}

} // namespace

bool movesData(const Step& step, const std::vector<Buffer>& buffers)
{
    return step.mask != 0
           && (step.kind == StepKind::Compute
               || (step.isAccess() && buffers[size_t(step.buffer)].role != Role::Constants));
}

std::shared_ptr<const StepValues> valuesOfStep(const Origins& origins, const UnitState& state,
                                               Index index)
{
    const Step& step = state.step;
    const auto values = std::make_shared<StepValues>();
    if (!movesData(step, origins.outline().buffers) || step.accesses.empty())
        return values;
    const bool loads = step.kind == StepKind::Load;
    const ValueKind zero =
        loads ? kindByNextUse(origins.lineage(), step.accesses[0].tag, state.nextTag)
              : ValueKind::Input;
    values->made.reserve(step.accesses.size());
    for (const Access& access : step.accesses) {
        StepValues::Made& made = values->made.emplace_back(
            StepValues::Made{taggedValue(origins, access.tag, zero), {}, {}});
        if (!loads)
            gatherOperands(origins, access.tag, index, made);
        if (!made.factors.empty())
            made.result.kind = ValueKind::Sum;
        std::ranges::sort(made.carried, {}, &TaggedValue::tag);
    }
    return values;
}

} // namespace convscope

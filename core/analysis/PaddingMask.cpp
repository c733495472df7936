#include "analysis/PaddingMask.h"

#include "tensor/Parallel.h"

namespace convscope {
namespace {

TapUse useOf(const TermRow& row)
{
    if (!row.input)
        return row.status == TermStatus::Unknown ? TapUse::Unknown : TapUse::Skipped;
    if (row.input->kind != Origin::Padding)
        return TapUse::Real;
    return row.input->element >= 0 ? TapUse::Clamped : TapUse::Padded;
}

/// The weight in the last product of a sum that has one. A spare filter's sum has none.
std::optional<Index> lastWeight(const Origins& origins, Tag tag)
{
    const Lineage& lineage = origins.lineage();
    const auto weightIn = [&](Tag factor) -> std::optional<Index> {
        while (lineage[factor].kind == NodeKind::Copy
               || (lineage[factor].kind == NodeKind::Sum
                   && lineage[lineage[factor].second].kind == NodeKind::Constant))
            factor = lineage[factor].first;
        const Node& node = lineage[factor];
        if (node.kind != NodeKind::Element
            || origins.outline().buffers[node.buffer].role != Role::Weights)
            return std::nullopt;
        const Index element = origins.of(factor).element;
        return element < 0 ? std::nullopt : std::optional(element);
    };
    while (lineage[tag].hasFirst()) {
        const Node& node = lineage[tag];
        const bool adds = node.kind == NodeKind::Sum;
        const bool secondIsProduct = adds && lineage[node.second].kind == NodeKind::Product;
        if (const Node& product = secondIsProduct ? lineage[node.second] : node;
            product.kind == NodeKind::Product) {
            if (const std::optional<Index> weight = weightIn(product.second))
                return weight;
            if (const std::optional<Index> weight = weightIn(product.first))
                return weight;
        }
        tag = adds && !secondIsProduct ? std::max(node.first, node.second) : node.first;
    }
    return std::nullopt;
}

} // namespace

std::vector<DiscardedResult> discardedResults(const Origins& origins, const Usage& usage)
{
    const WeightIndex weights(origins.problem());
    std::vector<DiscardedResult> discarded;
    for (const Tag tag : usage.unused) {
        if (origins.of(tag).kind != Origin::Computed)
            continue;
        if (const std::optional<Index> weight = lastWeight(origins, tag))
            discarded.push_back({tag, weights.place(*weight).filter});
    }
    return discarded;
}

PaddingMask paddingMaskOf(const Origins& origins, Index filter)
{
    const Problem& problem = origins.problem();
    PaddingMask mask{.filter = filter, .taps = volume(problem.kernelExtents())};
    const auto cellCount = size_t(problem.groupChannels() * mask.taps);

    for (const OutputWrite& write : origins.outline().writes) {
        if (problem.filterOf(write.element) == filter)
            mask.outputs.push_back(write.element);
    }
    mask.cells.resize(mask.outputs.size());
    parallelRanges(std::ssize(mask.outputs), 4096 / Index(cellCount), [&](Index begin, Index end) {
        for (auto column = size_t(begin); column < size_t(end); ++column) {
            const TermReport report =
                compareTerms(origins, *origins.outline().writeOf(mask.outputs[column]));
            mask.cells[column].reserve(cellCount);
            for (const TermRow& row : std::span(report.rows).first(cellCount)) {
                mask.cells[column].push_back(
                    {useOf(row), row.isWrong(), row.loaded(), row.multiplied});
            }
        }
    });
    return mask;
}

void addDiscarded(PaddingMask& mask, const Origins& origins,
                  std::span<const DiscardedResult> discarded)
{
    const Problem& problem = origins.problem();
    const WeightIndex weights(problem);
    const auto isOurs = [&](const TracedTerm& term) {
        return term.weight.is(Role::Weights) && term.weight.element >= 0
               && weights.place(term.weight.element).filter == mask.filter;
    };
    for (const DiscardedResult& result : discarded) {
        if (result.filter != mask.filter)
            continue;
        mask.outputs.push_back(-1);
        std::vector<MaskCell>& column =
            mask.cells.emplace_back(size_t(problem.groupChannels() * mask.taps));
        for (const TracedTerm& term : recipeOf(origins, result.value).terms) {
            if (!isOurs(term))
                continue;
            const WeightPlace place = weights.place(term.weight.element);
            column[size_t(place.channel * mask.taps + place.tap)] = {
                TapUse::Discarded, false, term.input.entered, term.multiplied};
        }
    }
}

} // namespace convscope

#include "analysis/Usage.h"

namespace convscope {

Usage usageOf(const Origins& origins)
{
    enum Mark : std::uint8_t { Used = 1, Factor = 2 };
    const Lineage& lineage = origins.lineage();
    // Not bytes, which the compiler would have to take for aliases of everything else.
    std::vector<Mark> marks(lineage.cursor().next);
    const auto mark = [all = marks.data()](Tag tag, Mark as) { all[tag] = Mark(all[tag] | as); };
    for (const OutputWrite& write : origins.outline().writes)
        mark(write.stored.tag, Used);
    for (const TemporaryWrite& write : origins.outline().handedOn)
        mark(write.tag, Factor);

    Usage usage;
    for (Tag end = lineage.cursor().next; end > UnwrittenTag + 1;) {
        const std::span<const Node> nodes = lineage.runBefore(end);
        for (const Node* node = nodes.data() + nodes.size(); node-- != nodes.data();) {
            const Tag tag = --end;
            const Mark own = marks[tag];
            if (own == Used && node->kind == NodeKind::Sum) {
                mark(node->first, Used);
                mark(node->second, Used);
                continue;
            }
            const bool isProduct = node->kind == NodeKind::Product;
            if ((own & Factor) != 0 && !isProduct && tag > UnwrittenTag)
                usage.factors.push_back(tag);
            // A comparison is consumed by a select, which the lineage does not record.
            if (!node->hasFirst() || (node->kind == NodeKind::Opaque && (own & Used) == 0))
                continue;
            if ((own & Used) == 0)
                usage.unused.push_back(tag);
            if (isProduct) {
                marks[node->first] = marks[node->second] = Mark(Used | Factor);
                continue;
            }
            mark(node->first, Used);
            if (node->hasSecond())
                mark(node->second, Used);
        }
    }
    std::ranges::reverse(usage.unused);
    return usage;
}

} // namespace convscope

#include "debugger/Kinship.h"

#include <set>

namespace convscope {
namespace {

/// Marks nodes of one lineage. Operands come before what is made of them, so one pass finds every
/// descendant, and one pass backwards every ancestor.
class Kinship {
public:
    Kinship(const Origins& origins, const Pointee& pointee)
        : m_origins(origins)
        , m_lineage(origins.lineage())
        , m_pointee(pointee)
        , m_marks(m_lineage.cursor().next)
    {
    }

    void seed(const std::vector<std::vector<Cell>>* cells)
    {
        const Index index = m_pointee.index;
        const auto isLeafOf = [&](Role role) {
            return [&, role](Tag tag, const Node& node) {
                const Origin origin = node.kind == NodeKind::Element ? m_origins.of(tag) : Origin();
                return origin.is(role) && origin.element == index;
            };
        };
        switch (m_pointee.kind) {
        case Pointee::Output:
            if (const OutputWrite* const write = m_origins.outline().writeOf(index))
                mark(write->stored.tag, Source);
            return;
        case Pointee::Term:
            if (const OutputWrite* const write = m_origins.outline().writeOf(m_pointee.term.output))
                forEachTerm(*write, Visited, [&](Tag product, Index weight) {
                    if (weight == m_pointee.term.weight)
                        mark(product, Seed);
                });
            return;
        case Pointee::Input:
            return seedWhere(isLeafOf(Role::Input));
        case Pointee::Weight:
            return seedWhere(isLeafOf(Role::Weights));
        case Pointee::Cell:
            return seedCell(*cells);
        case Pointee::Lane: {
            // What a thread loads is for the whole group. Its own work is what it multiplies.
            const auto multiplies = [&](Tag, const Node& node) {
                return node.lane == index && node.kind == NodeKind::Product;
            };
            seedWhere(multiplies);
            if (std::ranges::count(m_marks, Seed) == 0)
                seedWhere([&](Tag, const Node& node) { return node.lane == index; });
            return;
        }
        case Pointee::Line:
            for (const OutputWrite& write : m_origins.outline().writes) {
                if (lineOf(write.step) == m_pointee.line)
                    mark(write.stored.tag, Source);
            }
            return seedWhere(
                [&](Tag, const Node& node) { return lineOf(node.step) == m_pointee.line; });
        case Pointee::Nothing:
            return;
        }
    }

    void spread()
    {
        for (Tag tag = UnwrittenTag + 1; tag < m_marks.size(); ++tag) {
            const Node& node = m_lineage[tag];
            forEachOperand(node, [&](Tag operand) { m_marks[tag] |= m_marks[operand] & Result; });
            // A value's kin include whatever it is multiplied by.
            if (node.kind == NodeKind::Product && (m_marks[tag] & Result) != 0
                && m_origins.of(node.first).kind != Origin::Computed
                && m_origins.of(node.second).kind != Origin::Computed)
                m_marks[tag] |= Source;
        }
        for (auto tag = Tag(m_marks.size() - 1); tag > UnwrittenTag; --tag) {
            if ((m_marks[tag] & Source) != 0)
                forEachOperand(m_lineage[tag], [&](Tag operand) { mark(operand, Source); });
        }
    }

    void collect(Highlight& highlight, const std::vector<std::vector<Cell>>* cells, Index filter)
    {
        std::set<int> lanes;
        std::vector<bool> steps(m_origins.outline().steps.size());
        std::vector<Staging> stagings;
        for (Tag tag = UnwrittenTag + 1; tag < m_marks.size(); ++tag) {
            if (!isLit(tag))
                continue;
            const Node& node = m_lineage[tag];
            steps[node.step] = true;
            if (node.kind == NodeKind::Product || (m_marks[tag] & Seed) == Seed)
                lanes.insert(node.lane);
            if (node.kind == NodeKind::Copy)
                stagings.push_back(stagingOf(node));
            if (node.kind == NodeKind::Element || node.kind == NodeKind::Pointer)
                addElement(highlight, m_origins.of(tag));
        }
        for (const OutputWrite& write : m_origins.outline().writes) {
            if (!isLit(write.stored.tag))
                continue;
            highlight.outputs.push_back(write.element);
            steps[size_t(write.step)] = true;
            lanes.insert(write.lane);
            if (m_origins.problem().filterOf(write.element) == filter) {
                forEachTerm(write, Seen, [&](Tag product, Index weight) {
                    if (isLit(product))
                        highlight.terms.push_back({write.element, weight});
                });
            }
        }
        std::set<SourceLine> lines;
        for (size_t step = 0; step < steps.size(); ++step) {
            if (steps[step])
                lines.insert(lineOf(Index(step)));
        }
        highlight.lines.insert(highlight.lines.end(), lines.begin(), lines.end());
        if (cells) {
            highlight.lanes.assign(lanes.begin(), lanes.end());
            std::ranges::sort(stagings);
            addCells(highlight, *cells, stagings);
        }
    }

private:
    using Marks = std::uint8_t;
    /// What it is made of is lit; what is made of it is lit; both.
    static constexpr Marks Source = 1;
    static constexpr Marks Result = 2;
    static constexpr Marks Seed = Source | Result | 4;
    /// A walk through an output's sum has been here: to find a seed, or to list the terms.
    static constexpr Marks Visited = 8;
    static constexpr Marks Seen = 16;

    /// One store to a cell. A packed word's is repeated for each field that is taken out of it, so
    /// its tag alone would not tell.
    struct Staging {
        CellPlace place;
        std::uint32_t step = 0;

        auto operator<=>(const Staging&) const = default;
    };

    static Staging stagingOf(const Node& copy)
    {
        return {{copy.buffer, copy.address()}, copy.step};
    }

    /// An operand that was masked away has no part in the value.
    template <class Visit>
    static void forEachOperand(const Node& node, const Visit& visit)
    {
        if (node.hasFirst() && node.kind != NodeKind::Masked)
            visit(node.first);
        if (node.hasSecond())
            visit(node.second);
    }

    static void addElement(Highlight& highlight, const Origin& origin)
    {
        if (origin.element < 0 || origin.kind == Origin::Padding)
            return;
        if (origin.role == Role::Input)
            highlight.inputs.push_back(origin.element);
        else if (origin.role == Role::Weights)
            highlight.weights.push_back(origin.element);
        else if (origin.role == Role::Output)
            highlight.outputs.push_back(origin.element);
    }

    void mark(Tag tag, Marks marks)
    {
        if (tag > UnwrittenTag)
            m_marks[tag] |= marks;
    }
    bool isLit(Tag tag) const { return (m_marks[tag] & Seed) != 0; }
    SourceLine lineOf(Index step) const { return m_origins.outline().steps[size_t(step)].line; }

    template <class Test>
    void seedWhere(const Test& test)
    {
        for (Tag tag = UnwrittenTag + 1; tag < m_marks.size(); ++tag) {
            if (test(tag, m_lineage[tag]))
                mark(tag, Seed);
        }
    }

    void seedCell(const std::vector<std::vector<Cell>>& cells)
    {
        const auto [buffer, address] = m_pointee.cell;
        if (size_t(buffer) >= cells.size() || size_t(address) >= cells[size_t(buffer)].size())
            return;
        const Tag held = cells[size_t(buffer)][size_t(address)].tag;
        mark(held, Seed);
        if (m_lineage[held].kind == NodeKind::Copy) {
            seedWhere([staging = stagingOf(m_lineage[held])](Tag, const Node& node) {
                return node.kind == NodeKind::Copy && stagingOf(node) == staging;
            });
        }
    }

    /// Each product of a weight in an output's sum. A walk marks its way with `trail`.
    template <class Visit>
    void forEachTerm(const OutputWrite& write, Marks trail, const Visit& visit)
    {
        std::vector<Tag> pending{write.stored.tag};
        while (!pending.empty()) {
            const Tag tag = pending.back();
            pending.pop_back();
            if (tag <= UnwrittenTag || (m_marks[tag] & trail) != 0)
                continue;
            mark(tag, trail);
            const Node& node = m_lineage[tag];
            forEachOperand(node, [&](Tag operand) {
                const Origin origin =
                    node.kind == NodeKind::Product ? m_origins.of(operand) : Origin();
                if (origin.is(Role::Weights))
                    visit(tag, origin.element);
                else if (node.kind != NodeKind::Product || origin.kind == Origin::Computed)
                    pending.push_back(operand);
            });
        }
    }

    void addCells(Highlight& highlight, const std::vector<std::vector<Cell>>& cells,
                  const std::vector<Staging>& stagings) const
    {
        for (size_t buffer = 0; buffer < cells.size(); ++buffer) {
            for (size_t address = 0; address < cells[buffer].size(); ++address) {
                const Tag tag = cells[buffer][address].tag;
                if (isLit(tag)
                    || (m_lineage[tag].kind == NodeKind::Copy
                        && std::ranges::binary_search(stagings, stagingOf(m_lineage[tag]))))
                    highlight.cells.push_back({int(buffer), Index(address)});
            }
        }
    }

    const Origins& m_origins;
    const Lineage& m_lineage;
    const Pointee& m_pointee;
    std::vector<Marks> m_marks;
};

} // namespace

void addKin(Highlight& highlight, const Pointee& pointee, const Origins& origins,
            const std::vector<std::vector<Cell>>* cells, Index selectedFilter)
{
    Kinship kinship(origins, pointee);
    kinship.seed(cells);
    kinship.spread();
    kinship.collect(highlight, cells, selectedFilter);
}

} // namespace convscope

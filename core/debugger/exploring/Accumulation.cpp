#include "debugger/exploring/Accumulation.h"

#include <numeric>

namespace convscope {
namespace {

/// One use of a node. A value that is added twice has two.
struct SumPart {
    enum Kind : std::uint8_t {
        Product,
        Addend,
        Addition,
        /// Of one operand: a copy, a rounding, an activation.
        Passage,
    };

    Tag tag = PlainTag;
    /// Negative for the stored value.
    Index parent = -1;
    /// Something is added to it later, so it is not the sum's ending.
    bool isInner = false;
    Kind kind = Addend;
    /// The node at whose making it counts: for a term, the addition that takes it.
    Tag time = PlainTag;

    /// Over the operands that have counted so far.
    long double held = 0;
    Index partialSums = 0;
    bool hasNewTerm = false;

    bool isTerm() const { return kind <= Addend; }
};

class Accumulator {
public:
    Accumulator(const Case& data, const Origins& origins, const TermReport& terms)
        : m_data(data)
        , m_origins(origins)
        , m_lineage(origins.lineage())
        , m_parts{{terms.write->stored.tag}}
    {
        for (Index i = 0; i < std::ssize(terms.rows); ++i) {
            if (const TermRow& row = terms.rows[size_t(i)]; row.input)
                m_rows.emplace(RowKey{row.multiplied.step, row.isAddend ? -1 : row.factor.element,
                                      row.input->element},
                               i);
        }
        // A value that is added to itself again and again has more uses than nodes.
        for (size_t i = 0; i < m_parts.size(); ++i)
            expand(i, m_parts.size() < 2 * size_t(m_lineage.cursor().next));
    }

    /// A lineage holds no values, so the unit runs again to show them.
    void watch(Unit& unit)
    {
        std::vector<bool> wanted(m_lineage.cursor().next);
        for (const SumPart& part : m_parts) {
            wanted[part.tag] = true;
            if (part.kind == SumPart::Product)
                wanted[m_lineage[part.tag].first] = wanted[m_lineage[part.tag].second] = true;
        }
        Lineage again;
        const auto note = [&](const Step& step) {
            for (const Access& access : step.accesses) {
                if (access.tag > UnwrittenTag && access.tag < wanted.size() && wanted[access.tag])
                    m_seen.try_emplace(access.tag, access.value);
            }
            return again.cursor().step <= m_lineage[m_parts[0].tag].step;
        };
        unit.run(again, note, 0);
    }

    std::vector<GrowthPoint> points()
    {
        std::vector<size_t> order(m_parts.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, {},
                          [this](size_t i) { return std::pair(m_parts[i].time, m_parts[i].tag); });
        for (const size_t i : order)
            count(m_parts[i]);
        return std::move(m_points);
    }

private:
    /// The step of the product, the weight and the input.
    using RowKey = std::array<Index, 3>;

    /// As `recipeOf` tells terms from the rest.
    std::pair<SumPart::Kind, std::vector<Tag>> classify(Tag tag) const
    {
        const Node& node = m_lineage[tag];
        const auto scales = [&](Tag factor, Tag other) {
            return isConstant(factor) && !m_origins.of(other).is(Role::Weights);
        };
        if (node.kind == NodeKind::Product) {
            if (scales(node.first, node.second) || scales(node.second, node.first))
                return {SumPart::Passage, {isConstant(node.first) ? node.second : node.first}};
            return {SumPart::Product, {}};
        }
        if (m_origins.of(tag).kind != Origin::Computed || !node.hasFirst()
            || node.kind == NodeKind::Opaque || node.kind == NodeKind::Packed)
            return {SumPart::Addend, {}};
        if (node.kind != NodeKind::Sum)
            return {SumPart::Passage, {node.kind == NodeKind::Masked ? node.second : node.first}};
        const auto isNoTerm = [this](Tag operand) {
            return operand == ZeroTag || (m_data.problem.requantization && isConstant(operand));
        };
        const bool activates = node.first != node.second
                               && rootOf(m_lineage, node.first) == rootOf(m_lineage, node.second);
        if (activates || isNoTerm(node.first) || isNoTerm(node.second))
            return {SumPart::Passage, {isNoTerm(node.second) ? node.first : node.second}};
        return {SumPart::Addition, {node.first, node.second}};
    }

    bool isConstant(Tag tag) const { return m_lineage[tag].kind == NodeKind::Constant; }

    void expand(size_t index, bool mayGrow)
    {
        SumPart& part = m_parts[index];
        const auto [kind, operands] = classify(part.tag);
        part.kind = mayGrow ? kind : SumPart::Addend;
        part.time = part.tag;
        if (part.isTerm() && part.parent >= 0 && !beginsSum(index))
            part.time = m_parts[size_t(part.parent)].tag;
        const bool isInner = part.isInner || kind == SumPart::Addition;
        for (size_t i = 0; mayGrow && i < operands.size(); ++i)
            m_parts.push_back({operands[i], Index(index), isInner});
    }

    /// Of two terms that are added to each other, the earlier was the sum until then.
    bool beginsSum(size_t index) const
    {
        const SumPart& part = m_parts[index];
        const SumPart& parent = m_parts[size_t(part.parent)];
        if (parent.kind != SumPart::Addition)
            return true;
        const Node& node = m_lineage[parent.tag];
        const Tag other = node.first == part.tag ? node.second : node.first;
        return part.tag < other && classify(other).first <= SumPart::Addend;
    }

    std::optional<double> seen(Tag tag) const
    {
        const auto found = m_seen.find(tag);
        return found == m_seen.end() ? std::nullopt : std::optional(found->second);
    }

    /// An element counts as the case has it, so that rounding it on the way shows as an error.
    long double operandValue(Tag tag) const
    {
        const Origin origin = m_origins.of(tag);
        if (const std::optional<double> value = tensorValue(m_data, origin);
            value && !origin.packed) {
            const double own = *value + origin.value;
            // A kernel may keep bytes moved by 128, to have the sign that its instruction takes.
            const bool isMoved =
                m_data.problem.isInteger() && std::abs(seen(tag).value_or(own) - own) == 128;
            return isMoved ? *seen(tag) : own;
        }
        const bool isPlain = origin.kind == Origin::Padding || origin.kind == Origin::Constant;
        return seen(tag).value_or(isPlain ? origin.value : NAN);
    }

    Index takeRow(const SumPart& part)
    {
        RowKey key{-1, -1, m_origins.of(part.tag).element};
        if (const Node& node = m_lineage[part.tag]; part.kind == SumPart::Product) {
            Origin input = m_origins.of(node.first);
            Origin weight = m_origins.of(node.second);
            if (input.is(Role::Weights))
                std::swap(input, weight);
            key = {node.step, weight.element, input.element};
        }
        const auto row = m_rows.extract(key);
        return row ? row.mapped() : -1;
    }

    /// Whether one value is the other in a narrower type.
    bool isNarrowing(double from, double to) const
    {
        if (m_data.problem.isInteger())
            return roundedTo(DType::I16, from) == to || roundedTo(DType::I32, from) == to
                   || std::clamp<double>(from, INT16_MIN, INT16_MAX) == to;
        return std::ranges::any_of(std::array{DType::F32, DType::F16, DType::BF16},
                                   [&](DType type) { return roundedTo(type, from) == to; });
    }

    void count(SumPart& part)
    {
        const Event event = m_origins.eventOf(part.time);
        std::optional<double> shown = seen(part.tag);
        if (part.isTerm()) {
            const Node& node = m_lineage[part.tag];
            part.held = part.kind == SumPart::Product
                            ? operandValue(node.first) * operandValue(node.second)
                            : operandValue(part.tag);
            m_exact += part.held;
            m_total += part.held;
            // A spare lane's product, of two zeros, is nobody's term.
            if (const Index row = takeRow(part); row >= 0 || part.held != 0) {
                m_points.push_back({.row = row, .value = double(part.held), .event = event});
                part.hasNewTerm = true;
            }
            if (part.kind == SumPart::Addend && part.time == part.tag)
                shown = shown.value_or(double(part.held));
        } else if (part.kind == SumPart::Addition && part.partialSums > 1 && !part.hasNewTerm) {
            m_points.push_back({.kind = GrowthPoint::Join, .event = event});
        } else if (part.kind == SumPart::Passage && shown) {
            countPassage(part, *shown, event);
        }

        const bool isSum = part.time == part.tag;
        m_partialSums += (isSum ? 1 : 0) - part.partialSums;
        if (shown) {
            m_total = m_partialSums == 1 && isSum ? *shown : m_total + (*shown - part.held);
            part.held = *shown;
        }
        if (!m_points.empty() && (part.hasNewTerm || !part.isTerm()))
            settle(m_points.back(), shown && isSum);
        if (part.parent >= 0) {
            SumPart& parent = m_parts[size_t(part.parent)];
            parent.held += part.held;
            parent.partialSums += isSum ? 1 : 0;
            parent.hasNewTerm = parent.hasNewTerm || (!isSum && part.hasNewTerm);
        }
    }

    void countPassage(const SumPart& part, double shown, const Event& event)
    {
        const auto from = double(part.held);
        m_narrows = m_narrows || (part.isInner && m_lineage[part.tag].kind == NodeKind::Function);
        if (shown == from || std::isnan(from) || (m_narrows && isNarrowing(from, shown)))
            return;
        m_exact += shown - part.held;
        m_points.push_back({.kind = GrowthPoint::Change, .event = event});
    }

    void settle(GrowthPoint& point, bool isShown)
    {
        point.exact = double(m_exact);
        point.partialSums = m_partialSums;
        if (!isShown)
            return;
        point.held = double(m_total);
        point.error = double(m_total - m_exact);
        const double lost = point.error - m_error;
        const bool saturated = *point.held == INT16_MAX || *point.held == INT16_MIN;
        point.overflows |= m_data.problem.isInteger()
                               ? lost != 0 && (std::fmod(lost, 1 << 16) == 0 || saturated)
                               : std::isinf(*point.held) && std::isinf(lost);
        m_error = point.error;
    }

    const Case& m_data;
    const Origins& m_origins;
    const Lineage& m_lineage;
    /// Each after its parent.
    std::vector<SumPart> m_parts;
    std::multimap<RowKey, Index> m_rows;
    std::unordered_map<Tag, double> m_seen;

    std::vector<GrowthPoint> m_points;
    long double m_exact = 0;
    long double m_total = 0;
    double m_error = 0;
    Index m_partialSums = 0;
    /// The kernel passes its sum through a function as it goes. If it does not, a rounding at the
    /// end is the output's and not the accumulator's.
    bool m_narrows = false;
};

} // namespace

std::optional<double> tensorValue(const Case& data, const Origin& origin)
{
    if (origin.kind != Origin::Element || origin.element < 0
        || std::ranges::count(data.operandRoles(), origin.role) == 0)
        return std::nullopt;
    return data.operand(origin.role).at(origin.element);
}

std::vector<GrowthPoint> accumulationOf(const Run& run, const Position& unit,
                                        const Origins& origins, const TermReport& terms)
{
    Accumulator accumulator(run.data, origins, terms);
    accumulator.watch(*run.program->startUnit(unit.stage, unit.unit, Tracing::Lineage));
    return accumulator.points();
}

} // namespace convscope

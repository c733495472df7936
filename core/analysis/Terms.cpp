#include "analysis/Terms.h"

namespace convscope {
namespace {

class RecipeReader {
public:
    RecipeReader(const Origins& origins, Tag value)
        : m_origins(origins)
        , m_pending{value}
    {
        m_recipe.terms.reserve(size_t(origins.problem().termCount()));
    }

    Recipe read()
    {
        // A value that is added to itself again and again has more paths than nodes.
        size_t budget = 2 * size_t(m_origins.lineage().cursor().next);
        for (; !m_pending.empty() && budget > 0; --budget) {
            const Tag tag = m_pending.back();
            m_pending.pop_back();
            visit(tag);
        }
        m_recipe.complete = m_recipe.complete && budget > 0;
        std::ranges::reverse(m_recipe.terms);
        return std::move(m_recipe);
    }

private:
    void visit(Tag tag)
    {
        const Node& node = m_origins.lineage()[tag];
        switch (node.kind) {
        case NodeKind::Zero:
            return;
        case NodeKind::Sum:
            // (x + |x|) / 2 is an activation, and not each term twice.
            if (node.first == node.second
                || rootOf(m_origins.lineage(), node.first)
                       != rootOf(m_origins.lineage(), node.second))
                m_pending.push_back(node.first);
            [[fallthrough]];
        case NodeKind::Masked:
            return m_pending.push_back(node.second);
        case NodeKind::Copy:
        case NodeKind::Function:
            return m_pending.push_back(node.first);
        case NodeKind::Product:
            return visitProduct(tag, node);
        case NodeKind::Opaque:
            m_recipe.complete = false;
            return;
        default:
            // A sum that an earlier stage made has terms that are not in this lineage.
            if (const Origin origin = m_origins.of(tag);
                origin.kind == Origin::Computed || origin.packed > 0)
                m_recipe.complete = false;
            else if (origin.kind != Origin::Padding && !isForRequantising(origin))
                m_recipe.addends.push_back(origin);
        }
    }

    /// A zero point, or half a step for rounding. Whether it is right shows in the value.
    bool isForRequantising(const Origin& addend) const
    {
        return addend.kind == Origin::Constant && m_origins.problem().requantization;
    }

    void visitProduct(Tag tag, const Node& node)
    {
        TracedTerm& term = m_recipe.terms.emplace_back();
        m_origins.fill(term.input, node.first);
        m_origins.fill(term.weight, node.second);
        term.multiplied = m_origins.eventOf(tag);
        if (!takeProduct(term.input, term.weight, node))
            m_recipe.terms.pop_back();
    }

    /// Puts the factors in their places, and returns whether the product is a term.
    bool takeProduct(Origin& input, Origin& weight, const Node& node)
    {
        const auto either = [&](Origin::Kind kind) {
            return input.kind == kind || weight.kind == kind;
        };
        if (input.packed > 0 || weight.packed > 0) {
            m_recipe.complete = false;
            return false;
        }
        if (input.is(Role::Weights))
            std::swap(input, weight);
        if (either(Origin::Padding) && !weight.is(Role::Weights))
            return false;
        if (!either(Origin::Computed) && (!either(Origin::Constant) || weight.is(Role::Weights)))
            return true;
        // A sum times a constant keeps its terms. Whether the scale is right shows in the value.
        if (either(Origin::Constant) && !weight.is(Role::Weights))
            m_pending.push_back(weight.kind == Origin::Constant ? node.first : node.second);
        else
            m_recipe.complete = false;
        return false;
    }

    const Origins& m_origins;
    std::vector<Tag> m_pending;
    Recipe m_recipe;
};

TermStatus statusOf(const TermRow& row)
{
    const bool wanted = row.required.value_or(NoInput) != NoInput;
    if (!row.input || row.input->kind == Origin::Padding)
        return wanted ? TermStatus::Missing : TermStatus::Right;
    if (!wanted)
        return TermStatus::Extra;
    const bool same = row.input->is(row.isAddend ? Role::Bias : Role::Input)
                      && row.input->element == row.required;
    return same ? TermStatus::Right : TermStatus::Replaced;
}

void placeTerms(std::vector<TermRow>& rows, std::span<const TracedTerm> terms,
                const Problem& problem)
{
    // The required rows are in the order of their weights' places.
    const WeightIndex index(problem);
    const Index taps = volume(problem.kernelExtents());
    const auto required = size_t(problem.groupChannels() * taps);
    size_t last = 0;
    const auto rowFor = [&](const Origin& weight) -> TermRow* {
        if (!weight.is(Role::Weights) || weight.element < 0)
            return nullptr;
        // Most kernels take the terms in that order too, which saves the divisions.
        if (++last >= required || rows[last].factor.element != weight.element) {
            const WeightPlace place = index.place(weight.element);
            last = size_t(place.channel * taps + place.tap);
        }
        return rows[last].factor.element == weight.element ? &rows[last] : nullptr;
    };
    // If a weight is used more than once, its row goes to the right use, or else to a real one.
    const auto claim = [](const TermRow& row, const Origin& input) {
        return input.is(Role::Input) && input.element == row.required ? 2
               : input.kind != Origin::Padding                        ? 1
                                                                      : 0;
    };
    for (const TracedTerm& term : terms) {
        TermRow* const row = rowFor(term.weight);
        if (!row || (row->input && claim(*row, term.input) <= claim(*row, *row->input))) {
            if (term.input.kind != Origin::Padding)
                rows.push_back(
                    {.factor = term.weight, .input = term.input, .multiplied = term.multiplied});
            continue;
        }
        std::optional<TermRow> ousted;
        if (row->input && row->input->kind != Origin::Padding)
            ousted = {.factor = row->factor, .input = row->input, .multiplied = row->multiplied};
        row->factor = term.weight;
        row->input = term.input;
        row->multiplied = term.multiplied;
        if (ousted)
            rows.push_back(*ousted);
    }
}

void placeAddends(std::vector<TermRow>& rows, const std::vector<Origin>& addends)
{
    const auto bias = size_t(std::ranges::find(rows, true, &TermRow::isAddend) - rows.begin());
    const bool hasBias = bias < rows.size();
    for (const Origin& addend : addends) {
        if (hasBias && !rows[bias].input && addend.is(Role::Bias))
            rows[bias].input = addend;
        else
            rows.push_back({.factor = addend, .isAddend = true, .input = addend});
    }
}

} // namespace

Recipe recipeOf(const Origins& origins, Tag value)
{
    return RecipeReader(origins, value).read();
}

TermReport requiredTermsReport(const Problem& problem, Index output)
{
    const auto element = [](Role role, Index index) {
        return Origin{.kind = Origin::Element, .role = role, .element = index};
    };
    TermReport report{.output = output};
    const std::vector<RequiredTerm> terms = requiredTerms(problem, output);
    report.rows.reserve(terms.size() + 1);
    report.rows.resize(terms.size(), {.factor = element(Role::Weights, 0)});
    for (size_t i = 0; i < terms.size(); ++i) {
        report.rows[i].factor.element = terms[i].weight;
        report.rows[i].required = terms[i].input;
    }
    if (problem.hasBias) {
        const Index filter = problem.filterOf(output);
        report.rows.push_back(
            {.factor = element(Role::Bias, filter), .isAddend = true, .required = filter});
    }
    return report;
}

TermReport compareTerms(const Origins& origins, const OutputWrite& write)
{
    Recipe recipe = recipeOf(origins, write.stored.tag);
    // A branch that clamps leaves a constant, and the sum that it tested is lost.
    const Problem& problem = origins.problem();
    if (recipe.terms.empty() && (problem.activation != Activation::None || problem.requantization))
        recipe.complete = false;
    TermReport report = compareTerms(problem, write.element, recipe);
    report.write = write;
    return report;
}

TermReport compareTerms(const Problem& problem, Index output, const Recipe& recipe)
{
    TermReport report = requiredTermsReport(problem, output);
    report.isCompared = true;
    report.complete = recipe.complete;
    placeTerms(report.rows, recipe.terms, problem);
    placeAddends(report.rows, recipe.addends);
    for (TermRow& row : report.rows) {
        row.status = statusOf(row);
        // A term that was not found may lie in the part that could not be read.
        if (!report.complete && !row.input)
            row.status = TermStatus::Unknown;
        const bool replaced = row.status == TermStatus::Replaced;
        report.missing += replaced || row.status == TermStatus::Missing ? 1 : 0;
        report.extra += replaced || row.status == TermStatus::Extra ? 1 : 0;
    }
    return report;
}

} // namespace convscope

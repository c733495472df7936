#include "debugger/reruns/Conditions.h"

#include <fmt/core.h>

#include <bit>
#include <set>

namespace convscope {
namespace {

/// The most that a rule may owe to chance.
constexpr double ChanceAllowed = 0.1;
constexpr size_t MostRules = 4;
/// How many words of bits the count of rival pairs may take. Beyond that it counts a sample.
constexpr size_t MostRivalWords = 50'000'000;

enum class Joint : std::uint8_t { And, Or };

std::uint64_t joined(Joint joint, std::uint64_t a, std::uint64_t b)
{
    return joint == Joint::And ? a & b : a | b;
}

size_t sizeOfJoin(Joint joint, const PointSet& a, const PointSet& b)
{
    size_t size = 0;
    for (size_t i = 0; i < a.size(); ++i)
        size += size_t(std::popcount(joined(joint, a[i], b[i])));
    return size;
}

size_t sizeOfSet(const PointSet& set)
{
    return sizeOfJoin(Joint::And, set, set);
}

struct Pair {
    Joint joint;
    const Condition* first;
    const Condition* second;

    int complexity() const
    {
        return int(first->form) + int(second->form) + int(first->isAboutProduct)
               + int(second->isAboutProduct);
    }
};

class RuleSearch {
public:
    explicit RuleSearch(const std::vector<Observation>& observations)
        : m_count(observations.size())
        , m_failing(pointsWhere(m_count, [&](size_t i) { return observations[i].fails; }))
        , m_failures(sizeOfSet(m_failing))
        , m_conditions(conditionsOver(observations))
    {
    }

    Rules run()
    {
        findSingles();
        if (m_rules.fitting.empty())
            findPairs();
        m_rules.isThin = m_rules.isThin && m_rules.fitting.empty();
        return m_rules;
    }

private:
    /// Whether `rivals` are few among the ways to place this many failures.
    bool beatsChance(double rivals) const
    {
        const size_t fewer = std::min(m_failures, m_count - m_failures);
        double ways = 1;
        for (size_t i = 0; i < fewer; ++i)
            ways *= double(m_count - i) / double(i + 1);
        return fewer > 1 && rivals <= ways * ChanceAllowed * (1 + 1e-9);
    }

    void accept(std::string text, std::initializer_list<const Condition*> parts)
    {
        for (const Condition* part : parts) {
            if (m_rules.fitting.empty() && !part->equality.empty()
                && std::ranges::count(m_rules.equalities, part->equality) == 0)
                m_rules.equalities.push_back(part->equality);
        }
        if (m_rules.fitting.size() < MostRules)
            m_rules.fitting.push_back(std::move(text));
    }

    void findSingles()
    {
        // A form's rivals are its own conditions and those of every simpler form.
        std::set<PointSet> rivals;
        std::map<RuleForm, size_t> rivalsUpTo;
        for (const Condition& condition : m_conditions) {
            if (sizeOfSet(condition.holds) == m_failures)
                rivals.insert(condition.holds);
            rivalsUpTo[condition.form] = rivals.size();
        }
        for (const Condition& condition : m_conditions) {
            if (condition.holds != m_failing)
                continue;
            if (!m_rules.fitting.empty() || beatsChance(double(rivalsUpTo[condition.form])))
                accept(condition.text, {&condition});
            else
                m_rules.isThin = true;
        }
    }

    /// The simplest condition for each set of points.
    std::vector<const Condition*> pairable() const
    {
        std::set<PointSet> seen;
        std::vector<const Condition*> parts;
        for (const Condition& condition : m_conditions) {
            const size_t size = sizeOfSet(condition.holds);
            if (condition.form != RuleForm::Remainder && size > 0 && size < m_count
                && seen.insert(condition.holds).second)
                parts.push_back(&condition);
        }
        return parts;
    }

    /// How many pairs hold at as many points as fail, and need both their parts for that.
    double rivalPairs(const std::vector<const Condition*>& parts) const
    {
        const size_t step = 1 + parts.size() * parts.size() * m_failing.size() / MostRivalWords;
        std::vector<const PointSet*> sets;
        for (const Condition* part : parts) {
            if (sizeOfSet(part->holds) != m_failures)
                sets.push_back(&part->holds);
        }
        double rivals = 1;
        for (size_t i = 0; i < sets.size(); ++i) {
            for (size_t j = i + 1 + i % step; j < sets.size(); j += step) {
                for (const Joint joint : {Joint::And, Joint::Or})
                    rivals +=
                        sizeOfJoin(joint, *sets[i], *sets[j]) == m_failures ? double(step) : 0;
            }
        }
        return rivals;
    }

    void findPairs()
    {
        const std::vector<const Condition*> parts = pairable();
        std::vector<Pair> pairs;
        for (const Joint joint : {Joint::And, Joint::Or}) {
            // A part of "and" holds at every failure, and a part of "or" at no pass.
            std::vector<const Condition*> usable;
            std::ranges::copy_if(parts, std::back_inserter(usable), [&](const Condition* part) {
                return part->holds != m_failing
                       && sizeOfJoin(joint, part->holds, m_failing) == m_failures;
            });
            for (size_t i = 0; i < usable.size(); ++i) {
                for (size_t j = i + 1; j < usable.size(); ++j) {
                    if (sizeOfJoin(joint, usable[i]->holds, usable[j]->holds) == m_failures)
                        pairs.push_back({joint, usable[i], usable[j]});
                }
            }
        }
        if (pairs.empty())
            return;
        const auto all = double(parts.size() * parts.size());
        if (!beatsChance(all) && !beatsChance(rivalPairs(parts))) {
            m_rules.isThin = true;
            return;
        }
        // Many pairs fit by patching one part with the other, so only the simplest are told.
        const int least = std::ranges::min(pairs, {}, &Pair::complexity).complexity();
        for (const Pair& pair : pairs) {
            if (pair.complexity() == least)
                accept(fmt::format("{} {} {}", pair.first->text,
                                   pair.joint == Joint::And ? "and" : "or", pair.second->text),
                       {pair.first, pair.second});
        }
    }

    size_t m_count;
    PointSet m_failing;
    size_t m_failures;
    std::vector<Condition> m_conditions;
    Rules m_rules;
};

} // namespace

Rules findRules(const std::vector<Observation>& observations)
{
    const auto failures = std::ranges::count(observations, true, &Observation::fails);
    if (failures == 0 || failures == std::ssize(observations))
        return {};
    return RuleSearch(observations).run();
}

} // namespace convscope

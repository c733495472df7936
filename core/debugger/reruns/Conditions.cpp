#include "debugger/reruns/Conditions.h"

#include <fmt/ranges.h>

#include <bit>
#include <charconv>
#include <set>

namespace convscope {
namespace {

constexpr Index LargestOddModulus = 128;
constexpr Index LargestRemainderModulus = 32;

/// Something that has a value at each point. The names are those of a launch file.
struct Quantity {
    std::string name;
    Shape values;
    /// For a define that is not a number: what each value stands for.
    std::vector<std::string> labels;
    bool isProduct = false;
    std::vector<std::string> equals;

    bool varies() const { return std::ranges::min(values) != std::ranges::max(values); }
};

std::vector<std::pair<std::string, Index>> namedSizes(const Problem& problem, bool isGrouped)
{
    std::vector<std::pair<std::string, Index>> sizes;
    const auto addAxes = [&](std::string_view prefix, auto valueOf) {
        for (size_t a = SpatialAxes; a-- > SpatialAxes - problem.rank;)
            sizes.emplace_back(fmt::format("{}{}", prefix, "DHW"[a]),
                               std::invoke(valueOf, problem.axes[a]));
    };
    // An attribute varies only if the user varied it, and the output's size then merely follows.
    addAxes("K", &Axis::kernel);
    addAxes("S", &Axis::stride);
    addAxes("D", &Axis::dilation);
    addAxes("P", &Axis::padBefore);
    addAxes("O", [&](const Axis& axis) { return problem.outputSize(axis); });
    sizes.insert(sizes.end(), {{"C", problem.channels},
                               {"K", problem.filters},
                               {"N", problem.batch},
                               {"G", problem.groups}});
    if (isGrouped)
        sizes.insert(sizes.end(),
                     {{"C/G", problem.groupChannels()}, {"K/G", problem.groupFilters()}});
    addAxes("", &Axis::input);
    return sizes;
}

Quantity defineQuantity(const std::string& name, const std::vector<Observation>& observations)
{
    Quantity numbers{name};
    Quantity words{name};
    for (const Observation& observation : observations) {
        const std::string& text = observation.defines.at(name);
        Index number = 0;
        if (std::from_chars(text.data(), &text[text.size()], number).ptr == &text[text.size()])
            numbers.values.push_back(number);
        words.values.push_back(std::ranges::find(words.labels, text) - words.labels.begin());
        if (words.values.back() == std::ssize(words.labels))
            words.labels.push_back(text);
    }
    return numbers.values.size() == observations.size() ? numbers : words;
}

/// A product says something new only if two of its factors vary, and no other has just those.
void addProducts(std::vector<Quantity>& quantities, size_t count)
{
    const std::vector<std::vector<std::string_view>> products{{"OD", "OH", "OW"},
                                                              {"D", "H", "W"},
                                                              {"C", "KD", "KH", "KW"},
                                                              {"KD", "KH", "KW"},
                                                              {"N", "OD", "OH", "OW"},
                                                              {"N", "K"},
                                                              {"C", "K"},
                                                              {"C", "D", "H", "W"},
                                                              {"K", "OD", "OH", "OW"},
                                                              {"C/G", "KD", "KH", "KW"},
                                                              {"N", "K", "OD", "OH", "OW"}};
    std::set<std::set<std::string_view>> seen;
    for (const auto& factors : products) {
        Quantity product{.values = Shape(count, 1), .isProduct = true};
        std::set<std::string_view> varying;
        for (const std::string_view name : factors) {
            const auto factor = std::ranges::find(quantities, name, &Quantity::name);
            if (factor == quantities.end())
                continue;
            if (factor->varies())
                varying.insert(name);
            product.name += (product.name.empty() ? "" : "*") + factor->name;
            std::ranges::transform(product.values, factor->values, product.values.begin(),
                                   std::multiplies());
        }
        if (varying.size() > 1 && seen.insert(varying).second)
            quantities.push_back(std::move(product));
    }
}

/// Those that vary, with any that are equal at every point as one.
std::vector<Quantity> quantitiesOver(const std::vector<Observation>& observations)
{
    std::vector<Quantity> all;
    const bool isGrouped = std::ranges::any_of(
        observations, [](const Observation& each) { return each.problem.groups > 1; });
    for (const Observation& observation : observations) {
        const auto sizes = namedSizes(observation.problem, isGrouped);
        all.resize(sizes.size());
        for (size_t i = 0; i < sizes.size(); ++i) {
            all[i].name = sizes[i].first;
            all[i].values.push_back(sizes[i].second);
        }
    }
    addProducts(all, observations.size());
    for (const auto& [name, value] : observations[0].defines)
        all.push_back(defineQuantity(name, observations));

    std::vector<Quantity> distinct;
    for (Quantity& quantity : all) {
        if (!quantity.varies())
            continue;
        const auto same = std::ranges::find(distinct, quantity.values, &Quantity::values);
        if (same == distinct.end() || !quantity.labels.empty())
            distinct.push_back(std::move(quantity));
        else if (!quantity.isProduct)
            same->equals.push_back(quantity.name);
    }
    return distinct;
}

class ConditionList {
public:
    void addAbout(const Quantity& quantity)
    {
        const std::set<Index> distinct(quantity.values.begin(), quantity.values.end());
        for (const Index value : distinct) {
            const auto is = [value](Index x) { return x == value; };
            if (!quantity.isProduct)
                addBoth(RuleForm::Value, quantity, is,
                        quantity.labels.empty() ? std::to_string(value)
                                                : quantity.labels[size_t(value)]);
        }
        if (!quantity.labels.empty())
            return;
        addThresholds(quantity, distinct);
        const Index largest = *distinct.rbegin();
        for (Index m = Index(std::bit_floor(std::uint64_t(std::max<Index>(largest, 1)))); m > 1;
             m /= 2)
            addRemainder(RuleForm::PowerOfTwo, quantity, distinct, m, 0);
        for (Index m = std::min(largest, LargestOddModulus); m > 2; --m) {
            if (!std::has_single_bit(std::uint64_t(m)))
                addRemainder(RuleForm::Multiple, quantity, distinct, m, 0);
        }
        for (Index m = 3; m <= LargestRemainderModulus && !quantity.isProduct; m += m < 8 ? 1 : m) {
            for (Index remainder = 1; remainder < m; ++remainder)
                addRemainder(RuleForm::Remainder, quantity, distinct, m, remainder);
        }
    }

    void addBetween(const Quantity& a, const Quantity& b, bool isFirstWayRound)
    {
        const auto addRelation = [&](std::string_view words, auto holds) {
            add(RuleForm::Relation, a, fmt::format("{} {}", words, b.name),
                [&](size_t i) { return holds(a.values[i], b.values[i]); });
        };
        const auto isMultiple = [](Index x, Index y) { return y > 0 && x % y == 0; };
        addRelation("more than", std::greater());
        addRelation("at least", std::greater_equal());
        if (isFirstWayRound) {
            addRelation("not equal to", std::not_equal_to());
            addRelation("equal to", std::equal_to());
        }
        addRelation("not a multiple of", std::not_fn(isMultiple));
        addRelation("a multiple of", isMultiple);
    }

    std::vector<Condition> take()
    {
        std::ranges::stable_sort(m_conditions, {}, &Condition::form);
        return std::move(m_conditions);
    }

private:
    void add(RuleForm form, const Quantity& quantity, std::string_view predicate,
             const std::function<bool(size_t)>& holds)
    {
        m_conditions.push_back(
            {form, fmt::format("{} is {}", quantity.name, predicate),
             pointsWhere(quantity.values.size(), holds), quantity.isProduct,
             quantity.equals.empty()
                 ? ""
                 : fmt::format("{} = {}", quantity.name, fmt::join(quantity.equals, " = "))});
    }

    template <class Test>
    void addBoth(RuleForm form, const Quantity& quantity, Test test, const std::string& predicate)
    {
        add(form, quantity, "not " + predicate,
            [&](size_t i) { return !test(quantity.values[i]); });
        add(form, quantity, predicate, [&](size_t i) { return test(quantity.values[i]); });
    }

    /// A threshold names a value at which it holds, and claims nothing of the gap beside that. One
    /// that would hold at a single value is said as that value.
    void addThresholds(const Quantity& quantity, const std::set<Index>& distinct)
    {
        for (const Index value : distinct) {
            if (!quantity.isProduct && (value == *distinct.begin() || value == *distinct.rbegin()))
                continue;
            add(RuleForm::Threshold, quantity, fmt::format("{} or more", value),
                [&](size_t i) { return quantity.values[i] >= value; });
            add(RuleForm::Threshold, quantity, fmt::format("{} or less", value),
                [&](size_t i) { return quantity.values[i] <= value; });
        }
    }

    /// One value shows no period, and any two have some period in common.
    void addRemainder(RuleForm form, const Quantity& quantity, const std::set<Index>& distinct,
                      Index modulus, Index remainder)
    {
        const auto test = [=](Index x) { return x % modulus == remainder; };
        const Index inside = std::ranges::count_if(distinct, test);
        if (inside < (form == RuleForm::Remainder ? 3 : 2) || std::ssize(distinct) - inside < 2)
            return;
        addBoth(form, quantity, test,
                remainder == 0 ? fmt::format("a multiple of {}", modulus)
                               : fmt::format("{} more than a multiple of {}", remainder, modulus));
    }

    std::vector<Condition> m_conditions;
};

} // namespace

PointSet pointsWhere(size_t count, const std::function<bool(size_t)>& holds)
{
    PointSet set((count + 63) / 64);
    for (size_t i = 0; i < count; ++i)
        set[i / 64] |= std::uint64_t(holds(i)) << i % 64;
    return set;
}

std::vector<Condition> conditionsOver(const std::vector<Observation>& observations)
{
    const std::vector<Quantity> quantities = quantitiesOver(observations);
    ConditionList list;
    for (const Quantity& quantity : quantities) {
        list.addAbout(quantity);
        for (const Quantity& other : quantities) {
            if (&other != &quantity && !other.isProduct && other.labels.empty()
                && quantity.labels.empty())
                list.addBetween(quantity, other, quantity.isProduct || &quantity < &other);
        }
    }
    return list.take();
}

} // namespace convscope

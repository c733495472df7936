// The same bytes, read or written in another axis order or without their strides.
#include "diagnosis/Causes.h"

#include "problem/Backward.h"

#include <fmt/core.h>

#include <numeric>
#include <set>

namespace convscope {
namespace {

Layout layoutInMemory(const Case& data, Role role)
{
    if (const auto stored = data.inMemory.find(role); stored != data.inMemory.end())
        return stored->second.layout();
    return Layout(role == Role::Output ? data.problem.outputShape() : data.operand(role).shape());
}

std::string lettersOf(const Problem& problem, Role role)
{
    if (problem.gradient == Gradient::Weights)
        return role == Role::Output ? outputLetters(problem) : axisLetters("CN", problem.rank);
    if (role != Role::Weights || problem.op != Op::Local)
        return axisLetters(role != Role::Weights               ? "NC"
                           : forwardOf(problem).op == Op::Conv ? "OI"
                                                               : "IO",
                           problem.rank);
    // Lower-case letters would mean blocks, so a position's axes are Z, Y and X.
    return (problem.groups > 1 ? "G" : "") + std::string("ZYX").substr(SpatialAxes - problem.rank)
           + axisLetters("I", problem.rank) + 'O';
}

struct Order {
    AxisOrder order;
    bool isRare;
};

/// A locally connected layer's positions move together, and so do its taps.
std::vector<Order> localOrders(const Problem& problem)
{
    const int first = problem.groups > 1 ? 1 : 0;
    const auto rank = int(problem.rank);
    const std::array<std::pair<int, int>, 4> parts{
        {{first, rank}, {first + rank, 1}, {first + rank + 1, rank}, {first + 2 * rank + 1, 1}}};
    std::vector<Order> orders;
    std::array<size_t, 4> arrangement{0, 1, 2, 3};
    do {
        AxisOrder& order = orders.emplace_back(Order{plainOrder(size_t(first)), false}).order;
        for (const size_t part : arrangement) {
            for (int i = 0; i < parts[part].second; ++i)
                order.push_back({parts[part].first + i});
        }
    } while (std::ranges::next_permutation(arrangement).found);
    return orders;
}

std::vector<Order> ordersOf(const Problem& problem, Role role)
{
    if (role == Role::Weights && problem.op == Op::Local)
        return localOrders(problem);
    std::vector<Order> orders;
    std::vector<int> axes(problem.rank + 2);
    std::iota(axes.begin(), axes.end(), 0);
    do {
        // Usually the spatial axes stay together and in order, or are just reversed.
        const auto space = std::ranges::find_if(axes, [](int axis) { return axis >= 2; });
        const std::span together(space, problem.rank);
        const bool adjacent = std::ranges::min(together) >= 2;
        const bool usual =
            adjacent
            && (std::ranges::is_sorted(together)
                || (axes[0] == 0 && std::ranges::is_sorted(together, std::greater())));
        AxisOrder order;
        for (const int axis : axes)
            order.push_back({axis});
        orders.push_back({order, !usual});
    } while (std::ranges::next_permutation(axes).found);
    std::ranges::stable_sort(orders, {}, &Order::isRare);

    for (const Index block : {4, 8, 16, 32, 2}) {
        std::vector<AxisOrder> blockings{{{1, block}}};
        if (role == Role::Weights)
            blockings.insert(blockings.end(),
                             {{{0, block}}, {{1, block}, {0, block}}, {{0, block}, {1, block}}});
        for (const AxisOrder& blocks : blockings) {
            orders.push_back({plainOrder(axes.size()), block == 32 || block == 2});
            orders.back().order.insert(orders.back().order.end(), blocks.begin(), blocks.end());
        }
    }
    return orders;
}

/// Equal for two layouts that put every element in the same place.
Shape signatureOf(const Layout& layout)
{
    Shape signature{layout.offset()};
    for (size_t axis = 0; axis < layout.shape().size(); ++axis) {
        for (Index at = 1; at < layout.shape()[axis]; at *= 2)
            signature.push_back(layout.distance(axis, at));
    }
    return signature;
}

std::function<void(Replay&)> usingLayout(const Evidence& evidence, Role role, const Layout& layout)
{
    if (role == Role::Output) {
        return [both = std::make_shared<const std::pair<Layout, Layout>>(
                    layoutInMemory(evidence.data, role), layout.descending())](Replay& replay) {
            replay.outputLayouts = both;
        };
    }
    const auto member = role == Role::Input ? &Replay::input : &Replay::weights;
    const auto reading = std::make_shared<const Reading>(
        (evidence.stated.*member)->withLayout(evidence.problem, role, layout));
    return [=](Replay& replay) { replay.*member = reading; };
}

void proposeLayouts(const Evidence& evidence, Mistakes& mistakes, Role role)
{
    const Layout own = layoutInMemory(evidence.data, role);
    const std::string letters = lettersOf(evidence.problem, role);
    std::string subject = role == Role::Input     ? "The input is read"
                          : role == Role::Weights ? "The weights are read"
                                                  : "The output is written";
    const Problem& problem = evidence.problem;
    if (problem.gradient != Gradient::None)
        subject = fmt::format("{} is {}", tensorName(problem, role),
                              role == Role::Output ? "written" : "read");
    // Here one axis holds both the groups and the images, so no order of axes is the user's.
    if (problem.gradient == Gradient::Weights && role == Role::Input && problem.groups > 1)
        return;
    std::set<Shape> seen{signatureOf(own)};
    if (own.isStrided())
        seen.insert(signatureOf(Layout(own.shape(), own.order()).movedBy(own.offset())));
    for (const auto& [order, isRare] : ordersOf(evidence.problem, role)) {
        const Layout layout = Layout(own.shape(), order).movedBy(own.offset());
        if (layout.span() <= own.span() && seen.insert(signatureOf(layout)).second) {
            mistakes.push_back(
                {fmt::format("{} as {}, but the memory is {}.", subject,
                             axisOrderName(order, letters), axisOrderName(own.order(), letters)),
                 usingLayout(evidence, role, layout), isRare});
        }
    }
}

} // namespace

void proposeInputLayouts(const Evidence& evidence, Mistakes& mistakes)
{
    proposeLayouts(evidence, mistakes, Role::Input);
}

void proposeWeightsLayouts(const Evidence& evidence, Mistakes& mistakes)
{
    proposeLayouts(evidence, mistakes, Role::Weights);
}

void proposeOutputLayouts(const Evidence& evidence, Mistakes& mistakes)
{
    proposeLayouts(evidence, mistakes, Role::Output);
}

void proposeIgnoredStrides(const Evidence& evidence, Mistakes& mistakes)
{
    for (const auto& [role, tensor] : evidence.data.inMemory) {
        const Layout& own = tensor.layout();
        const Shape sizes = own.storedShape();
        const Shape declared = own.strides();
        std::vector<Shape> strides{Layout(own.shape(), own.order()).strides(), declared};
        // One pitch is taken from the size inside it, and the outer ones are kept or follow it.
        for (size_t axis = 0; axis < declared.size(); ++axis) {
            Shape changed = declared;
            for (size_t outer = axis + 1; outer-- > 0;) {
                changed[outer] =
                    outer + 1 < changed.size() ? changed[outer + 1] * sizes[outer + 1] : 1;
                strides.push_back(changed);
            }
        }
        std::set<Shape> seen{signatureOf(own)};
        for (const Index offset : {own.offset(), Index{0}}) {
            for (const Shape& used : strides) {
                const Layout layout = own.withStrides(used, offset);
                if (!own.isStrided() || (role == Role::Weights && layout.span() > own.span())
                    || !seen.insert(signatureOf(layout)).second)
                    continue;
                const std::string_view ignored = used == declared ? "offset is"
                                                 : offset == own.offset()
                                                     ? "strides are"
                                                     : "strides and offset are";
                mistakes.push_back(
                    {fmt::format("The {}{} {} ignored: this output used strides {} from {}, and "
                                 "the memory has {} from {}.",
                                 nameIn(TensorRoleNames, role), role == Role::Weights ? "'" : "'s",
                                 ignored, listText(used), offset, listText(declared), own.offset()),
                     usingLayout(evidence, role, layout)});
            }
        }
    }
}

} // namespace convscope

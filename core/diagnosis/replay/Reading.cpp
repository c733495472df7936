#include "diagnosis/replay/Reading.h"

namespace convscope {
namespace {

template <class Entry>
Shape tableOf(Index count, Entry entry)
{
    Shape table(static_cast<size_t>(count));
    for (Index i = 0; i < count; ++i)
        table[size_t(i)] = entry(i);
    return table;
}

} // namespace

Reading::Reading(const Case& data, Role role)
    : stored(data.inMemory.contains(role) ? data.inMemory.at(role) : data.operand(role))
    , readAs(stored.layout())
{
    const Tensor flat = stored.viewed(Layout({stored.layout().span()}));
    values = Tensor::generated(DType::F64, flat.shape(), [&](Index first, std::span<double> piece) {
        flat.read(first, piece);
    });
    tabulate(data.problem, role);
}

Reading Reading::withLayout(const Problem& problem, Role role, const Layout& layout) const
{
    Reading other = *this;
    other.readAs = layout;
    other.tabulate(problem, role);
    return other;
}

void Reading::tabulate(const Problem& problem, Role role)
{
    const Index members = problem.groupFilters();
    const Index groupChannels = problem.groupChannels();
    const bool local = role == Role::Weights && problem.op == Op::Local;
    const bool transposed = role == Role::Weights && problem.op == Op::ConvTranspose;
    const size_t groupAxes = local && problem.groups > 1 ? 1 : 0;
    const size_t channelAxis = local ? groupAxes + problem.rank : transposed ? 0 : 1;
    const size_t firstSpatial = local ? channelAxis + 1 : 2;

    outer = tableOf(role == Role::Input ? problem.batch : problem.filters, [&](Index i) {
        if (local)
            return readAs.offset() + (groupAxes > 0 ? readAs.distance(0, i / members) : 0)
                   + readAs.distance(firstSpatial + problem.rank, i % members);
        return readAs.offset()
               + (transposed ? readAs.distance(1, i % members) : readAs.distance(0, i));
    });
    channels = tableOf(problem.channels, [&](Index c) {
        return readAs.distance(channelAxis,
                               role == Role::Input || transposed ? c : c % groupChannels);
    });
    space = {Shape{0}, Shape{0}, Shape{0}};
    for (size_t a = 0; a < problem.rank; ++a) {
        const size_t slot = SpatialAxes - problem.rank + a;
        const AxisOrder order = readAs.order();
        steps[slot] = readAs.strides()[size_t(
            std::ranges::find(order, int(firstSpatial + a), &StoredAxis::logicalAxis)
            - order.begin())];
        space[slot] = tableOf(readAs.shape()[firstSpatial + a],
                              [&](Index i) { return readAs.distance(firstSpatial + a, i); });
    }
    if (!local)
        return;
    const Shape pixels(readAs.shape().begin() + Index(groupAxes),
                       readAs.shape().begin() + Index(channelAxis));
    positions = tableOf(elementCount(pixels), [&](Index pixel) {
        Index address = 0;
        for (size_t a = pixels.size(); a-- > 0; pixel /= pixels[a])
            address += readAs.distance(groupAxes + a, pixel % pixels[a]);
        return address;
    });
}

bool Reading::sameAddresses(const Reading& other) const
{
    return std::tie(outer, channels, space, positions)
           == std::tie(other.outer, other.channels, other.space, other.positions);
}

Index Reading::elementAt(Index address) const
{
    const Index element = stored.layout().descending().elementAtAddress(address);
    return element >= 0 && stored.layout().address(element) == address ? element : -1;
}

} // namespace convscope

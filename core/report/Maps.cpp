#include "report/Maps.h"

#include "analysis/Wording.h"
#include "report/Text.h"
#include "tensor/Parallel.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace convscope {
namespace {

/// The same rectangle of `planes` planes that follow one another.
struct Stack {
    Plane top;
    Index planes = 1;
    GridPoint start;
    GridPoint size{top.rows, top.columns};
};

OutputMap reducedMap(const Judgement& judgement, const Stack& stack, const MapLimit& limit)
{
    const GridPoint& size = stack.size;
    Index factor = 1;
    while (ceilDivide(size.row, factor) * ceilDivide(size.column, factor) > limit.cells)
        ++factor;
    const auto blockAlong = [&](Index length) {
        return std::max(std::min(factor, length), ceilDivide(length, limit.side));
    };
    const GridPoint block{blockAlong(size.row), blockAlong(size.column)};
    OutputMap map{ceilDivide(size.row, block.row), ceilDivide(size.column, block.column),
                  stack.start, block};
    map.outputs.resize(size_t(map.rows * map.columns));
    std::vector<double> worst(map.outputs.size(), -1);
    parallelRanges(map.rows, 1, [&](Index begin, Index end) {
        const Index lastRow = std::min(end * block.row, size.row);
        for (Index plane = 0; plane < stack.planes; ++plane) {
            for (Index row = begin * block.row; row < lastRow; ++row) {
                const Index first =
                    plane * stack.top.size()
                    + stack.top.element({stack.start.row + row, stack.start.column});
                for (Index column = 0; column < size.column; ++column) {
                    const auto cell = size_t(row / block.row * map.columns + column / block.column);
                    if (const double rank = ErrorScale::rank(judgement, first + column);
                        !(rank <= worst[cell])) {
                        worst[cell] = std::isnan(rank) ? HUGE_VAL : rank;
                        map.outputs[cell] = first + column;
                    }
                }
            }
        }
    });
    return map;
}

Plane worstPlaneOf(const Judgement& judgement, Index channel)
{
    const Shape& shape = judgement.actual.shape();
    const Index volume = judgement.actual.size() / (shape[0] * shape[1]);
    const Index size = Plane::around(0, shape).size();
    Index best = channel * volume;
    Index most = 0;
    for (Index image = 0; image < shape[0]; ++image) {
        const Index start = (image * shape[1] + channel) * volume;
        for (Index first = start; first < start + volume; first += size) {
            const std::uint8_t* const wrong = judgement.wrong.data<std::uint8_t>() + first;
            if (const Index count = std::count(wrong, wrong + size, 1); count > most)
                std::tie(best, most) = std::pair(first, count);
        }
    }
    return Plane::around(best, shape);
}

ErrorScale boundScale(const Judgement& judgement)
{
    return {judgement, {}, Metric::OverBound};
}

} // namespace

Paint Paint::of(Special special)
{
    return of([special](Ground ground) { return specialCell(special, ground); });
}

LegendKey rampKey(std::string before, Ramp ramp, std::string after)
{
    constexpr int Swatches = 9;
    LegendKey key{std::move(before), {}, std::move(after)};
    for (int i = 0; i < Swatches; ++i) {
        key.paints.push_back(Paint::of([&](Ground ground) {
            return HeatCell{rampColor(ramp, double(i) / (Swatches - 1), ground)};
        }));
    }
    return key;
}

LegendKey specialKey(Special special)
{
    return {"", {Paint::of(special)}, specialName(special)};
}

std::string OutputMap::blockText() const
{
    return isReduced()
               ? fmt::format("Each cell is the worst of {}×{} outputs.", block.row, block.column)
               : "";
}

OutputMap mapOfPlane(const Judgement& judgement, const Plane& plane, const MapLimit& limit)
{
    return reducedMap(judgement, {plane}, limit);
}

OutputMap mapOfAllPlanes(const Judgement& judgement, const MapLimit& limit)
{
    const Plane top = Plane::around(0, judgement.actual.shape());
    return reducedMap(judgement, {top, judgement.actual.size() / top.size()}, limit);
}

OutputMap mapAround(const Judgement& judgement, Index output, const MapLimit& limit)
{
    const Plane plane = Plane::around(output, judgement.actual.shape());
    const Index rows = std::min(plane.rows, Index(std::sqrt(double(limit.cells))));
    const Index columns = std::min({plane.columns, limit.cells / rows, limit.side});
    const GridPoint at = plane.cell(output);
    const GridPoint start{std::clamp<Index>(at.row - rows / 2, 0, plane.rows - rows),
                          std::clamp<Index>(at.column - columns / 2, 0, plane.columns - columns)};
    return reducedMap(judgement, {plane, 1, start, {rows, columns}}, limit);
}

Paint errorPaint(const Judgement& judgement, Index output)
{
    return Paint::of(
        [&](Ground ground) { return boundScale(judgement).cell(judgement, output, ground); });
}

std::vector<LegendKey> errorKeys(const Judgement& judgement, const OutputMap& map)
{
    const ErrorScale scale = boundScale(judgement);
    std::vector<LegendKey> keys{rampKey("right: 0", Ramp::Cool, valueText(scale.right().high)),
                                rampKey("wrong: " + valueText(scale.wrong().low), Ramp::Hot,
                                        fmt::format("{:.0e} × bound", scale.wrong().high))};
    for (const Special special : {Special::NaN, Special::Infinity}) {
        const auto shows = [&, cell = Paint::of(special).dark](Index output) {
            return errorPaint(judgement, output).dark == cell;
        };
        if (std::ranges::any_of(map.outputs, shows))
            keys.push_back(specialKey(special));
    }
    return keys;
}

std::vector<ShownChannel> channelsToShow(const Run& run, Index focus, size_t most)
{
    constexpr size_t LongestName = 40;
    const Judgement& judgement = run.judgement;
    const Plane focused = Plane::around(focus, judgement.actual.shape());
    std::vector<Index> channels(judgement.mismatchesByFilter.size());
    std::iota(channels.begin(), channels.end(), 0);
    std::ranges::stable_sort(channels, std::greater(), [&](Index channel) {
        return std::pair(channel == focused.channel, judgement.mismatchesByFilter[size_t(channel)]);
    });
    channels.resize(std::min(most, channels.size()));
    std::ranges::sort(channels);

    const std::vector<std::string>& names = run.data.filterNames;
    std::vector<ShownChannel> shown;
    for (const Index channel : channels) {
        shown.push_back(
            {channel == focused.channel ? focused : worstPlaneOf(judgement, channel),
             fmt::format("{}{}{}", channel, names.empty() ? "" : " ",
                         names.empty() ? "" : shareableLine(names[size_t(channel)], LongestName)),
             judgement.mismatchesByFilter[size_t(channel)]});
    }
    return shown;
}

Index focusOf(const Run& run, Index selected)
{
    const Judgement& judgement = run.judgement;
    return judgement.firstWrong < 0 || judgement.isWrong(selected) ? selected
                                                                   : judgement.firstWrong;
}

} // namespace convscope

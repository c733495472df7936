#include "problem/Backward.h"
#include "report/html/PageData.h"

#include <fmt/core.h>

namespace convscope {
namespace {

constexpr size_t MostChannelMaps = 256;
/// No side has more cells than the page gives it pixels.
constexpr MapLimit LargeMap{112 * 112, 300};
constexpr MapLimit CloseMap{48 * 48, LargeMap.side};
constexpr Index CellsForAllChannels = 48'000;
constexpr Index ThumbnailSide = 64;

class PageMaps {
public:
    PageMaps(const Run& run, Index focus, Palette& palette)
        : m_problem(run.data.problem)
        , m_judgement(run.judgement)
        , m_focus(focus)
        , m_palette(palette)
    {
    }

    Json overview()
    {
        const OutputMap map = mapOfAllPlanes(m_judgement, LargeMap);
        return entry(map, "All channels",
                     "At each place, the worst output of any image, channel or depth.",
                     m_judgement.mismatches, false);
    }

    Json closeUp()
    {
        const OutputMap map = mapAround(m_judgement, m_focus, CloseMap);
        const auto isWrong = [&](Index output) { return m_judgement.isWrong(output); };
        return entry(map, "Close up",
                     fmt::format("Every output from {} to {}.", place(map.outputs.front()),
                                 place(map.outputs.back())),
                     std::ranges::count_if(map.outputs, isWrong), true);
    }

    Json channel(const ShownChannel& shown, const OutputMap& map)
    {
        const Plane& plane = shown.plane;
        const Index planes = m_judgement.actual.size() / m_problem.filters / plane.size();
        const std::string caption = fmt::format(
            "From {} to {}{}.", place(plane.first), place(plane.first + plane.size() - 1),
            planes > 1 ? fmt::format(": one of this channel's {} planes, as the others "
                                     "are left out",
                                     countText(planes))
                       : "");
        return entry(map, shown.name, caption, shown.mismatches, true, &plane);
    }

private:
    std::string place(Index output) const { return elementText(m_problem, Role::Output, output); }

    /// The error's paints and then, given a scale, the actual and the expected values'.
    Json picture(const OutputMap& map, const ValueScale* scale)
    {
        std::vector<Shape> layers(scale ? 3 : 1);
        const auto valuePaint = [&](double value) {
            return m_palette.numberOf(
                Paint::of([&](Ground ground) { return scale->cell(value, ground); }));
        };
        for (const Index output : map.outputs) {
            layers[0].push_back(m_palette.numberOf(errorPaint(m_judgement, output)));
            if (scale) {
                layers[1].push_back(valuePaint(m_judgement.actual.at(output)));
                layers[2].push_back(valuePaint(m_judgement.expected(output)));
            }
        }
        return Json::object({{"rows", map.rows}, {"columns", map.columns}, {"layers", layers}});
    }

    Json entry(const OutputMap& map, const std::string& name, const std::string& caption,
               Index mismatches, bool hasValues, const Plane* plane = nullptr)
    {
        ValueScale scale;
        std::vector<std::string> readouts;
        for (const Index output : map.outputs) {
            scale.include(m_judgement.expected(output));
            readouts.push_back(
                fmt::format("{} {:d} {} {} {:.2g}", place(output), m_judgement.isWrong(output),
                            valueText(m_judgement.actual.at(output)),
                            valueText(m_judgement.expected(output)), m_judgement.bound(output)));
        }
        const ValueScale* const values = hasValues ? &scale : nullptr;
        const bool needsThumbnail = plane && std::max(map.rows, map.columns) > ThumbnailSide;
        const auto focused = std::ranges::find(map.outputs, m_focus);
        return Json::object({
            {"name", name},
            {"caption", caption + ' ' + map.blockText()},
            {"wrong", mismatches > 0 ? countText(mismatches) : ""},
            {"picture", picture(map, values)},
            {"thumbnail",
             needsThumbnail ? picture(
                 mapOfPlane(m_judgement, *plane, {map.rows * map.columns, ThumbnailSide}), values)
                            : Json()},
            {"errorKeys", m_palette.keysJson(errorKeys(m_judgement, map))},
            {"valueKeys", m_palette.keysJson({rampKey(valueText(scale.lowest()), scale.ramp(),
                                                      valueText(scale.highest()))})},
            {"readouts", readouts},
            {"focus", focused == map.outputs.end() ? -1 : focused - map.outputs.begin()},
        });
    }

    const Problem& m_problem;
    const Judgement& m_judgement;
    Index m_focus;
    Palette& m_palette;
};

} // namespace

Json mapsJson(const ReportRequest& request, Index focus, Palette& palette)
{
    const Run& run = *request.run;
    request.advance("drawing the errors", 0.1);
    PageMaps maps(run, focus, palette);
    std::vector<Json> wholes{maps.overview()};
    std::vector<Json> channels;
    const std::vector<ShownChannel> shown = channelsToShow(run, focus, MostChannelMaps);
    const MapLimit share{std::min(CellsForAllChannels / std::ssize(shown), LargeMap.cells),
                         LargeMap.side};
    Index first = 0;
    for (const ShownChannel& channel : shown) {
        request.advance("drawing the channels", double(channels.size()) / double(shown.size()));
        const bool isFocus = channel.plane.contains(focus);
        const OutputMap map = mapOfPlane(run.judgement, channel.plane, isFocus ? LargeMap : share);
        first = isFocus ? std::ssize(channels) : first;
        if (isFocus && map.isReduced())
            wholes.push_back(maps.closeUp());
        channels.push_back(maps.channel(channel, map));
    }
    const Index all = run.data.problem.filters;
    return Json::object(
        {{"wholes", Json::array(wholes)},
         {"channels", Json::array(channels)},
         {"first", first},
         {"leftOut", all == std::ssize(shown)
                         ? ""
                         : fmt::format("Of {} channels, these {} have the most wrong outputs.",
                                       countText(all), shown.size())}});
}

} // namespace convscope

#include "report/html/Palette.h"

#include <fmt/core.h>

namespace convscope {

std::string cssColor(Color color)
{
    return fmt::format("#{:06x}", color & 0xffffff);
}

Index Palette::numberOf(const Paint& paint)
{
    return m_paints.numberOf({paint.dark.color, paint.light.color, paint.dark.mark});
}

Json Palette::keysJson(const std::vector<LegendKey>& keys)
{
    std::vector<Json> items;
    for (const LegendKey& key : keys) {
        Shape paints;
        for (const Paint& paint : key.paints)
            paints.push_back(numberOf(paint));
        items.push_back(
            Json::object({{"before", key.before}, {"paints", paints}, {"after", key.after}}));
    }
    return Json::array(items);
}

Json Palette::json() const
{
    std::vector<Json> items;
    for (const auto& [dark, light, mark] : m_paints.values()) {
        std::string pattern;
        for (int i = 0; mark != Mark::None && i < MarkPeriod * MarkPeriod; ++i)
            pattern += markCovers(mark, i % MarkPeriod, i / MarkPeriod) ? '1' : '0';
        items.push_back(Json::array({cssColor(dark), cssColor(inkOn(dark)), cssColor(light),
                                     cssColor(inkOn(light)), pattern}));
    }
    return Json::array(items);
}

} // namespace convscope

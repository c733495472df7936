#include "diagnosis/Phrases.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace convscope {

std::string setText(std::span<const Index> values)
{
    constexpr size_t MostRuns = 8;
    const Index step = values.size() > 1 ? values[1] - values[0] : 1;
    const auto uneven = [step](Index a, Index b) { return b - a != step; };
    if (values.size() > 4 && step > 1 && std::ranges::adjacent_find(values, uneven) == values.end())
        return fmt::format("{}, {}, {} … {}", values[0], values[1], values[2], values.back());

    std::vector<std::string> runs;
    size_t first = 0;
    for (size_t last = 0; first < values.size() && runs.size() < MostRuns; first = ++last) {
        while (last + 1 < values.size() && values[last + 1] == values[last] + 1)
            ++last;
        runs.push_back(last == first ? std::to_string(values[first])
                                     : fmt::format("{}–{}", values[first], values[last]));
    }
    return fmt::format("{}{}", fmt::join(runs, ", "),
                       first < values.size() ? fmt::format(" and {} more", values.size() - first)
                                             : "");
}

std::string setText(std::string_view noun, std::span<const Index> values)
{
    return fmt::format("{}{} {}", noun, values.size() == 1 ? "" : "s", setText(values));
}

std::string axesText(unsigned axes)
{
    std::vector<std::string> names;
    for (size_t a = 0; a < SpatialAxes; ++a) {
        if ((axes >> a & 1) != 0)
            names.push_back(fmt::format("the {}", SpatialNames[a]));
    }
    return names.size() == 3 ? "every axis" : fmt::format("{}", fmt::join(names, " and "));
}

double plainestBetween(double low, double high)
{
    if (low <= 0 && high >= 0)
        return 0;
    const double middle = (low + high) / 2;
    for (int digits = 1; digits < 16; ++digits) {
        const double scale = std::pow(10.0, digits - 1 - std::floor(std::log10(std::abs(middle))));
        if (const double plain = std::round(middle * scale) / scale; plain >= low && plain <= high)
            return plain;
    }
    return middle;
}

} // namespace convscope

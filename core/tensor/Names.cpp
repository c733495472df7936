#include "tensor/Names.h"

#include "tensor/InputError.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace convscope {
namespace {

size_t editDistance(std::string_view a, std::string_view b)
{
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j < row.size(); ++j) {
            const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string lowerCase(std::string_view text)
{
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
    return lower;
}

std::string_view nearestName(std::string_view given, const std::vector<std::string_view>& known)
{
    const auto distance = [&](std::string_view name) { return editDistance(given, name); };
    const auto nearest = std::ranges::min_element(known, {}, distance);
    return nearest != known.end() && 2 * distance(*nearest) <= given.size() + 1 ? *nearest : "";
}

void refuseUnknown(std::string_view what, std::string_view given,
                   const std::vector<std::string_view>& known)
{
    if (known.empty())
        refuse("unknown {} \"{}\"; there are none", what, given);
    if (const std::string_view nearest = nearestName(given, known); !nearest.empty())
        refuse(R"(unknown {} "{}"; did you mean "{}"?)", what, given, nearest);
    refuse("unknown {} \"{}\"; the choices are {}", what, given, fmt::join(known, ", "));
}

} // namespace convscope

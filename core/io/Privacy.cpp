#include "io/Privacy.h"

#include "io/privacy/PathCutting.h"

#include <algorithm>
#include <array>

namespace convscope {

std::string withoutPaths(std::string_view text)
{
    return privacy::withPathsCut(text, privacy::Reach::Dotted);
}

std::string withoutAbsolutePaths(std::string_view text)
{
    return privacy::withPathsCut(text, privacy::Reach::Absolute);
}

std::string valueWithoutPaths(std::string_view value)
{
    if (value.starts_with('"'))
        return withoutPaths(value);
    return value.starts_with('/') || privacy::startsPath(value, privacy::Reach::Dotted)
               ? privacy::cutPath(value)
               : std::string(value);
}

std::string sourceWithoutPaths(std::string_view source)
{
    struct Aside {
        std::string_view start;
        std::string_view end;
    };
    constexpr auto Asides = std::to_array<Aside>(
        {{"//", "\n"}, {"/*", "*/"}, {"\"", "\n"}, {"#include", "\n"}, {"#if 0", "#e"}});
    std::string result;
    size_t code = 0;
    for (size_t at = 0; at < source.size();) {
        const auto aside = std::ranges::find_if(
            Asides, [&](const Aside& row) { return source.substr(at).starts_with(row.start); });
        if (aside == Asides.end()) {
            ++at;
            continue;
        }
        result += privacy::withPathsCut(source.substr(code, at - code), privacy::Reach::Code);
        code = std::min(source.find(aside->end, at + aside->start.size()), source.size());
        const size_t kept = aside->start[0] == '/' ? aside->start.size() : 0;
        result += source.substr(at, kept);
        result += withoutPaths(source.substr(at + kept, code - at - kept));
        at = code;
    }
    return result + privacy::withPathsCut(source.substr(code), privacy::Reach::Code);
}

} // namespace convscope

#include "report/Text.h"

#include "io/Privacy.h"

#include <fmt/core.h>

#include <array>
#include <bit>

namespace convscope {
namespace {

constexpr char32_t Replacement = 0xfffd;

bool isHidden(char32_t c)
{
    return c < ' ' || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e)
           || (c >= 0x2066 && c <= 0x2069);
}

} // namespace

char32_t takeCharacter(std::string_view& text)
{
    constexpr std::array<char32_t, 5> Least{0, 0, 0x80, 0x800, 0x10000};
    const auto lead = static_cast<unsigned char>(text[0]);
    const auto length = size_t(std::countl_one(lead));
    text.remove_prefix(1);
    if (length == 0)
        return lead;
    if (length == 1 || length >= Least.size() || text.size() < length - 1)
        return Replacement;
    char32_t c = lead & (0x7fU >> length);
    for (const char byte : text.substr(0, length - 1)) {
        if ((byte & 0xc0) != 0x80)
            return Replacement;
        c = c << 6 | (byte & 0x3f);
    }
    text.remove_prefix(length - 1);
    return c < Least[length] || c > 0x10ffff || (c >= 0xd800 && c < 0xe000) ? Replacement : c;
}

std::string plainLine(std::string_view text, size_t most)
{
    std::string line;
    for (size_t count = 0; !text.empty(); ++count) {
        if (count == most)
            return line + "…";
        text.remove_prefix(text.starts_with("\r\n") ? 1 : 0);
        const char* const start = text.data();
        const char32_t c = takeCharacter(text);
        if (c == '\n' || c == '\t')
            line += ' ';
        else if (c == Replacement)
            line += "\ufffd";
        else if (isHidden(c))
            line += c < 0x100 ? fmt::format("\\x{:02x}", int(c)) : fmt::format("\\u{:x}", int(c));
        else
            line.append(start, text.data());
    }
    return line;
}

std::string shareableLine(std::string_view text, size_t most)
{
    return plainLine(withoutPaths(text), most);
}

std::string withEachReplaced(std::string text, std::string_view from, std::string_view to)
{
    std::string result;
    size_t start = 0;
    for (size_t at = 0; (at = text.find(from, start)) != text.npos; start = at + from.size())
        result.append(text, start, at - start).append(to);
    return start == 0 ? std::move(text) : std::move(result.append(text, start));
}

} // namespace convscope

#include "io/privacy/PathCutting.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>

namespace convscope::privacy {
namespace {

using FileType = std::filesystem::file_type;

constexpr std::string_view FolderMarks = "/\\";
constexpr std::string_view PathStops = " \t\r\n\"'`<>|,;()[]";
constexpr auto HomeStarts = std::to_array<std::string_view>({"~/", "$HOME/", "${HOME}/"});
constexpr size_t LongestName = 255;

bool isLetter(char letter)
{
    return letter < 0 || std::isalpha(static_cast<unsigned char>(letter)) != 0;
}

bool isNameLetter(char letter)
{
    return isLetter(letter) || isAmong(letter, "0123456789_.-");
}

FileType typeOnDisk(std::string_view path)
{
    std::string name(path.substr(path.starts_with("file://") ? path.find("//") + 2 : 0));
    const char* const home = std::getenv("HOME"); // NOLINT(concurrency-mt-unsafe)
    for (const std::string_view start : HomeStarts) {
        if (home && path.starts_with(start))
            name.replace(0, start.size() - 1, home);
    }
    std::error_code ignored;
    const FileType type = std::filesystem::status(name, ignored).type();
    return type == FileType::none ? FileType::not_found : type;
}

bool hasExtension(std::string_view name)
{
    const size_t dot = name.rfind('.');
    return dot != name.npos && dot > 0 && std::ranges::any_of(name.substr(dot), isLetter);
}

/// Where the word at `from` ends, but for the punctuation or the line number after a path.
size_t pathWordEnd(std::string_view text, size_t from)
{
    size_t end = from;
    while (end < text.size()
           && (!isAmong(text[end], PathStops) || text.substr(end - 1).starts_with("\\ ")))
        ++end;
    const std::string_view word = text.substr(0, end);
    end = std::min(end, word.find(':', std::max(from, word.find_last_of(FolderMarks))));
    return std::max(from, word.substr(0, end).find_last_not_of(".!?\\") + 1);
}

/// A path goes on past a space or a bracket only where the disk has something of the longer name.
size_t pathLength(std::string_view text)
{
    for (size_t end = pathWordEnd(text, 1);;) {
        size_t known = end;
        const size_t last = std::min(end + LongestName, text.size());
        for (size_t at = end + 1; at <= last && !isAmong(text[at - 1], "/\n"); ++at) {
            const bool endsName = at == text.size() || !isNameLetter(text[at]) || text[at] == '.';
            if (endsName && text[at - 1] != '.'
                && typeOnDisk(text.substr(0, at)) != FileType::not_found)
                known = at;
        }
        if (known == end)
            return end;
        end = pathWordEnd(text, known);
    }
}

/// Of the path that `text` starts with, after `opener`.
size_t quotedPathLength(std::string_view text, char opener)
{
    const char closer = opener == '<' ? '>' : opener;
    const size_t close =
        isAmong(opener, "\"'`<") ? text.find_first_of(std::string{closer, '\n'}) : text.npos;
    if (close == text.npos || text[close] != closer)
        return pathLength(text);
    return text[close - 1] == '\\' ? close - 1 : close;
}

} // namespace

bool startsPath(std::string_view text, Reach reach)
{
    constexpr auto Dotted = std::to_array<std::string_view>({"./", "../", ".\\", "..\\"});
    constexpr auto Rooted = std::to_array<std::string_view>({"file://", "/home/", "/Users/"});
    const auto starts = [&](std::string_view start) { return text.starts_with(start); };
    if (std::ranges::any_of(HomeStarts, starts) || std::ranges::any_of(Rooted, starts))
        return true;
    if (std::ranges::any_of(Dotted, starts))
        return reach == Reach::Dotted;
    text = text.substr(0, LongestName);
    const std::string_view word = text.substr(0, text.find_first_of(PathStops));
    if (word.size() < 3)
        return false;
    if ((isLetter(word[0]) && word[1] == ':' && isAmong(word[2], FolderMarks))
        || (word.starts_with("\\\\") && isNameLetter(word[2])))
        return true;
    const size_t slash = word.find('/', 1);
    if (word[0] == '~')
        return reach != Reach::Code && isLetter(word[1]) && slash != word.npos;
    if (word[0] != '/' || !isNameLetter(word[1]))
        return false;
    // One slash before a word may be a division, and so may two before a number.
    if (slash == word.npos)
        return reach != Reach::Code && word == "/root";
    return (reach != Reach::Code && !isAmong(word[1], "0123456789"))
           || typeOnDisk(word.substr(0, slash)) == FileType::directory;
}

bool isRelativePath(std::string_view word)
{
    const size_t mark = word.find_last_of(FolderMarks);
    return mark != word.npos && word[0] != '{'
           && (hasExtension(word.substr(mark + 1)) || word.find(":/") != word.npos
               || typeOnDisk(word.substr(0, word.find('/'))) == FileType::directory);
}

std::string cutPath(std::string_view path)
{
    const size_t start = path.find_last_of(FolderMarks) + 1;
    const std::string_view folder = path.substr(0, start);
    const std::string_view name = path.substr(start);
    const FileType type = typeOnDisk(path);
    const bool isBeside = folder.starts_with('.') && folder.find_first_not_of("./\\") == path.npos;
    if (path == "/dev/null" || folder == fmt::format("{}/", Mark)
        || (isBeside && (type != FileType::directory || name.find_first_not_of('.') == name.npos)))
        return std::string(path);
    // The name of a home folder is its user's, and may have a dot.
    const std::string_view parent = folder.substr(0, folder.size() - 1);
    const bool isHome = parent.ends_with("home") || parent.ends_with("Users");
    const bool isFile = type == FileType::not_found
                            ? !isHome && (hasExtension(name) || isAmong('{', name))
                            : type != FileType::directory;
    return fmt::format("{}/{}", Mark, isFile ? name : "");
}

std::string withPathsCut(std::string_view text, Reach reach)
{
    std::string result;
    for (char last = ' '; !text.empty();) {
        const bool followsOption = result.ends_with("-I") || result.ends_with("-L");
        size_t length = 1;
        if ((followsOption || !(isNameLetter(last) || isAmong(last, "/\\)]}*")))
            && startsPath(text, reach)) {
            length = quotedPathLength(text, last);
            result += cutPath(text.substr(0, length));
        } else {
            result += text[0];
        }
        last = text[length - 1];
        text.remove_prefix(length);
    }
    return result;
}

} // namespace convscope::privacy

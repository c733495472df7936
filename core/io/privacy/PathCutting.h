// Where a path is in some text, and what is left of it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace convscope::privacy {

/// Stands for whatever was removed. A shell needs no quotes for it, and it is not itself a path.
inline constexpr std::string_view Mark = "...";

inline bool isAmong(char letter, std::string_view letters)
{
    return letters.find(letter) != letters.npos;
}

enum class Reach : std::uint8_t {
    /// In code a slash may divide, so a path's first folder must be a real one.
    Code,
    Absolute,
    /// Also what starts at `.` or `..`.
    Dotted
};

bool startsPath(std::string_view text, Reach reach);
/// For a word that has a slash, but does not start as a path does.
bool isRelativePath(std::string_view word);
/// Of a whole path: the mark and its file's name, or the mark alone for a folder.
std::string cutPath(std::string_view path);
std::string withPathsCut(std::string_view text, Reach reach);

} // namespace convscope::privacy

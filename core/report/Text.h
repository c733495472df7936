// Every name, note and sentence goes through here on its way into a report.
#pragma once

#include <string>
#include <string_view>

namespace convscope {

/// Takes one character from the front. A byte that is not UTF-8 gives U+FFFD.
char32_t takeCharacter(std::string_view& text);

/// One line of valid UTF-8, of at most `most` characters and an ellipsis. Line ends and tabs become
/// spaces, and characters that control a terminal or reorder text are spelled out.
std::string plainLine(std::string_view text, size_t most = std::string_view::npos);

/// The same, with each path reduced to its file name.
std::string shareableLine(std::string_view text, size_t most = std::string_view::npos);

std::string withEachReplaced(std::string text, std::string_view from, std::string_view to);

} // namespace convscope

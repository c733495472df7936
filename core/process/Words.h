// A command line as text and as words, with a POSIX shell's quoting and none of its expansions.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace convscope {

/// Refuses an open quote, and an unquoted word that only a shell could obey, such as | or >.
std::vector<std::string> splitWords(std::string_view text);

/// Text that a shell reads as exactly these words.
std::string shellText(const std::vector<std::string>& words);

} // namespace convscope

// Taking apart text that has been through terminals, logs and web pages.
#pragma once

#include "tensor/Shape.h"

#include <string_view>

namespace convscope {

using Pieces = std::vector<std::string>;

/// With plain spaces, quotes, dashes and line ends, no colours, and each command on one line.
std::string tidiedPaste(std::string_view text);

Pieces splitAt(std::string_view text, char separator);
std::string withoutSpaces(std::string_view text);
bool holds(std::string_view text, std::string_view part);

/// A line's words without their quotes. Spaces beside `=` do not part them.
Pieces wordsOfLine(std::string_view line);
/// Whether a shell would end a command at this word.
bool endsCommand(std::string_view word);

struct CallArgument {
    /// Empty if it is positional.
    std::string name;
    std::string value;
};

/// The arguments in the brackets that `text` begins with, without spaces or quotes.
std::vector<CallArgument> argumentsOf(std::string_view text);

/// These refuse anything else, and any number too large to be a size, in the name of `what`.
Index wholeNumber(std::string_view what, std::string_view text);
double realNumber(std::string_view what, std::string_view text);
/// "3", "(3,)" or "[3,5]".
Shape wholeNumbers(std::string_view what, std::string_view text);

} // namespace convscope

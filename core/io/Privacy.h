// Text made fit to leave the machine. Paths name users and projects, so each becomes its file name.
#pragma once

#include <string>
#include <string_view>

namespace convscope {

/// For any sentence, message or name of ours. A path is what starts at a root, a drive, `~`, `.` or
/// `..`, so `gallery/race` and `GB/s` stay.
std::string withoutPaths(std::string_view text);

/// For a setting, which is either a path from its start, quoted or not, or is left as it is.
std::string valueWithoutPaths(std::string_view value);

/// For a kernel's source: the same in its comments and strings alone. Lines keep their numbers.
std::string sourceWithoutPaths(std::string_view source);

/// For a command line. Every word with a folder in it is a path, and environment variables, user
/// names and host names go too.
std::string commandWithoutPaths(std::string_view command);

} // namespace convscope

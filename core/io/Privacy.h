// Text made fit to leave the machine. Paths name users and projects, so each loses its folders, and
// `...` stands for them. Nothing else changes, and cutting twice is the same as cutting once.
#pragma once

#include <string>
#include <string_view>

namespace convscope {

/// For any sentence, message or name of ours. A path is what starts at a root, a drive, `~`, `.` or
/// `..`, so `gallery/race` and `GB/s` stay. It has spaces only in quotes, or if the disk has it.
std::string withoutPaths(std::string_view text);

/// For the user's own words in a trace, which they may open again.
std::string withoutAbsolutePaths(std::string_view text);

/// For a setting, which is either a path from its start, quoted or not, or is left as it is.
std::string valueWithoutPaths(std::string_view value);

/// For a kernel's source, in whose code a slash may divide. Lines keep their numbers.
std::string sourceWithoutPaths(std::string_view source);

/// For a command line. Environment variables go too, as do user and host names.
std::string commandWithoutPaths(std::string_view command);

} // namespace convscope

// Following a line through an edit of its file.
#pragma once

#include <string_view>
#include <vector>

namespace convscope {

/// Without their line ends.
std::vector<std::string_view> sourceLines(std::string_view text);

/// Where a line of `before`, numbered from 1, is in `after`. One that was changed goes to the most
/// similar of the lines that took its place, and one that was deleted to the next.
int followLine(std::string_view before, std::string_view after, int line);

} // namespace convscope

#pragma once

#include "debugger/Run.h"
#include "views/window/Choice.h"

namespace convscope {

/// What tells one path from another, whatever its settings.
inline auto kernelOf(const PathRequest& path)
{
    return std::tuple(path.name, path.shader, path.command);
}

/// The built-in paths, the case's own output, and the user's shaders and programs so far. A program
/// comes only from what the user typed, never from an item's text or from a trace.
class PathList : public Choice {
public:
    using Choice::Choice;

    /// A built-in path needs no remembering, and is ignored.
    void remember(const PathRequest& path);
    /// Lists the paths afresh. If `chosen` is none of them, it is added as `otherName`.
    void showPaths(bool hasDump, const PathRequest* chosen, std::string_view otherName);
    /// Only the path and its defines count. Null for an item that was added after the paths.
    const PathRequest* pathAt(int item) const;

private:
    std::vector<PathRequest> m_own;
    std::vector<PathRequest> m_items;
};

} // namespace convscope

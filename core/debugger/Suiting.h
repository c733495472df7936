// Running a path on what happens to be open. Where the two do not fit, the part that the user did
// not choose gives way, and a note says how.
#pragma once

#include "debugger/Run.h"
#include "io/CaseSource.h"

namespace convscope {

/// The device, the checks and the other settings that outlast the choice of a path.
PathRequest withoutPath(PathRequest request);
/// What would make `run` again, which may not be the path that was `asked` for.
PathRequest requestBehind(const Run& run, PathRequest asked);

/// Reads "A=1 B=2", as the user types it. A name alone is 1.
Defines definesIn(const std::string& text);

/// With `picture` as its input, if there is one and it fits.
Case openPreferring(const CaseRequest& request, const std::string& picture,
                    const PathRequest& path);

/// For a case that has just been chosen. Its own output comes before any path, and a built-in path
/// that declines it gives way to another. The user's own kernel never does.
Run runPreferring(const Case& data, PathRequest path, Devices& devices);

/// A generated case or an example has a bias only if the user's shader takes one.
Case suitedToPath(Case data, const PathRequest& path);

/// For a shader that has just been chosen. A generated case or an example takes the fields that
/// its launch file gives or, if it cannot run it, gives way to a small one that it can. A case from
/// the user's files never does.
Run runNewShader(const Case& data, const PathRequest& path, Devices& devices);

/// The files that decide whether a user's shader builds, even if it does not. None for any
/// other path.
std::vector<std::string> filesOfShader(const PathRequest& path, const Case* data, Devices& devices);

} // namespace convscope

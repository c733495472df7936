// The gallery's shaders as exercises. Their names and comments say what is wrong with them, so an
// exercise runs a copy, as a user's shader, that has the faulty branch alone and no word about it.
#pragma once

#include "debugger/Paths.h"
#include "process/TemporaryFolder.h"

#include <optional>

namespace convscope::lessons {

/// The source with each `#if` on a FAULT_ macro settled, and without the comments on faults.
std::string withFaultUnmarked(std::string_view source, std::string_view macro);

/// The copies last as long as it does. It is used from one thread at a time.
class Disguises {
public:
    /// The copy's launch file. A copy that the learner has edited is left, and another is made.
    std::string launchFileFor(const Path& path);

private:
    std::optional<TemporaryFolder> m_folder;
};

} // namespace convscope::lessons

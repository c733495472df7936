// The smallest problem on which a path fails in the same way, and the nearest on which it passes.
#pragma once

#include "debugger/reruns/Attempt.h"
#include "json/Json.h"

namespace convscope {

struct Shrunk {
    struct Neighbour {
        Case data;
        /// "ih is 1, not 2".
        std::string difference;
        /// Empty if it needs tensors that no flag makes.
        std::string command;
    };

    Problem original;
    /// What was kept the same, as "race at conv.comp:41". Empty if the case does not fail, and then
    /// `smallest` is the case itself.
    std::string failure;
    Case smallest;
    /// Of `smallest`, with its diagnosis. It has no run if a program or the device broke.
    Attempt attempt;
    /// Reproduces the failure, quoted for a shell. Empty if that needs tensors that no flag makes.
    std::string command;
    std::optional<Neighbour> passing;
    /// What the user should know about the search, in sentences.
    std::vector<std::string> notes;
    Index runs = 0;
    /// `smallest` is the smallest so far.
    bool cancelled = false;

    bool fails() const { return !failure.empty(); }
};

/// `request.progress` follows the whole search, and may cancel it. Refuses a path that cannot be
/// rerun, or that cannot run the case.
Shrunk shrink(const Case& data, const PathRequest& request, Devices& devices);

/// Saves the smallest case in a new folder, and makes `command` check that.
void saveShrunk(const std::string& folder, Shrunk& shrunk, const PathRequest& request);

/// All of it, as lines.
std::string shrunkText(const Shrunk& shrunk);
Json shrunkJson(const Shrunk& shrunk);

} // namespace convscope

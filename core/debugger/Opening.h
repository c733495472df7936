// From what the user asked for to a session at the right place, for both programs.
#pragma once

#include "debugger/Session.h"
#include "io/CaseSource.h"

namespace convscope {

/// As loadCase, where a trace is a case too, with its saved output as the actual one.
/// So is a layer of a folder of captures. A generated case suits the
/// path.
Case openCase(const CaseRequest& request, const PathRequest& path = {});

/// Whether the request is to see a trace as it was saved, not to run its case again.
bool showsSavedTrace(const CaseRequest& request, const PathRequest& path);

/// A trace opens where it was saved. Anything else is run, and `start` makes its first selection.
Session openSession(const CaseRequest& request, const PathRequest& path, Devices& devices,
                    const std::function<void(Session&)>& start = &Session::selectOpening);

/// A place that the user named. Each part may be absent.
struct Target {
    Shape output;
    std::optional<Index> step;
    std::optional<int> lane;
};

/// Refuses a part that is out of range.
void moveTo(Session& session, const Target& target);

} // namespace convscope

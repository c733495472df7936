#pragma once

#include "io/Environment.h"
#include "io/Notebook.h"
#include "json/Json.h"

namespace convscope {

struct Trace;

/// What a trace says of the run that it holds, beside what is worked out again on opening it.
struct SavedRun {
    std::string file;
    Environment environment;
    Notebook notebook;
    /// As the reporter's `check --json` printed it.
    Json result;
    /// All of it, so that saving it again loses nothing.
    std::shared_ptr<const Trace> trace;
    /// The run's program replays recorded steps, and has no others.
    bool showsRecording = false;
};

} // namespace convscope

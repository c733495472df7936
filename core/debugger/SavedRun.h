#pragma once

#include "io/Environment.h"
#include "io/Notebook.h"
#include "json/Json.h"

namespace convscope {

/// What a trace says of the run that it holds, beside what is worked out again on opening it.
struct SavedRun {
    std::string file;
    Environment environment;
    Notebook notebook;
    /// As the reporter's `check --json` printed it.
    Json result;
};

} // namespace convscope

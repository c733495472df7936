// What is about to leave the machine, and two ways to make it less.
#pragma once

#include "debugger/Run.h"
#include "io/Notebook.h"

namespace convscope {

struct Export {
    std::shared_ptr<const Run> run;
    Selection selection;
    Notebook notebook;
    /// How it differs from what is open, in sentences.
    std::string changes;
};

/// Each gives the reason that a run cannot be made less in that way, or nothing.
std::string whyNotGenerated(const Run& run);
std::string whyNotShrunk(const Run& run);

/// `request` is the one behind the run. Both refuse if the failure does not survive.
Export withGeneratedData(Export whole, const PathRequest& request, Devices& devices);
Export shrunkExport(const Export& whole, const PathRequest& request, Devices& devices);

} // namespace convscope

// The command lines of both programs, which name cases and paths in the same way.
#pragma once

#include "debugger/Opening.h"

#include <iosfwd>

namespace convscope {

enum ExitStatus : std::uint8_t { AllWell = 0, KernelWrong = 1, BadInput = 2 };

struct Options {
    /// Empty for the window.
    std::string command;
    CaseRequest request;
    /// Its name is empty if none was given.
    PathRequest path;
    bool json = false;
    std::string trace;

    /// To run a trace's path here.
    bool again = false;
    /// For `diff`.
    std::string otherTrace;
    std::string saveOutput;
    std::string saveVariation;
    std::string saveCase;
    std::string screenshot;
    /// The GIF to write, and what it shows how fast.
    std::string animation;
    std::string extent = "phase";
    std::string speed = "2";
    /// How the window opens. Each is empty if it was not given.
    std::string theme;
    std::string layout;
    std::vector<std::string> panels;
    std::vector<int> windowSize;
    Target target;
    bool allTerms = false;
    bool deviceLds = false;
    /// A sweep's axes, as they were typed.
    std::vector<std::string> varied;
    /// Words that a model's layers must have.
    std::string filter;
    /// For `report`.
    std::string reportFile;
    std::string format;
    std::optional<std::string> note;
    /// A lesson's name or file.
    std::string lesson;
    /// For `init`.
    std::string entry;
    std::string launchFile;
};

/// Each returns nothing once it has printed help or the version, and refuses a bad command line.
std::optional<Options> parseCommandLine(const std::vector<std::string>& arguments,
                                        std::ostream& out);
std::optional<Options> parseWindowCommandLine(const std::vector<std::string>& arguments,
                                              std::ostream& out);

/// `text` with its control characters escaped, so that a file's contents cannot drive a terminal.
std::string printable(std::string_view text);

} // namespace convscope

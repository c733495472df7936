// Getting an output and judging it: by running a path, from a dump, or from a trace.
#pragma once

#include "analysis/Verdict.h"
#include "debugger/Paths.h"
#include "io/Trace.h"
#include "steps/UnitTrace.h"
#include "vulkan/Devices.h"

namespace convscope {

/// The name of the path that is a case's own `actual`.
inline constexpr std::string_view DumpPath = "actual";

struct PathRequest {
    std::string name;
    Defines defines;
    /// An index into Devices::list. By default the best, or the interpreter if there is none.
    std::optional<Index> device;
    bool interpret = false;
};

struct Finding {
    std::string kind;
    int line = 0;
    std::string text;
};

/// One path's result for one case. It never changes once it is made.
struct Run {
    Case data;
    std::string path;
    /// Null if there is nothing to step.
    std::shared_ptr<const Program> program;
    std::string ranOn;
    bool onDevice = false;
    Judgement judgement;
    std::vector<Finding> findings;
    /// What the user should know about how this run came about.
    std::vector<std::string> notes;
    double runSeconds = 0;
    double verdictSeconds = 0;

    bool isGood() const { return judgement.verdict() == Verdict::Match && findings.empty(); }
};

/// Whether a traced store and the run's own output differ by more than rounding.
bool stepsDisagree(const Run& run, const OutputWrite& write);

/// Runs `program` on a device if it is a shader and there is one, and otherwise here.
Execution execute(const Program& program, const PathRequest& request, Devices& devices);

/// With no name: the case's own output if it has one, or else a specialised path if one can run it.
Run runPath(const Case& data, const PathRequest& request, Devices& devices);

struct Declined {
    std::string path;
    std::string reason;
};

/// Runs every built-in path that is not faulty on purpose, and returns those that could not run.
std::vector<Declined> runAllPaths(const Case& data, const PathRequest& request, Devices& devices,
                                  const std::function<void(const Run&)>& take);

struct OpenedTrace {
    Run run;
    Selection selection;
    /// False if the steps here are not those that the position was saved in.
    bool positionHolds = true;
};

/// Runs no kernel at full speed and touches no device.
OpenedTrace openTrace(const std::string& file);
void saveTrace(const std::string& file, const Run& run, const Selection& selection);
void saveOutput(const std::string& file, const Run& run);
/// Refuses to let `file` be overwritten if the case was read from it.
void requireNotAnInput(const std::string& file, const Case& data);
bool isTraceFile(const std::string& file);

} // namespace convscope

// Getting an output, judging it and checking the steps behind it.
#pragma once

#include "analysis/Departure.h"
#include "analysis/checks/Inspector.h"
#include "debugger/Paths.h"
#include "diagnosis/Diagnosis.h"
#include "io/Environment.h"
#include "vulkan/Devices.h"

namespace convscope {

/// The name of the path that is a case's own `actual`.
inline constexpr std::string_view DumpPath = "actual";
/// The name of the path that is a user's program.
inline constexpr std::string_view ProgramPath = "exec";

struct PathRequest {
    std::string name;
    /// A user's launch file, or a shader that has one beside it.
    std::string shader;
    /// A user's program, as it was typed.
    std::string command;
    Defines defines;
    /// An index into Devices::list. By default the best, or the interpreter if there is none.
    std::optional<Index> device;
    bool interpret = false;
    CheckSettings checks;
    /// Of a user's program and of the diagnosis, either of which it may cancel.
    Progress progress;
    /// By default a shader that can tell has the device's, and any other has 32.
    std::optional<int> subgroupSize;
    double timeLimit = UsualTimeLimit;
    /// Otherwise no cause is sought, and so no verdict is `rounding`.
    bool diagnoses = true;

    bool isChosen() const { return !name.empty() || !shader.empty() || !command.empty(); }
};

struct SavedRun;

/// One path's result for one case. It never changes once it is made.
struct Run {
    Case data;
    std::string path;
    /// The settings that the user chose. The program's variant has them all.
    Defines defines;
    CheckSettings checks;
    /// Null if there is nothing to step.
    std::shared_ptr<const Program> program;
    std::string ranOn;
    bool onDevice = false;
    /// A finding kept it from running. There is no verdict, and the output holds the sentinel.
    bool heldBack = false;
    Judgement judgement;
    Diagnosis diagnosis;
    Inspection inspection;
    /// For the first wrong output, if it has steps.
    std::optional<Departure> departure;
    /// If it ran several times and outputs varied: how many of the later runs differ at each.
    std::optional<Tensor> variation;
    /// What the user should know about how this run came about.
    std::vector<std::string> notes;
    /// The median, if it ran several times.
    double runSeconds = 0;
    double verdictSeconds = 0;
    /// The files that a user's shader was built from.
    std::vector<std::string> pathFiles;
    /// The one that it ran on, if that was here.
    std::optional<DeviceInfo> device;
    /// A user's program, with its paths reduced to file names. It is only ever shown.
    std::string command;
    /// Null unless it was opened from a trace.
    std::shared_ptr<const SavedRun> saved;
    /// In place of `program`: a shader that only a device can run.
    std::shared_ptr<const Program> unstepped;

    Verdict verdict() const
    {
        return judgement.mismatches == 0 ? Verdict::Match
               : diagnosis.isRounding()  ? Verdict::Rounding
                                         : Verdict::Mismatch;
    }
    bool isGood() const
    {
        return !heldBack && verdict() == Verdict::Match && !inspection.hasErrors();
    }
};

/// The machine that made the run: for an opened trace, the reporter's.
Environment environmentOf(const Run& run);

/// Runs `program` on a device if it is a shader and there is one, and otherwise here.
Execution execute(const Program& program, const PathRequest& request, Devices& devices);

/// Checks, runs and judges any program. `request.name` is only its label.
Run runProgram(const Case& data, std::shared_ptr<const Program> program, const PathRequest& request,
               Devices& devices);

/// Completes a run whose output was made earlier. It dispatches nothing.
Run judged(Run run, const Tensor& output, const Progress& progress);

/// With no name: the case's own output if it has one, or else a specialised path if one can run it.
Run runPath(const Case& data, const PathRequest& request, Devices& devices);

struct Declined {
    std::string path;
    std::string reason;
};

/// Runs every built-in path that is not faulty on purpose, until `take` returns false, and returns
/// those that could not run.
std::vector<Declined> runAllPaths(const Case& data, const PathRequest& request, Devices& devices,
                                  const std::function<bool(const Run&)>& take);

} // namespace convscope

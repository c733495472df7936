#pragma once

#include "io/Notebook.h"
#include "options/Options.h"

namespace convscope {

/// What a command prints, and the exit status.
struct Outcome {
    std::string text;
    ExitStatus status = AllWell;
};

Outcome checkCommand(const Options& options, Devices& devices);
Outcome checkAgainCommand(const Options& options, Devices& devices);
Outcome diffCommand(const Options& options, Devices& devices);
Outcome checkLayersCommand(const Options& options, Devices& devices);
Outcome layersCommand(const Options& options, Devices& devices);
Outcome showCommand(const Options& options, Devices& devices);
Outcome stepCommand(const Options& options, Devices& devices);
Outcome sweepCommand(const Options& options, Devices& devices);
Outcome shrinkCommand(const Options& options, Devices& devices);
Outcome reportCommand(const Options& options, Devices& devices);
Outcome initCommand(const Options& options, Devices& devices);
Outcome lessonsCommand(const Options& options, Devices& devices);
Outcome pathsCommand(const Options& options, Devices& devices);

/// The whole program, without its name among the arguments.
ExitStatus runCommandLine(const std::vector<std::string>& arguments, Devices& devices,
                          std::ostream& out, std::ostream& err, const Progress& progress = {});

/// Those that the options name. A new trace opens at the first error or first wrong output.
/// `earlier` is the notebook of a trace that this run repeats.
void saveRunFiles(const Run& run, const Options& options, const Notebook& earlier = {});

/// Rows with their columns aligned, each indented by two spaces.
std::string table(const std::vector<std::vector<std::string>>& rows);

} // namespace convscope

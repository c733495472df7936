// Some units of a CPU kernel, kept so that they show where that kernel cannot run.
//
// A unit keeps its whole lineage, which is regular and packs to almost nothing, and so all its
// terms. Values do not pack, so only the steps in its windows have theirs, with the memory and
// variables.
#pragma once

#include "io/Zip.h"
#include "steps/Program.h"
#include "json/Json.h"

namespace convscope {

/// The name of a step that stands for one that was not recorded.
inline constexpr std::string_view UnrecordedStep = "this step was not recorded in the trace";

struct StepWindow {
    Index first = 0;
    Index last = 0;
};

struct RecordedUnit {
    Index stage = 0;
    Index unit = 0;
    std::string name;
    std::vector<StepWindow> windows;
    std::vector<Buffer> buffers;
    /// The words that `steps` refers to by number.
    std::vector<std::string> names;
    /// In the encoding of docs/traces.md.
    std::string steps;
};

struct Recording {
    ProgramInfo info;
    std::vector<RecordedUnit> units;
};

bool hasUnit(const ProgramInfo& info, const Position& place);
/// Into the same stages, units and lanes.
bool cutAlike(const ProgramInfo& one, const ProgramInfo& other);

/// The steps around each place, the earlier places first, as far as they fit in the cap.
Recording recordAround(const Program& program, const std::vector<Position>& places);
/// Whether `program` has the recorded source, and takes exactly the recorded steps.
bool takesRecordedSteps(const Program& program, const Recording& recording);
/// Can be stepped, and cannot be run. Refuses a recording that no kernel could have made.
std::unique_ptr<Program> replayOf(std::shared_ptr<const Recording> recording);

/// For the manifest. It adds the entries that go with that, which point into `recording`.
Json recordingJson(const Recording& recording, std::vector<ZipEntry>& entries);
Recording readRecording(const Json& json, const ZipReader& archive, const Case& data);

} // namespace convscope

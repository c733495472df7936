// From a trace to a run. Its output is judged again, so a stranger's file cannot confirm a cause.
#include "debugger/Judging.h"
#include "debugger/ResultJson.h"
#include "debugger/Saving.h"
#include "debugger/traces/Again.h"
#include "debugger/traces/Outcome.h"
#include "io/Trace.h"

namespace convscope {
namespace {

/// Gives the run the kernel here if that takes the recorded steps, or else the recording. Returns
/// whether the steps are the reporter's.
bool attachKernel(Run& run, SavedRun& saved)
{
    const std::shared_ptr<const Recording>& recording = saved.trace->recording;
    try {
        run.program = nearestKernel(*saved.trace, run.data);
    } catch (const InputError&) {
        if (recording->units.empty())
            throw;
    }
    if (run.program && takesRecordedSteps(*run.program, *recording))
        return true;
    constexpr std::string_view Why =
        "The trace was made with another instruction set or version of this kernel";
    if (recording->units.empty()) {
        run.notes.push_back(
            fmt::format("{}, and its units were too long to record. The output is the "
                        "saved one, but the steps are this machine's.",
                        Why));
        return false;
    }
    run.program = nullptr; // in case the recording is refused
    run.program = replayOf(recording);
    saved.showsRecording = true;
    run.notes.push_back(fmt::format("{}, so these are its recorded steps, around its position and "
                                    "its bookmarks. Run {} here to step through all of it.",
                                    Why, run.path));
    return true;
}

void attachShader(Run& run, const Shader& shader)
{
    const std::shared_ptr<const ShaderProgram> program = bindShader(shader, run.data);
    (program->unsupported().empty() ? run.program : run.unstepped) = program;
}

/// The reporter's findings come first, since some need that device, or more units than are checked
/// here. Its notes on banks hold only under its model of them.
void takeFindings(Run& run, const Json& result, bool hasSameBanks)
{
    const Inspection reported = inspectionFromJson(result, run);
    Inspection& inspection = run.inspection;
    if (!run.program || run.saved->showsRecording) {
        inspection = reported;
        return;
    }
    FindingSet findings;
    for (const Finding& finding : reported.findings) {
        if (hasSameBanks || finding.kind != FindingKind::BankConflict)
            findings.add(finding);
    }
    for (const Finding& finding : inspection.findings)
        findings.add(finding, false);
    inspection.findings = findings.sorted();
    if (reported.units == inspection.units && reported.unitsChecked > inspection.unitsChecked) {
        inspection.unitsChecked = reported.unitsChecked;
        inspection.traffic = reported.traffic;
    }
}

/// Returns whether the run's model is then the reporter's. One that the user set stays.
bool takeBankModel(BankModel& model, const Json& result)
{
    const std::optional<Json> saved = result.find("bank_model");
    if (!saved)
        return true;
    const auto sizes = [](const BankModel& banks) {
        return std::pair(banks.banks, banks.waveSize);
    };
    const BankModel reporters{int((*saved)["banks"].integer()),
                              int((*saved)["wave_size"].integer())};
    reporters.validate();
    if (sizes(model) == sizes({}))
        model = reporters;
    return sizes(model) == sizes(reporters);
}

OpenedTrace reopened(const std::string& file, const PathRequest& settings)
{
    const auto trace = std::make_shared<const Trace>(readTrace(file));
    const Json& result = trace->result;
    const auto saved = std::make_shared<SavedRun>(
        SavedRun{file, trace->environment, trace->notebook, result, trace});
    OpenedTrace opened{{.data = trace->data,
                        .path = trace->path,
                        .checks = settings.checks,
                        .ranOn = trace->ranOn,
                        .onDevice = trace->onDevice,
                        .heldBack = !result.find("verdict"),
                        .variation = trace->variation,
                        .notes = trace->remarks,
                        .runSeconds = trace->seconds,
                        .command = trace->command,
                        .saved = saved},
                       trace->selection};
    Run& run = opened.run;
    for (const auto& [name, value] : result["defines"].members())
        run.defines[name] = value.text();
    const bool hasSameBanks = takeBankModel(run.checks.banks, result);
    try {
        if (trace->shader)
            attachShader(run, *trace->shader);
        else if (trace->recording)
            opened.positionHolds = attachKernel(run, *saved);
    } catch (const InputError& error) {
        run.notes.push_back(fmt::format(
            "There are no steps, because this trace cannot be stepped here: {}.", error.what()));
    }
    run = judged(std::move(run), trace->data.actual.value(), settings.progress);
    takeFindings(run, result, hasSameBanks);
    if (saved->showsRecording && run.judgement.mismatches > 0)
        run.departure = departureFromJson(result, run);
    if (std::string note = disagreementWithReporter(run); !note.empty())
        run.notes.insert(run.notes.begin(), std::move(note));
    return opened;
}

} // namespace

OpenedTrace openTrace(const std::string& file, const PathRequest& settings)
{
    settings.checks.banks.validate();
    return concerning(file, [&] { return reopened(file, settings); });
}

} // namespace convscope

#include "debugger/Judging.h"

#include "analysis/checks/Variation.h"
#include "debugger/SavedRun.h"
#include "tensor/Stopwatch.h"

namespace convscope {
namespace {

/// The case as a path holds it: a path that misreads its memory misreads its own layouts.
Case asHeldBy(const Program& program, const Case& data, const Tensor& output)
{
    Case held = data;
    held.inMemory.clear();
    for (Index stage = 0; stage <= program.info().lastStage(); ++stage) {
        const std::unique_ptr<Unit> unit = program.startUnit(stage, 0, Tracing::Accesses);
        for (const Buffer& buffer : unit->buffers()) {
            if (!buffer.isTensor() || buffer.role == Role::Bias || buffer.layout.isRowMajor()
                || buffer.layout.isTabulated())
                continue;
            const Tensor& tensor = buffer.role == Role::Output ? output : data.operand(buffer.role);
            held.inMemory[buffer.role] = tensor.converted(tensor.type(), buffer.layout);
        }
    }
    return held;
}

/// A recording has too few steps to draw conclusions from.
bool hasAllSteps(const Run& run)
{
    return run.program && !(run.saved && run.saved->showsRecording);
}

/// An output that holds NaN or zero looks unwritten, but the steps may show it being stored.
void doubtUnwritten(Run& run)
{
    const Explanation* const cause = run.diagnosis.confirmed();
    const Index output = run.judgement.firstWrong;
    if (!cause || cause->causes.size() > 1 || cause->causes[0].id != "unwritten")
        return;
    const Index unit = run.program->writerOf(output);
    if (unit < 0
        || !UnitTrace(*run.program, run.program->info().lastStage(), unit)
                .outline()
                .writeOf(output))
        return;
    for (Explanation& explanation : run.diagnosis.explanations) {
        explanation.confirmed = false;
        explanation.evidence +=
            " But the steps do store to the first wrong output, so it is not confirmed.";
    }
}

} // namespace

void judgeOutput(Run& run, const Tensor& output, const PathRequest& request)
{
    const Stopwatch stopwatch;
    run.judgement = judge(run.data, output);
    run.verdictSeconds = stopwatch.seconds();
    if (run.heldBack || !request.diagnoses)
        return;
    const bool stepped = run.program && run.judgement.mismatches > 0;
    run.diagnosis =
        diagnose(stepped ? asHeldBy(*run.program, run.data, run.judgement.actual) : run.data,
                 run.judgement, request.progress);
    if (stepped) {
        doubtUnwritten(run);
        if (hasAllSteps(run))
            run.departure = departureOf(*run.program, run.data, run.judgement);
    }
}

std::optional<Finding> repeatRun(Run& run, const std::function<Execution()>& executeAgain)
{
    if (run.checks.repeat < 2)
        return std::nullopt;
    Variation variation(run.data, run.judgement);
    std::vector<double> seconds{run.runSeconds};
    while (std::ssize(seconds) < run.checks.repeat) {
        const Execution execution = executeAgain();
        seconds.push_back(execution.seconds);
        variation.add(execution.output);
    }
    std::ranges::sort(seconds);
    run.runSeconds = seconds[seconds.size() / 2];
    std::optional<Finding> finding = variation.finding();
    if (finding)
        run.variation = variation.counts();
    return finding;
}

Run judged(Run run, const Tensor& output, const Progress& progress)
{
    judgeOutput(run, output, {.progress = progress});
    if (!hasAllSteps(run))
        return run;
    Inspector inspector(*run.program, run.data, run.checks);
    if (!run.heldBack)
        inspector.checkOutput(run.judgement, run.onDevice);
    run.inspection = inspector.result();
    return run;
}

} // namespace convscope

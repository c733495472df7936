#include "debugger/reruns/Attempt.h"

#include "debugger/Breakdown.h"
#include "debugger/Report.h"

namespace convscope {
namespace {

Attempt attemptFrom(Run run)
{
    Attempt attempt{.standing = run.isGood() ? Standing::Pass : Standing::WrongNumbers,
                    .detail = verdictHeadline(run)};
    if (run.inspection.hasErrors()) {
        attempt.standing = Standing::ErrorFinding;
        attempt.detail += "; " + findingTitle(run, run.inspection.findings.front());
    }
    attempt.run = std::move(run);
    return attempt;
}

} // namespace

void requireRerunnable(const Case& data, const PathRequest& request)
{
    constexpr std::string_view Choices = "--path NAME, --shader LAUNCH.json or --exec 'COMMAND'";
    if (request.name == DumpPath || (!request.isChosen() && data.actual))
        refuse("a saved output cannot be run again on another problem; name the kernel that made "
               "it with {}",
               Choices);
    if (!request.isChosen() || request.name == "all")
        refuse("this needs one path to run again and again; choose it with {}", Choices);
}

Attempts::Attempts(const PathRequest& request, Devices& devices)
    : m_progress(request.progress)
    , m_devices(devices)
{
}

Attempts::~Attempts()
{
    if (m_progress)
        m_progress("finished", 1);
}

bool Attempts::report(std::string activity, double done)
{
    m_activity = std::move(activity);
    m_done = done;
    return carriesOn();
}

bool Attempts::carriesOn()
{
    if (m_progress && !m_progress(m_activity, m_done))
        m_cancelled = true;
    return !m_cancelled;
}

Attempt Attempts::make(const Case& data, PathRequest request)
{
    request.progress = [this](std::string_view, double) { return carriesOn(); };
    Attempt attempt;
    try {
        if (!m_cancelled)
            attempt = attemptFrom(runPath(data, request, m_devices));
    } catch (const Breakdown& failure) {
        attempt = {
            .standing = Standing::Broke, .detail = failure.what(), .symptom = failure.symptom};
    } catch (const InputError& refusal) {
        attempt.detail = refusal.what();
    }
    if (m_cancelled)
        return {.detail = "it was cancelled"};
    m_count += attempt.standing == Standing::NotRun ? 0 : 1;
    return attempt;
}

} // namespace convscope

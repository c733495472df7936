// One run among many, as a sweep or a shrink makes them.
#pragma once

#include "debugger/Run.h"

#include <atomic>

namespace convscope {

enum class Standing : std::uint8_t { Pass, WrongNumbers, ErrorFinding, Broke, NotRun };

struct StandingTraits {
    std::string_view name;
    /// Its cell in a map of text.
    char mark;
    /// For a legend.
    std::string_view meaning;
};

/// In the order of Standing.
inline constexpr auto Standings = std::to_array<StandingTraits>({
    {"pass", '.', "pass"},
    {"wrong", 'X', "wrong numbers"},
    {"error", 'E', "an error finding"},
    {"broke", '!', "crashed, hung or left no output"},
    {"not-run", '-', "not run"},
});

constexpr const StandingTraits& traits(Standing standing)
{
    return Standings[size_t(standing)];
}

constexpr bool isFailure(Standing standing)
{
    return standing != Standing::Pass && standing != Standing::NotRun;
}

struct Attempt {
    Standing standing = Standing::NotRun;
    /// The verdict and the first error, or the reason that there is no run.
    std::string detail;
    std::optional<Run> run;
    /// If it broke: how, in words that do not depend on the problem.
    std::string symptom;
};

/// Refuses a request that names no path, or one that cannot run again on another problem.
void requireRerunnable(const Case& data, const PathRequest& request);

/// Makes a job's attempts, and tells `request.progress` of them as parts of that one job.
class Attempts {
public:
    Attempts(const PathRequest& request, Devices& devices);
    Attempts(const Attempts&) = delete;
    Attempts& operator=(const Attempts&) = delete;
    ~Attempts();

    /// Returns false once the job is cancelled.
    bool report(std::string activity, double done);
    bool isCancelled() const { return m_cancelled; }
    Index count() const { return m_count; }

    /// A refusal is a result here. So is cancelling, which makes the attempt NotRun.
    Attempt make(const Case& data, PathRequest request);

private:
    bool carriesOn();

    Progress m_progress;
    Devices& m_devices;
    std::string m_activity;
    double m_done = 0;
    Index m_count = 0;
    std::atomic<bool> m_cancelled = false;
};

} // namespace convscope

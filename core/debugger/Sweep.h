// One path over a grid of problems: where it fails, and the rule if a simple one fits.
#pragma once

#include "debugger/reruns/Attempt.h"
#include "json/Json.h"

namespace convscope {

struct SweepAxis {
    /// A descriptor's key or a define, or several with commas between, which move together.
    std::string key;
    std::vector<std::string> values;
};

/// Reads "ic=1..64", "ih=7,8,9", "oc=8..64:8", "TILE=8,16" or "g,ic,oc=1..8".
SweepAxis parseSweepAxis(std::string_view text);

struct SweepPoint {
    Standing standing = Standing::NotRun;
    /// Empty if the values make no problem.
    std::string descriptor;
    /// The verdict and the first error, or why it did not run.
    std::string detail;
};

struct Sweep {
    std::vector<SweepAxis> axes;
    /// Row-major over the axes.
    std::vector<SweepPoint> points;
    /// Those that fit every point that ran, the simplest first, as "OW is not a multiple of 32".
    std::vector<std::string> rules;
    /// The counts, the rule or why there is none, and the smallest failure, in sentences.
    std::vector<std::string> summary;
    /// Checks the smallest failing point. Empty if none fails, or if it needs the case's tensors.
    std::string command;
    /// The points that were not reached are NotRun.
    bool cancelled = false;

    Shape shape() const;
    /// "ic=3 ih=7".
    std::string label(Index point) const;
    bool hasFailures() const;
};

/// Hears of each point as soon as it has run, in order.
using SweepObserver = std::function<void(Index number, const SweepPoint& point)>;

/// `request.progress` follows the whole sweep, and may cancel it. Refuses a path that cannot be
/// rerun, bad axes, and a sweep in which no point runs.
Sweep runSweep(const Case& data, const PathRequest& request, const std::vector<SweepAxis>& axes,
               Devices& devices, const SweepObserver& observe = {});

/// What runPath takes to run one point in full.
struct SweptCase {
    Case data;
    PathRequest request;
};

/// Refuses a point whose values make no problem.
SweptCase sweptCase(const Case& data, const PathRequest& request,
                    const std::vector<SweepAxis>& axes, Index point);

Json sweepJson(const Sweep& sweep);

} // namespace convscope

// What the page's scripts display. Each part has a budget, and says what that left out.
#pragma once

#include "report/UnitWalk.h"
#include "report/html/Palette.h"

namespace convscope {

Json mapsJson(const ReportRequest& request, Index focus, Palette& palette);

struct RecordedSteps {
    Json json;
    StepRange range;
};

/// The run must have steps.
RecordedSteps recordSteps(const ReportRequest& request, Palette& palette);

} // namespace convscope

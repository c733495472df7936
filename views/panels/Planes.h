#pragma once

#include "debugger/Run.h"
#include "views/drawing/Raster.h"

#include <QString>

namespace convscope {

/// An output's place, value, expected value and bound, on several lines.
QString outputToolTip(const Run& run, Index output);

} // namespace convscope

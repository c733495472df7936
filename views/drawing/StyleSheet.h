#pragma once

#include <QString>

namespace convscope::theme {

/// How Qt's own widgets look, in the present theme.
QString styleSheet();

} // namespace convscope::theme

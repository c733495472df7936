// The places that a page can take the selection to, such as "output(0, 0, 1, 2)" and "barrier(0)".
#pragma once

#include "debugger/Session.h"

namespace convscope::lessons {

/// Refuses the mistakes that show without a run.
void checkMove(std::string_view move);
/// Its arguments are measured where the session is. Refuses a place that the run does not have.
void makeMove(Session& session, std::string_view move);

} // namespace convscope::lessons

// Problems as other tools print them. docs/pasted.md lists the forms.
#pragma once

#include "io/CaseDraft.h"

namespace convscope {

/// Whether the text holds a descriptor or another tool's line, however faulty.
bool looksPasted(std::string_view text);

/// The one problem in the text, with every operand still to be generated. The draft has an entry
/// for Role::Bias if the line has a bias, as a plain descriptor does. `inputShape` is N, C and the
/// sizes, for a line that does not hold them.
CaseDraft draftFromPasted(std::string_view text, const Shape& inputShape = {});

} // namespace convscope

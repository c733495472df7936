// oneDNN's words for directions, types, layouts and attributes, which benchdnn's options and the
// library's verbose lines share.
#pragma once

#include "io/pasted/Statement.h"

namespace convscope {

/// Takes a benchdnn option, without its dashes, into a statement whose sizes are known. Refuses one
/// that may change the numbers and is not modelled.
void applyOneDnnOption(const std::string& name, const std::string& value, Statement& statement);
/// What follows from the options together.
void finishOneDnn(Statement& statement);

std::string_view oneDnnTypeName(DType type);
/// The tag of x, w or y, or nothing for the default layout or one that has no tag.
std::string oneDnnTag(const Statement& statement, size_t tensor);

} // namespace convscope

// What a name in a shader probably means.
#pragma once

#include "problem/Case.h"

namespace convscope::spirv {

std::optional<Role> guessRole(std::string_view name);

/// An expression for each of `count` numbers, or none.
std::vector<std::string> guessValue(std::string_view name, size_t count);

} // namespace convscope::spirv

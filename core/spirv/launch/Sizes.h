#pragma once

#include "spirv/launch/Expression.h"
#include "spirv/launch/Launch.h"

namespace convscope::spirv {

/// A launch file at one case: what its expressions come to.
struct Sizes {
    const Launch& launch;
    const Case& data;
    /// The expanded ones.
    const Defines& defines;

    Index operator()(const std::string& expression) const
    {
        return Expression(expression, data.problem, defines).integer();
    }
};

} // namespace convscope::spirv

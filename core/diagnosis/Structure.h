// What can be said without a cause: the shape of the error, and what the data cannot show.
#pragma once

#include "problem/Case.h"

namespace convscope {

/// `expected` is f64, and `wrong` has a byte for each output. All three are row-major.
std::vector<std::string> structureOf(const Problem& problem, const Tensor& actual,
                                     const Tensor& expected, const Tensor& wrong);

std::vector<std::string> blindSpotsOf(const Case& data);

} // namespace convscope

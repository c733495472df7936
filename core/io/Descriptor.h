// benchdnn's convolution descriptors, such as mb1ic3ih224oc64kh7sh2ph3.
#pragma once

#include "problem/Problem.h"

namespace convscope {

/// Whether the text begins as a descriptor does: a key and a digit.
bool looksLikeDescriptor(std::string_view text);

/// Sets the sizes, strides, dilations and pads. What the output's size means depends on `op`.
Problem parseDescriptor(std::string_view text, Op op);

/// The shortest descriptor with the problem's sizes and output. That of a backward pass is the
/// forward problem's, as in benchdnn.
std::string descriptorOf(const Problem& problem);

} // namespace convscope

// The two backward passes of a convolution, each as a forward problem over relabelled axes.
//
// Kernels, the reference and the diagnosis work on the relabelled problem. Whatever a user reads or
// a file holds goes through the `users` functions here, which leave a forward problem as it is.
//
//                           input              weights         output
//   conv_backward_data      dy                 w               dx
//   conv_backward_weights   x, as C/G, G*N     dy, as K, N     dw, as C/G, K
#pragma once

#include "problem/Case.h"

namespace convscope {

/// Gradient::Data is a transposed convolution of dy by the same weights. Gradient::Weights is x
/// convolved by dy, with strides and dilations exchanged. The types stay in their roles. Refuses
/// sizes that are not valid.
Problem backwardOf(const Problem& forward, Gradient gradient);
/// The convolution whose gradient this is. Of the trailing pads that give its size, it has the
/// leading pad if that is one.
Problem forwardOf(const Problem& problem);
/// Makes the trailing pad the leading one, or else 0, if that leaves the output's size alone.
void tidyPad(const Problem& problem, Axis& axis);

/// Sets the sizes of x or of the kernel, whichever the gradient has, from those of dy. Refuses to
/// choose where a stride leaves several.
void inferResultSizes(Problem& forward, Gradient gradient, const Shape& dySizes);

/// Takes N, G*M, spatial to M, G*N, spatial, and so also back.
Tensor withImagesAsChannels(const Tensor& tensor, Index groups);

/// The case file's `op`.
std::string_view operationName(const Problem& problem);
/// "x", "w", "b" or "y"; "dx", "dw" or "dy".
std::string_view tensorName(const Problem& problem, Role role);
/// What the user calls the output's axes, in the order that the problem has them: "NCHW", "IOHW".
std::string outputLetters(const Problem& problem);

Shape usersShape(const Problem& problem, Role role);
Shape usersCoordinates(const Problem& problem, Role role, Index element);
/// "y[0,2,20,1]".
std::string elementText(const Problem& problem, Role role, Index element);
/// The output at the user's coordinates, or -1 if there is none.
Index outputAt(const Problem& problem, const Shape& coordinates);
/// Row-major.
Tensor usersOperand(const Case& data, Role role);
/// The layout in which the user keeps that.
AxisOrder operandOrderOf(const Case& data, Role role);
/// The output's axes in the user's default order.
AxisOrder usersOutputOrder(const Problem& problem);
/// For the weights' gradient: notes in `inMemory` how the user's x and dy lie, from `operandOrder`.
/// No order of axes describes a grouped x, which is left out.
void noteUsersMemory(Case& data);

} // namespace convscope

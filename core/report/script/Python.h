// Parts of a reproducer, as Python.
#pragma once

#include "problem/Case.h"

#include <set>

namespace convscope {

/// The names of the functions in pieces.py that a script calls.
using PythonPieces = std::set<std::string>;

/// It reads back as exactly this value of the type.
std::string pythonNumber(double value, DType type = DType::F64);
std::string pythonTuple(const Shape& values);
/// A list, wrapped to fit a page.
std::string pythonList(const std::vector<double>& values, DType type);
/// bf16 is held in float32, and a 4-bit type in a byte.
std::string_view numpyType(DType type);

/// An expression for the operand, in the user's shape. It makes a generated one again, lists a
/// small one, and loads any other from the trace.
std::string operandExpression(const Case& data, Role role, PythonPieces& pieces);

/// `def operation`, which is the problem's sums in PyTorch with an optional bias.
std::string torchOperation(const Problem& problem);

} // namespace convscope

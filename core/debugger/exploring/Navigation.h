// Moving the selection along a problem's axes. The axes are those of the convolution that the user
// knows, so for a backward pass each may index the result or be the one that is summed over.
#pragma once

#include "debugger/Session.h"

namespace convscope {

enum class Dimension : std::uint8_t { Image, Group, OutputChannel, InputChannel, Depth };

struct Coordinate {
    Index value = 0;
    Index count = 1;
    /// It picks among the selected output's terms, and is no index of the output.
    bool isSummed = false;
};

Coordinate coordinateOf(const Frame& frame, Dimension dimension);

/// Keeps the other coordinates. Along the summed axis it goes to the step that multiplies that
/// channel for the selected output, and shows that channel of the input even if there is none.
void moveAlong(Session& session, Dimension dimension, Index value);
/// To the next value or the previous one, wrapping round.
void stepAlong(Session& session, Dimension dimension, int direction);

/// It wraps round, and stays where it is if nothing is wrong.
void stepToMismatch(Session& session, int direction);

/// The output at the user's coordinates, typed as "0,2,21,0" or "y[0, 2, 21, 0]", or else at one
/// row-major index. Refuses anything else.
Index outputNamed(const Problem& problem, std::string_view text);

} // namespace convscope

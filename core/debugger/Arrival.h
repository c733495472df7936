// What the user means by something opened, dropped or pasted, without saying what it is.
#pragma once

#include "io/CaseSource.h"

namespace convscope {

struct Arrival {
    enum Kind : std::uint8_t {
        /// Or something unknown, which opening it as a case will say.
        WholeCase,
        /// A descriptor or another tool's line, given as text and not in a file.
        Line,
        /// A pasted module that does not say how large its input is.
        LacksInputShape,
        SeveralLayers,
        /// A tensor's file, a picture, or a matrix as text.
        OneTensor,
        /// Or a launch file.
        Shader,
    };

    Kind kind = WholeCase;
    /// For LacksInputShape: N, C and the sizes, with 0 for each that is not known.
    Shape inputShape;
};

/// It may parse a model, and refuses a bad one. It never reads a pipe.
Arrival arrivalOf(const CaseRequest& request);

} // namespace convscope

// What the user calls each part of a problem, which for a backward pass is not what a replay does.
#pragma once

#include "diagnosis/Diagnosis.h"

namespace convscope {

struct Nouns {
    std::string_view input;
    /// The output's first two axes.
    std::string_view image;
    std::string_view channel;
    /// The axes that a sum runs over.
    std::string_view summed;
    std::string_view tap;
    std::string_view kernel;
    /// For what a group reads: "input channels" and "weights".
    std::string_view groupInputs;
    std::string_view groupWeights;
};

const Nouns& nounsOf(const Problem& problem);
/// "taps" or "channels", for the order of a sum.
std::string_view sumAxisText(const Problem& problem, bool taps);

/// Gives a cause the name, and the place to look, that it has in a backward pass.
void renameForGradient(Cause& cause, Gradient gradient);

} // namespace convscope

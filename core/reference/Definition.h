// The definition of every forward problem: which input times which weight goes into an output.
// This is the plain loop. No kernel uses it.
#pragma once

#include "problem/Problem.h"

namespace convscope {

/// In place of an input element or coordinate: the tap meets no input.
inline constexpr Index NoInput = -1;

/// The input coordinate that `tap` meets for `output`, or NoInput.
Index inputCoordinate(const Problem& problem, const Axis& axis, Index output, Index tap);

struct WeightPlace {
    Index filter = 0;
    Index channel = 0;  // within the filter's group
    Index tap = 0;      // row-major over the kernel's axes
    Index position = 0; // the output pixel, which only a locally connected layer cares about
};

/// Converts between places and elements of the weights tensor.
class WeightIndex {
public:
    explicit WeightIndex(const Problem& problem);

    Index element(const WeightPlace& place) const;
    WeightPlace place(Index element) const;

private:
    Op m_op;
    Index m_channels;
    Index m_filters;
    Index m_taps;
    Index m_positions;
};

struct RequiredTerm {
    Index weight;
    Index input; // or NoInput
};

/// Every weight of an output's filter with the input it must multiply: channels outermost.
std::vector<RequiredTerm> requiredTerms(const Problem& problem, Index output);

} // namespace convscope

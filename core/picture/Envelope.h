#pragma once

#include "tensor/Shape.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace convscope {

/// A signal that can give the least and the greatest of any run of its samples in a few dozen
/// reads, so that a plot costs what its pixels do and keeps every spike.
class Envelope {
public:
    /// Of the finite samples.
    struct Range {
        double low = HUGE_VAL;
        double high = -HUGE_VAL;

        bool isEmpty() const { return low > high; }
        void include(const Range& other)
        {
            low = std::min(low, other.low);
            high = std::max(high, other.high);
        }
    };

    /// Reads every sample once, from several threads.
    Envelope(Index count, std::function<double(Index)> sample);

    double at(Index index) const { return m_sample(index); }
    Range over(Index begin, Index end) const;

private:
    /// The entries of level 0 are the samples.
    Range joined(size_t level, Index begin, Index end) const;

    std::function<double(Index)> m_sample;
    std::vector<std::vector<Range>> m_levels;
};

} // namespace convscope

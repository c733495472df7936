#pragma once

#include "problem/Problem.h"

namespace convscope {

/// Where a tile of consecutive output pixels finds its inputs, the same in every input plane.
class Patches {
public:
    /// Neighbours in the tile whose inputs are evenly spaced.
    struct Run {
        Index column;
        Index pixel;
        Index length;
    };

    explicit Patches(const Problem& problem);

    void moveTo(Index firstPixel, Index count);

    std::span<const Run> runs(Index tap) const { return m_runs[size_t(tap)]; }
    Index columnStep() const { return m_columnStep; }
    Index pixelStep() const { return m_pixelStep; }
    /// For each pixel of the tile: how many terms it has, with the bias and without padding.
    std::span<const double> termCounts() const { return m_termCounts; }
    std::span<const double> termRoots() const { return m_termRoots; }

private:
    void addRow(Index column, Index row, Index firstX, Index count);

    const Problem& m_problem;
    Extents m_outputs;
    Index m_columnStep;
    Index m_pixelStep;
    std::vector<std::vector<Run>> m_runs;
    std::vector<double> m_termCounts;
    std::vector<double> m_termRoots;
};

} // namespace convscope

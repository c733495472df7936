// How the depthwise driver cuts an output into phases and tiles.
#pragma once

#include "cpu/Variant.h"

namespace convscope::depthwiseTiles {

enum class Fault : std::uint8_t {
    None,
    FirstTilePad,
    PhaseLength,
    DoubleRounding,
    ZeroPadding,
    Relu6Ceiling
};

/// One tile along one axis. The pads and the spare outputs count the tile's own cells.
struct TileSpan {
    Index phase;
    Index output;
    Index input; // of the first cell, which may lie in the padding
    Index padBefore;
    Index padAfter;
    Index spare;

    bool isInterior() const { return (padBefore | padAfter | spare) == 0; }
};

struct AxisTiles {
    Axis axis;
    Index outputs;
    Index outputEdge;
    Fault fault;
    Index inputEdge = axis.stride * (outputEdge - 1) + axis.kernel;

    Index phases() const { return std::min(axis.dilation, outputs); }
    Index outputsOf(Index phase) const { return ceilDivide(outputs - phase, axis.dilation); }
    Index tilesOf(Index phase) const { return ceilDivide(outputsOf(phase), outputEdge); }
    TileSpan span(Index phase, Index t) const;
};

struct TilePlace {
    Index n;
    TileSpan rows;
    TileSpan columns;
};

/// Tiles are numbered by phase, then image, row and column.
class Tiles {
public:
    /// Reads the variants `tile` and `fault`, and refuses a problem that is not depthwise.
    Tiles(const Problem& problem, Variant& variant);

    const AxisTiles& rows() const { return m_rows; }
    const AxisTiles& columns() const { return m_columns; }
    Fault fault() const { return m_rows.fault; }

    Index count() const { return m_phaseStarts.back(); }
    /// The tiles as image, row and column if there is one phase, or else as one list.
    Shape grid() const;
    TilePlace place(Index index) const;
    Index indexOf(Index n, Index y, Index x) const;

private:
    Index m_batch;
    AxisTiles m_rows{};
    AxisTiles m_columns{};
    std::vector<Index> m_phaseStarts{0};
};

} // namespace convscope::depthwiseTiles

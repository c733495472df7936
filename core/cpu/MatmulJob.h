// The four matrix formats: their layouts, and the addressing that both matmul kernels share.
#pragma once

#include "cpu/CpuProgram.h"
#include "cpu/Tiling.h"

namespace convscope {

struct MatmulSettings {
    enum Fault : std::uint8_t { None, NarrowAccumulator, Mk4AsDot };

    Index p = 1;
    /// A block holds one filter's channels side by side, and not one channel's filters.
    bool dot = false;
    bool transposeA = false;
    bool transposeB = false;
    Fault fault = None;

    /// Refuses a problem that the format cannot hold.
    MatmulSettings(const Problem& problem, Variant& variant);

    Plan plan(const Problem& problem, std::string_view file, Index lanes) const;
};

/// Of a matrix of blocks, in elements.
struct Strides {
    Index row;
    Index column;

    Index at(Index r, Index c) const { return r * row + c * column; }
};

struct MatmulJob : Operands, MatmulSettings {
    Index tilePixels;
    Index channels = problem.groupChannels();
    Index channelBlocks = ceilDivide(channels, p);
    Index filterBlocks = ceilDivide(problem.filters, p);
    Index taps = volume(problem.kernelExtents());
    Index planeSize = volume(problem.inputExtents());
    Index pixels = volume(problem.outputExtents());
    /// How many blocks k counts through.
    Index depth = channelBlocks * taps;

    /// A by (m, k), and B by (k, n).
    Strides a = transposeA ? Strides{p * p, filterBlocks* p* p} : Strides{depth * p * p, p* p};
    Strides b = transposeB ? Strides{p, depth* p} : Strides{tilePixels * p, p};
    /// Within a block of A.
    Index filterStep = dot ? p : 1;
    Index channelStep = dot ? 1 : p;

    DType accumulator = fault == NarrowAccumulator ? DType::I16 : problem.types.accumulator;
    bool hasWeightsZeroPoints =
        problem.weightsZeroPoints != Shape(problem.weightsZeroPoints.size());
    bool hasZeroPoints = hasWeightsZeroPoints || problem.inputZeroPoint != 0;

    Pointer inputAt(const Tiling::Place& place, Index block) const
    {
        return input
               + ((place.image * problem.groups + place.group) * channelBlocks + block) * planeSize
                     * p;
    }

    Pointer outputAt(const Tiling::Place& place, Index m, Index n) const
    {
        return output + ((place.image * filterBlocks + m) * pixels + place.firstPixel + n) * p;
    }

    /// The zero point for each of a block's four channels, and 0 for a spare one, as the input has.
    std::int32_t paddingQuad(Index block) const
    {
        const std::uint32_t all = std::uint8_t(problem.inputZeroPoint) * 0x01010101U;
        return std::int32_t(all >> 8 * std::max<Index>(4 * block + 4 - channels, 0));
    }

    ScratchShape patchesShape() const
    {
        return {"B", depth * tilePixels * p, transposeB ? depth * p : tilePixels * p};
    }
};

/// For 8-bit operands in MK4_DOT.
std::unique_ptr<Program> makeMatmulDot(const Case& data, const Defines& variant);

} // namespace convscope

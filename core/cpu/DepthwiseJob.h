// The depthwise kernel's addressing. `At` is a float* for f32, and a Pointer for any type.
#pragma once

#include "cpu/CpuProgram.h"
#include "cpu/DepthwiseTiles.h"

namespace convscope::depthwiseTiles {

/// A range of output channels, with the input channels that they read.
struct Channels {
    Index first;
    Index count;
    Index firstInput;
    Index inputs;
};

template <class At>
struct StridedCells {
    At inputs;
    At outputs;
    Index firstInput, inputRow, inputColumn;
    Index firstOutput, outputRow, outputColumn;

    At input(Index i, Index j) const
    {
        return inputs + (firstInput + i * inputRow + j * inputColumn);
    }
    At output(Index i, Index j) const
    {
        return outputs + (firstOutput + i * outputRow + j * outputColumn);
    }
};

template <class At>
struct TableCells {
    const At* inputs;
    const At* outputs;
    Index inputColumns;
    Index outputColumns;

    At input(Index i, Index j) const { return inputs[i * inputColumns + j]; }
    At output(Index i, Index j) const { return outputs[i * outputColumns + j]; }
};

template <class At>
struct Scratch {
    Pointer packed;
    At padRow;
    At discardRow;
    At* inputs;
    At* outputs;
};

struct DepthwiseJob : Operands {
    const Tiles& tiles;
    Fault fault = tiles.fault();
    Index taps = volume(problem.kernelExtents());
    Index multiplier = problem.groupFilters();
    OutputRange outputRange = faultyRange();

    /// One channel's packed parameters, in elements of the weights' type.
    bool perChannel = problem.requantization && problem.requantization->weightsScales.size() > 1;
    DType biasType = problem.isInteger() ? DType::I32 : weights.type;
    Index weightsAt = perChannel ? 12 : problem.isInteger() ? 4 : 1;
    Index recordSize = weightsAt + taps;

    Index mirrored(Index tap) const
    {
        return problem.mode == Mode::Convolution ? taps - 1 - tap : tap;
    }

    Channels channels(Index first, Index count) const
    {
        return {first, count, first / multiplier,
                (first + count - 1) / multiplier - first / multiplier + 1};
    }

    template <class At>
    StridedCells<At> cells(const TilePlace& place, const Channels& block) const
    {
        const Axis& height = problem.height();
        const Axis& width = problem.width();
        const Index inputRow = width.input * problem.channels;
        const Index outputRow = tiles.columns().outputs * problem.filters;
        return {.inputs = At(input),
                .outputs = At(output),
                .firstInput = (place.n * height.input + place.rows.input) * inputRow
                              + place.columns.input * problem.channels + block.firstInput,
                .inputRow = inputRow * height.dilation,
                .inputColumn = problem.channels * width.dilation,
                .firstOutput = (place.n * tiles.rows().outputs + place.rows.output) * outputRow
                               + place.columns.output * problem.filters + block.first,
                .outputRow = outputRow * height.dilation,
                .outputColumn = problem.filters * width.dilation};
    }

    OutputRange faultyRange() const
    {
        OutputRange result = range;
        if (fault == Fault::DoubleRounding)
            result.rounding = Rounding::Double;
        if (fault == Fault::Relu6Ceiling && problem.activation == Activation::Relu6)
            result.lowest = Index(traits(problem.types.output).lowest);
        return result;
    }
};

/// The fields of one record of packed parameters, for `Width` channels.
template <class At, Index Width>
struct Parameters {
    At bias;
    At weights;
    Pointer multipliers;
    Pointer exponents;

    Parameters(const DepthwiseJob& job, Pointer record)
        : bias(record.as(job.biasType))
        , weights(record + job.weightsAt * Width)
        , multipliers(job.perChannel ? (record + 4 * Width).as(DType::I32) : job.multipliers)
        , exponents(job.perChannel ? (record + 8 * Width).as(DType::I32) : job.exponents)
    {
    }
};

} // namespace convscope::depthwiseTiles

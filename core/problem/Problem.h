// A problem is an operation with its sizes, attributes and types; a Case adds the tensors.
//
// Logical axes, whatever a file's or a kernel's layout:
//   input    N, C, spatial            output  N, K, spatial          bias  K
//   weights  K, C/G, taps             for conv
//            C, K/G, taps             for conv_transpose
//            [G], positions, C/G, taps, K/G     for local, with G only if grouped
#pragma once

#include "tensor/DType.h"
#include "tensor/Names.h"

#include <array>
#include <optional>

namespace convscope {

enum class Op : std::uint8_t { Conv, ConvTranspose, Local };
/// The backward pass that an Op stands for, over relabelled axes; see Backward.h.
enum class Gradient : std::uint8_t { None, Data, Weights };
enum class Mode : std::uint8_t { Correlation, Convolution };
enum class Activation : std::uint8_t { None, Relu, Relu6 };
enum class Rounding : std::uint8_t { Single, Double };
/// How many bits of each operand the kernel is declared to keep.
enum class Precision : std::uint8_t { Full, Tf32, F16, Bf16 };

inline constexpr auto OpNames = std::to_array<Named<Op>>(
    {{"conv", Op::Conv}, {"conv_transpose", Op::ConvTranspose}, {"local", Op::Local}});
inline constexpr auto ModeNames = std::to_array<Named<Mode>>(
    {{"correlation", Mode::Correlation}, {"convolution", Mode::Convolution}});
inline constexpr auto ActivationNames = std::to_array<Named<Activation>>(
    {{"none", Activation::None}, {"relu", Activation::Relu}, {"relu6", Activation::Relu6}});
inline constexpr auto RoundingNames =
    std::to_array<Named<Rounding>>({{"single", Rounding::Single}, {"double", Rounding::Double}});
inline constexpr auto PrecisionNames = std::to_array<Named<Precision>>({{"full", Precision::Full},
                                                                        {"tf32", Precision::Tf32},
                                                                        {"f16", Precision::F16},
                                                                        {"bf16", Precision::Bf16}});

struct Axis {
    Index input = 1;
    Index kernel = 1;
    Index stride = 1;
    Index dilation = 1;
    Index padBefore = 0; // a transposed problem's pads crop its output
    Index padAfter = 0;  // may be negative, as it is for ONNX's output_padding

    /// How many cells the dilated kernel covers.
    Index extent() const { return (kernel - 1) * dilation + 1; }
    bool operator==(const Axis&) const = default;
};

struct Types {
    DType input = DType::F32;
    DType weights = DType::F32;
    DType bias = DType::F32;
    DType output = DType::F32;
    DType accumulator = DType::F32;

    bool operator==(const Types&) const = default;
};

struct Requantization {
    double inputScale = 1;
    std::vector<double> weightsScales{1}; // one, or one for each filter
    double outputScale = 1;
    Index outputZeroPoint = 0;
    Rounding rounding = Rounding::Single;

    bool operator==(const Requantization&) const = default;
};

/// Depth, height and width. A problem of lower rank leaves the leading ones at size 1.
inline constexpr size_t SpatialAxes = 3;
using Extents = std::array<Index, SpatialAxes>;

constexpr Index volume(const Extents& extents)
{
    return extents[0] * extents[1] * extents[2];
}

struct Problem {
    Op op = Op::Conv;
    size_t rank = 2;
    Index batch = 1;
    Index channels = 1;
    Index filters = 1;
    Index groups = 1;
    std::array<Axis, SpatialAxes> axes{};
    Mode mode = Mode::Correlation;
    Activation activation = Activation::None;
    bool hasBias = false;
    Types types;
    Precision precision = Precision::Full;
    Index inputZeroPoint = 0;
    Shape weightsZeroPoints{0}; // one, or one for each filter
    std::optional<Requantization> requantization;
    Gradient gradient = Gradient::None;

    std::span<Axis> usedAxes() { return std::span(axes).last(rank); }
    std::span<const Axis> usedAxes() const { return std::span(axes).last(rank); }
    const Axis& height() const { return axes[1]; }
    const Axis& width() const { return axes[2]; }
    Index groupChannels() const { return channels / groups; }
    Index groupFilters() const { return filters / groups; }
    bool isInteger() const { return !isFloat(types.input); }
    Index weightsZeroPoint(Index filter) const
    {
        return weightsZeroPoints[weightsZeroPoints.size() == 1 ? 0 : size_t(filter)];
    }

    Index outputSize(const Axis& axis) const;
    /// Sets the trailing pad so that the axis has `size` outputs.
    void setOutputSize(Axis& axis, Index size) const;

    Extents inputExtents() const;
    Extents kernelExtents() const;
    Extents outputExtents() const;
    /// Of one output, padded taps included.
    Index termCount() const { return groupChannels() * volume(kernelExtents()); }
    Index filterOf(Index output) const { return output / volume(outputExtents()) % filters; }
    Shape inputShape() const;
    Shape weightsShape() const;
    Shape outputShape() const;
    /// Counts padded taps too, as libraries do when they report speed.
    double multiplyAdds() const;

    bool operator==(const Problem&) const = default;
};

/// One for each axis that is used.
Shape alongAxes(const Problem& problem, Index Axis::*member);
/// Every axis's start, and then every axis's end.
Shape padsOf(const Problem& problem);

/// "NCHW" or "OIHW" for `leading` "NC" or "OI" at rank 2.
std::string axisLetters(std::string_view leading, size_t rank);

/// Refuses a problem that means nothing or does not fit in memory, naming the field and values.
void validate(const Problem& problem);
/// The part of `validate` that must hold before output sizes can be computed.
void validateSizes(const Problem& problem);

} // namespace convscope

// Element types. A double holds every value of every one exactly, so values travel as doubles.
#pragma once

#include "tensor/Shape.h"

#include <cstddef>
#include <span>
#include <string_view>

namespace convscope {

/// In memory a 4-bit value takes a whole byte; files pack two to a byte.
enum class DType : std::uint8_t { F64, F32, F16, BF16, I32, I16, I8, U8, I4, U4 };

struct DTypeTraits {
    std::string_view name;
    int bytes;
    int precision; // significant bits of a floating type; 0 for an integer type
    double lowest;
    double highest;
    double smallestStep;
};

const DTypeTraits& traits(DType type);
DType parseDType(std::string_view name);
bool isFloat(DType type);
double unitRoundoff(DType type);

/// What `type` keeps of a value: floats round to nearest, ties to even; integers wrap.
double roundedTo(DType type, double value);

/// Reads `values.size()` consecutive elements.
void readValues(DType type, const std::byte* data, std::span<double> values);
/// Reads the elements at `offsets` from `data`.
void readValues(DType type, const std::byte* data, const Index* offsets, std::span<double> values);
void writeValues(DType type, std::byte* data, const Index* offsets, std::span<const double> values);

} // namespace convscope

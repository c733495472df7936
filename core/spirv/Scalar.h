// Scalars as the interpreter holds them: their own bits, zero-extended to 64.
#pragma once

#include <cstdint>

namespace convscope::spirv {

using Bits = std::uint64_t;

struct Scalar {
    enum Kind : std::uint8_t { Bool, Unsigned, Signed, Float };

    Kind kind = Bool;
    std::uint8_t width = 1;

    Bits mask() const { return ~Bits{0} >> (64 - width); }
    std::int64_t signExtended(Bits bits) const
    {
        return std::int64_t(bits << (64 - width)) >> (64 - width);
    }
    bool operator==(const Scalar&) const = default;
};

inline constexpr Scalar Word32{Scalar::Unsigned, 32};
inline constexpr Scalar Word64{Scalar::Unsigned, 64};

double valueOf(Bits bits, Scalar type);
/// Rounds a float to nearest. An integer is truncated, and saturates.
Bits bitsOf(double value, Scalar type);

} // namespace convscope::spirv

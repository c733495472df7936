// Operands as a kernel of lower precision sees them.
#pragma once

#include "problem/Case.h"

#include <bit>
#include <cmath>

namespace convscope {

struct OperandRounding {
    enum Rule : std::uint8_t { TiesToEven, TiesAway, Truncate };

    Precision precision = Precision::Full;
    Rule rule = TiesToEven;

    double operator()(double value) const
    {
        if (precision == Precision::Full || !std::isfinite(value))
            return value;
        // TF32 has the significand of f16 and the range of f32.
        if (precision == Precision::F16 && std::abs(value) < 0x1p-14) {
            const double steps = value * 0x1p24;
            return (rule == TiesToEven ? std::nearbyint(steps)
                    : rule == TiesAway ? std::round(steps)
                                       : std::trunc(steps))
                   * 0x1p-24;
        }
        const int dropped = precision == Precision::Bf16 ? 45 : 42;
        const auto bits = std::bit_cast<std::uint64_t>(value);
        const std::uint64_t half = std::uint64_t{1} << (dropped - 1);
        const std::uint64_t nudge = rule == TiesToEven ? half - 1 + (bits >> dropped & 1)
                                    : rule == TiesAway ? half
                                                       : 0;
        const auto rounded = std::bit_cast<double>((bits + nudge) >> dropped << dropped);
        return precision == Precision::F16 && std::abs(rounded) > 65504
                   ? std::copysign(HUGE_VAL, rounded)
                   : rounded;
    }
};

inline constexpr std::array RoundingRules{OperandRounding::TiesToEven, OperandRounding::TiesAway,
                                          OperandRounding::Truncate};

/// The cases that a kernel with the declared lower precision may really be computing: one for
/// each way of rounding the operands, and one in which the bias is rounded too.
std::vector<Case> withRoundedOperands(const Case& data);

} // namespace convscope

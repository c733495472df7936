// What a finished sum goes through on its way to the output.
//
// The bias is added last. A float then meets its activation, and the store rounds it to the
// output's type. An integer first wraps to the declared accumulator. If the output has 8 bits, the
// sum is then scaled by a fixed-point multiplier and a shift, moved by the output's zero point, and
// clamped; the activation only narrows that clamp.

// `Each` says that lanes hold consecutive filters. Otherwise they all belong to one.
template <bool Each, class Ops, class Sum>
HWY_INLINE void finish(Ops& ops, const Operands& operands, Sum& sum, Index filter)
{
    const auto entryOf = [&](Pointer table) {
        return Each ? ops.load(table + filter) : ops.broadcast(table + filter);
    };
    if (operands.bias)
        sum = ops.add(sum, entryOf(operands.bias));

    if constexpr (std::is_integral_v<typename Ops::Lane>) {
        sum = ops.narrow(sum, operands.problem.types.accumulator);
        if (operands.multipliers) {
            const auto multiplier = entryOf(operands.multipliers);
            const auto exponent = entryOf(operands.exponents);
            sum = ops.requantize(sum, multiplier, exponent, operands.range);
            return;
        }
    }
    sum = ops.activate(sum, operands.problem.activation);
}

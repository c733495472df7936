// Where a depthwise tile lies along one axis. The two axes are independent.
//
// With a dilation of d, phase i makes outputs i, i + d, i + 2d and so on, and sees every d-th input
// from its first. Within a phase everything counts in those coarser steps, so it is an ordinary
// convolution with a pad and a length of its own. With no dilation there is one phase.

TileSpan AxisTiles::span(Index phase, Index t) const
{
    const Index d = axis.dilation;
    const Index start = phase * axis.stride - axis.padBefore;
    const Index pad = start < 0 ? ceilDivide(-start, d) : 0;
    const Index firstReal = start + d * pad;
    // The fault: the phase's length is counted from its number, not from its first real input.
    const Index from = fault == Fault::PhaseLength ? phase : firstReal;
    const Index length = ceilDivide(std::max<Index>(axis.input - from, 0), d);

    const Index nominal = t * outputEdge * axis.stride - pad;
    const auto excess = [&](Index cells) { return std::clamp<Index>(cells, 0, inputEdge); };
    // The fault: only the first tile is taken to start in the padding.
    const bool mayPad = fault != Fault::FirstTilePad || t == 0;
    return {.phase = phase,
            .output = phase + d * t * outputEdge,
            .input = firstReal + d * nominal,
            .padBefore = mayPad ? excess(-nominal) : 0,
            .padAfter = excess(nominal + inputEdge - length),
            .spare = excess((t + 1) * outputEdge - outputsOf(phase))};
}

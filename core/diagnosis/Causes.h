// The catalogue: one row for each cause, and a small unit in causes/ that proposes its variants.
#pragma once

#include "diagnosis/Evidence.h"

#include <functional>

namespace convscope {

struct CauseKind;

/// One variant of one cause, with its values.
struct Mistake {
    /// What happened, as a sentence.
    std::string text;
    std::function<void(Replay&)> apply;
    /// An unusual variant is tried alone, and not in every pair.
    bool isRare = false;
    /// How many bits were taken from the actual output to fit it. It must explain more than that.
    double fittedBits = 0;
    /// For a rounding cause: the flags with which the case would match.
    std::string remedy;
    /// Set by the search.
    const CauseKind* kind = nullptr;
};

using Mistakes = std::vector<Mistake>;

/// Adds every variant worth trying.
using Propose = void(const Evidence& evidence, Mistakes& mistakes);
/// Adds the variant that best explains what `base` leaves, if any comes near.
using Fit = void(const Evidence& evidence, const Replay& base, Mistakes& mistakes);

struct CauseKind {
    enum Trait : std::uint8_t {
        Rounding = 1,
        /// It leaves the sums as they are.
        AfterSums = 2,
        /// Fitting it is too slow to try on top of every other mistake.
        SlowFit = 4,
        /// Only a backward pass can have it.
        OfGradient = 8,
    };

    std::string_view name;
    int traits;
    Propose* propose;
    Fit* fit;
    /// Where such a mistake usually lives.
    std::string_view where;

    bool has(Trait trait) const { return (traits & trait) != 0; }
};

std::span<const CauseKind> causeKinds();
const CauseKind& causeKind(std::string_view name);

Propose proposeFlips, proposePadAmounts, proposePadValues, proposeRowWraps, proposeStrides,
    proposeDilations, proposeDroppedEdges;
Propose proposeInputLayouts, proposeWeightsLayouts, proposeOutputLayouts, proposeIgnoredStrides;
Propose proposeRowTiles, proposeRepeats, proposeGroupOffsets, proposeBatchOffsets, proposeUnwritten;
Propose proposeDroppedChannels, proposeDroppedTaps, proposeBiases, proposeActivations;
Propose proposeZeroPoints, proposeOverflows, proposeThroughF32, proposeRequantizeRoundings;
Propose proposeTf32, proposeF16, proposeBf16, proposeHalfSums;
Fit fitChannels, fitTaps, fitBias, fitScale, fitImages;

} // namespace convscope

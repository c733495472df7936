// For one filter of one unit: what each tap met for each result, read back from the terms.
#pragma once

#include "analysis/Terms.h"
#include "analysis/Usage.h"

namespace convscope {

enum class TapUse : std::uint8_t {
    Skipped,   // never multiplied
    Real,      // multiplied by an input
    Padded,    // multiplied by a zero
    Clamped,   // an input was loaded, and then masked to zero
    Discarded, // multiplied, into a result that is never stored to the output
    Unknown,
};

struct MaskCell {
    TapUse use = TapUse::Skipped;
    bool wrong = false;
    Event loaded;
    Event multiplied;
};

struct PaddingMask {
    Index filter = 0;
    Index taps = 0;
    /// One column for each: the outputs that the unit writes, then -1 for each result it discards.
    std::vector<Index> outputs;
    /// By column, then channel within the group, then tap.
    std::vector<std::vector<MaskCell>> cells;

    const MaskCell& at(Index column, Index channel, Index tap) const
    {
        return cells[size_t(column)][size_t(channel * taps + tap)];
    }
};

struct DiscardedResult {
    Tag value;
    Index filter;
};

/// The sums that the unit computes and then neither uses nor stores to the output.
std::vector<DiscardedResult> discardedResults(const Origins& origins, const Usage& usage);

/// The columns of the outputs, to which `addDiscarded` adds the rest.
PaddingMask paddingMaskOf(const Origins& origins, Index filter);
void addDiscarded(PaddingMask& mask, const Origins& origins,
                  std::span<const DiscardedResult> discarded);

} // namespace convscope

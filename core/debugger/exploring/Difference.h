// Two runs of one case, set against each other.
#pragma once

#include "debugger/Frame.h"
#include "debugger/SheetPicture.h"
#include "debugger/exploring/Marks.h"

namespace convscope {

/// Whether the two hold the very same tensors, so that a run of one is a run of the other.
bool sharesData(const Case& first, const Case& second);

enum class Disparity : std::uint8_t {
    None,
    /// No more than the two bounds together, by which two right values may differ.
    Rounding,
    Beyond,
};

Disparity gapAt(const Run& first, const Run& second, Index output);
/// The first run's value less the second's. It is 0 where there is no gap, even between NaNs.
double differenceAt(const Run& first, const Run& second, Index output);

struct RunDifference {
    Index differing = 0;
    Index beyond = 0;
    /// The outputs that differ beyond their bounds or, if none does, those that differ at all.
    MarkCounts notable;
};

/// Nothing if it is cancelled.
std::optional<RunDifference> differenceOf(const Run& first, const Run& second,
                                          const Progress& progress = {});

/// One plane's differences, drawn as absolute errors of which those beyond their bounds are wrong.
std::shared_ptr<const SheetPicture> pictureOfDifference(const Run& first, const Run& second,
                                                        const Plane& plane);

/// One weight's part in an output, in each run. A side that has no such term is null.
struct TermPair {
    std::array<const TermRow*, 2> sides{};
    /// On both sides.
    bool isKnown = false;
    bool differs = false;
};

/// The required terms, and then those that either run added besides. They point into the reports.
std::vector<TermPair> pairTerms(const TermReport& first, const TermReport& second);
/// "9 of its terms differ".
std::string pairedTermsText(std::span<const TermPair> pairs);

/// "workgroup (3, 0, 0), thread 8 at line 41", for the store of a frame's selected output.
std::string writerText(const Frame& frame);
/// That line of source, or nothing.
std::string writerSource(const Frame& frame);

} // namespace convscope

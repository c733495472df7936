#pragma once

#include "steps/Step.h"

namespace convscope {

/// Errors first, in the order in which they are reported.
enum class FindingKind : std::uint8_t {
    DivergentBarrier,
    EndlessLoop,
    DeviceLimit,
    Race,
    OutOfBounds,
    UninitializedRead,
    UnwrittenOutput,
    DeviceDisagrees,
    VariesBetweenRuns,
    SameValueRace,
    BankConflict,
};

inline constexpr auto FindingNames = std::to_array<Named<FindingKind>>({
    {"divergent-barrier", FindingKind::DivergentBarrier},
    {"endless-loop", FindingKind::EndlessLoop},
    {"device-limit", FindingKind::DeviceLimit},
    {"race", FindingKind::Race},
    {"out-of-bounds", FindingKind::OutOfBounds},
    {"uninitialized-read", FindingKind::UninitializedRead},
    {"unwritten-output", FindingKind::UnwrittenOutput},
    {"device-disagrees", FindingKind::DeviceDisagrees},
    {"varies-between-runs", FindingKind::VariesBetweenRuns},
    {"same-value-race", FindingKind::SameValueRace},
    {"bank-conflict", FindingKind::BankConflict},
});

/// One site's trouble. All but the count is about the first time that it happened.
struct Finding {
    FindingKind kind = FindingKind::Race;
    bool isError = true;
    /// Its number is 0 if no line is at fault.
    SourceLine line;
    std::string text;
    Index count = 1;
    std::optional<Position> position;
    /// The one at fault first.
    std::vector<int> lanes;
    std::string buffer;
    std::optional<Index> address;
    /// The output that it is about, if it is about one.
    std::optional<Index> output;
};

/// Keeps one finding for each kind, line and buffer.
class FindingSet {
public:
    /// At a known site it only adds to the count, and not even that unless `counts`.
    void add(Finding finding, bool counts = true);
    /// Counts one more at a site if it has a finding already, so that no text need be made.
    bool countAgain(FindingKind kind, bool isError, const SourceLine& line,
                    const std::string& buffer);
    void merge(const FindingSet& later);

    /// Errors first.
    std::vector<Finding> sorted() const;
    bool has(FindingKind kind) const;

private:
    std::vector<Finding> m_findings;
};

} // namespace convscope

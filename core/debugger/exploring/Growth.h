// How one output's sum grew: what was added, in what order, and what was then held.
#pragma once

#include "debugger/Frame.h"

namespace convscope {

/// The sum just after one thing has happened to it.
struct GrowthPoint {
    enum Kind : std::uint8_t {
        /// A product, or a value that is added as it is.
        Term,
        /// Two partial sums become one.
        Join,
        /// The sum is changed on purpose, as when the zero points' share is taken away.
        Change,
        /// A required term that was never added. These come last.
        Skipped,
    };

    Kind kind = Term;
    /// In the report, or -1 if it has no row there.
    Index row = -1;
    /// What it adds, in exact arithmetic.
    double value = 0;
    double exact = 0;
    /// Nothing if no step shows it, as within a dot product.
    std::optional<double> held;
    /// `held` less the exact sum, before that is rounded to a double.
    double error = 0;
    /// With more than one, `held` is their total.
    Index partialSums = 1;
    bool overflows = false;
    Event event;
};

struct Growth {
    std::shared_ptr<const Run> run;
    std::shared_ptr<const Wording> wording;
    std::shared_ptr<const TermReport> terms;
    /// The unit whose steps these are, if the order is known.
    std::optional<Position> unit;
    /// In the order of work if that is known, and else in the report's.
    std::vector<GrowthPoint> points;
    /// The exact sum of the required terms, before any activation or requantisation.
    double required = 0;

    Index output() const { return terms->output; }
    TermStatus statusOf(const GrowthPoint& point) const;
    /// How many of the points have happened by a position. Nothing in another unit.
    std::optional<Index> reachedAt(const Position& position) const;
    /// What the points stand for, and what is not known of them.
    std::string description() const;
    /// One point in words.
    std::string text(size_t point) const;
};

/// For the frame's selected output. It traces the unit that writes it, twice.
Growth growthOf(const Frame& frame);

} // namespace convscope

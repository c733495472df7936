// How the errors of a run's outputs are spread, in bars of equal width on a logarithmic axis.
#pragma once

#include "debugger/Run.h"

namespace convscope {

struct HistogramQuery {
    Metric metric = Metric::OverBound;
    /// One channel, in every image. Nothing for the whole tensor.
    std::optional<Index> filter;

    auto operator<=>(const HistogramQuery&) const = default;
};

struct HistogramBar {
    enum Kind : std::uint8_t {
        Exact,
        Range,
        /// A finite value whose error has no finite measure, as where the bound is 0.
        Unbounded,
        Infinite,
        NotANumber,
        Unwritten,
    };

    Kind kind = Range;
    /// A range has the errors above 10 to the power of `low`, up to 10 to the power of `high`.
    double low = 0;
    double high = 0;
    Index right = 0;
    Index wrong = 0;
    /// Its first output, or -1 if it is empty.
    Index first = -1;

    Index count() const { return right + wrong; }
};

struct Histogram {
    HistogramQuery query;
    /// In the order of their kinds. The ranges leave no gaps, and only they may be empty. Over the
    /// bound, there is an edge at 1 with ranges on both sides.
    std::vector<HistogramBar> bars;

    /// Nothing for an output of another channel.
    std::optional<size_t> barOf(const Run& run, Index output) const;
    /// The bar's first output or, if `from` is in it, the one after that. It must not be empty.
    Index nextIn(const Run& run, size_t bar, Index from) const;
};

/// Nothing if it is cancelled.
std::optional<Histogram> histogramOf(const Run& run, const HistogramQuery& query,
                                     const Progress& progress = {});

/// "12 wrong outputs are off by 10 to 32 times the bound".
std::string barText(const HistogramBar& bar, Metric metric);

} // namespace convscope

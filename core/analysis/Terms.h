// An output's terms: the products that the steps show, set against those that the problem requires.
#pragma once

#include "analysis/Origin.h"
#include "reference/Definition.h"

namespace convscope {

struct TracedTerm {
    Origin weight;
    Origin input;
    Event multiplied;
};

/// What was added up to make a value.
struct Recipe {
    /// In the order of work. A product whose weight is padding is left out.
    std::vector<TracedTerm> terms;
    /// Values added as they are: a bias, a constant, unwritten memory.
    std::vector<Origin> addends;
    /// False if part of the value came through arithmetic that is not a sum of products.
    bool complete = true;
};

Recipe recipeOf(const Origins& origins, Tag value);

enum class TermStatus : std::uint8_t {
    Right,
    Missing,
    Extra,
    Replaced, // another input in place of the required one: both missing and extra
    Unknown,  // there are no steps to tell from
};

struct TermRow {
    /// The weight, or the bias, that the row is about.
    Origin factor;
    bool isAddend = false;
    /// The input that the weight should meet, or NoInput; nothing if it has no part in this output.
    std::optional<Index> required;
    /// Nothing if the weight was never multiplied, or the bias never added.
    std::optional<Origin> input;
    Event multiplied;
    TermStatus status = TermStatus::Unknown;

    bool isWrong() const { return status != TermStatus::Right && status != TermStatus::Unknown; }
    /// The step that loaded the input, or failing that the weight.
    Event loaded() const { return input && input->entered ? input->entered : factor.entered; }
};

struct TermReport {
    Index output = 0;
    /// Required terms first, channels outermost; then the bias; then whatever else was added.
    std::vector<TermRow> rows;
    Index missing = 0;
    Index extra = 0;
    bool complete = true;
    /// The store that the terms were read back from; nothing if no step writes this output.
    std::optional<OutputWrite> write;
    /// The rows say what was multiplied, and not only what should have been.
    bool isCompared = false;
};

/// Only what should have happened, for an output that has no steps.
TermReport requiredTermsReport(const Problem& problem, Index output);
TermReport compareTerms(const Problem& problem, Index output, const Recipe& recipe);
TermReport compareTerms(const Origins& origins, const OutputWrite& write);

} // namespace convscope

#pragma once

#include "debugger/Run.h"

namespace convscope {

/// One line of the table that sets paths side by side on one problem.
struct ComparisonRow {
    struct Cell {
        std::string text;
        /// To sort by; absent for words.
        std::optional<double> value;
    };

    std::vector<Cell> cells;
    bool isGood = true;
};

struct ComparisonColumn {
    std::string_view title;
    std::string_view meaning;
};

std::span<const ComparisonColumn> comparisonColumns();
ComparisonRow comparisonRow(const Run& run);

/// Useful multiply-adds for each value loaded from global memory.
double reuseOf(const Run& run);
/// Of the multiply-adds that were done, those of a real input and a real weight.
double usefulShareOf(const Run& run);
/// The same figures in a sentence.
std::string trafficText(const Run& run);

} // namespace convscope

#pragma once

#include "steps/Program.h"

namespace mu {
class Parser;
}

namespace convscope {

/// What `convscope init` leaves where it has no guess.
inline constexpr std::string_view Gap = "?";

/// One launch-file expression over a problem's sizes and the numeric defines. Not thread-safe.
class Expression {
public:
    /// `coordinates` are further names, whose values `valueAt` sets.
    Expression(std::string text, const Problem& problem, const Defines& defines,
               const std::vector<std::string>& coordinates = {});
    Expression(const Expression&) = delete;
    Expression& operator=(const Expression&) = delete;
    ~Expression();

    double value() const;
    /// Refuses a value that is not a whole number.
    Index integer() const;
    double valueAt(std::span<const Index> coordinates);
    /// Chooses whose zero point and scale the weights' are. At first they are filter 0's.
    void setFilter(const Problem& problem, Index filter);
    /// "G = 2, DH = 1": the variables that it uses.
    std::string variablesText() const;

private:
    std::string m_text;

    std::map<std::string, double> m_variables;
    std::vector<double> m_coordinates;
    std::unique_ptr<mu::Parser> m_parser;
};

} // namespace convscope

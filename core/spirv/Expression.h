#pragma once

#include "steps/Program.h"

namespace mu {
class Parser;
}

namespace convscope {

/// One launch-file expression over a problem's sizes and the numeric defines. Not thread-safe.
class Expression {
public:
    Expression(std::string text, const Problem& problem, const Defines& defines);
    Expression(const Expression&) = delete;
    Expression& operator=(const Expression&) = delete;
    ~Expression();

    double value() const;
    /// Refuses a value that is not a whole number.
    Index integer() const;
    /// With n, k, od, oh and ow set to one output's coordinates.
    double valueAt(Index output);
    double valueAtAddress(Index address);
    /// "G = 2, DH = 1": the variables that it uses.
    std::string variablesText() const;

private:
    std::string m_text;
    std::array<Index, 5> m_outputSizes;
    std::map<std::string, double> m_variables;
    std::array<double, 5> m_coordinates{};
    double m_address = 0;
    std::unique_ptr<mu::Parser> m_parser;
};

} // namespace convscope

#include "spirv/launch/Expression.h"

#include "tensor/InputError.h"

#include <muParser.h>

#include <charconv>
#include <fmt/ranges.h>
#include <regex>

namespace convscope {
namespace {

std::map<std::string, double> variablesOf(const Problem& problem, const Defines& defines)
{
    const Requantization scales = problem.requantization.value_or(Requantization());
    std::map<std::string, double> variables{
        {"N", problem.batch},
        {"C", problem.channels},
        {"K", problem.filters},
        {"G", problem.groups},
        {"RANK", problem.rank},
        {"BIAS", problem.hasBias},
        {"ACT", int(problem.activation)},
        {"FLIP", problem.mode == Mode::Convolution},
        {"BITS", 8 * traits(problem.types.input).bytes},
        {"SUM_DIGITS", traits(problem.types.accumulator).precision},
        {"INPUT_ZERO_POINT", problem.inputZeroPoint},
        {"OUTPUT_ZERO_POINT", scales.outputZeroPoint},
        {"INPUT_SCALE", scales.inputScale},
        {"OUTPUT_SCALE", scales.outputScale},
    };
    for (size_t a = 0; a < SpatialAxes; ++a) {
        const Axis& axis = problem.axes[a];
        const std::string letter(1, "DHW"[a]);
        variables[letter] = double(axis.input);
        variables["O" + letter] = double(problem.outputSize(axis));
        variables["K" + letter] = double(axis.kernel);
        variables["S" + letter] = double(axis.stride);
        variables["D" + letter] = double(axis.dilation);
        variables["P" + letter] = double(axis.padBefore);
    }
    for (const auto& [name, text] : defines) {
        double value = 0;
        const char* const end = text.data() + text.size();
        if (std::from_chars(text.data(), end, value).ptr == end && name.find('(') == name.npos)
            variables.try_emplace(name, value);
    }
    return variables;
}

} // namespace

Expression::Expression(std::string text, const Problem& problem, const Defines& defines,
                       const std::vector<std::string>& coordinates)
    : m_text(std::move(text))
    , m_variables(variablesOf(problem, defines))
    , m_coordinates(coordinates.size())
    , m_parser(std::make_unique<mu::Parser>())
{
    setFilter(problem, 0);
    static const std::regex Assignment("[^=<>!]=[^=]");
    if (std::regex_search(m_text, Assignment))
        refuse("cannot read the expression \"{}\": write == to compare", m_text);
    try {
        // The optimiser reorders arithmetic, which can move a quotient across a whole number.
        m_parser->EnableOptimizer(false);
        m_parser->DefineFun(
            "ceil", +[](double x) { return std::ceil(x); });
        m_parser->DefineFun(
            "floor", +[](double x) { return std::floor(x); });
        m_parser->DefineOprtChars("%+-*^/?<>=#!$&|~'_{}");
        m_parser->DefineOprt(
            "%", +[](double a, double b) { return std::fmod(a, b); }, mu::prMUL_DIV);
        for (auto& [name, value] : m_variables)
            m_parser->DefineVar(name, &value);
        for (size_t i = 0; i < coordinates.size(); ++i)
            m_parser->DefineVar(coordinates[i], &m_coordinates[i]);
        m_parser->SetExpr(m_text);
        m_parser->Eval();
        if (m_parser->GetNumResults() > 1)
            refuse("cannot read the expression \"{}\": it has a comma outside any function",
                   m_text);
    } catch (const mu::ParserError& error) {
        if (error.GetCode() == mu::ecUNASSIGNABLE_TOKEN
            && std::isalpha(error.GetToken()[0] & 0x7f) != 0) {
            std::vector<std::string_view> known;
            for (const auto& variable : m_parser->GetVar())
                known.push_back(variable.first);
            refuse("cannot read the expression \"{}\": {} is not one of {}", m_text,
                   error.GetToken(), fmt::join(known, ", "));
        }
        refuse("cannot read the expression \"{}\": {}", m_text, error.GetMsg());
    }
}

Expression::~Expression() = default;

void Expression::setFilter(const Problem& problem, Index filter)
{
    const auto& scales = problem.requantization;
    m_variables["WEIGHTS_ZERO_POINT"] = double(problem.weightsZeroPoint(filter));
    m_variables["WEIGHTS_SCALE"] =
        !scales ? 1 : scales->weightsScales[scales->weightsScales.size() == 1 ? 0 : size_t(filter)];
}

double Expression::value() const
{
    return m_parser->Eval();
}

Index Expression::integer() const
{
    const double result = value();
    if (result != std::trunc(result) || std::abs(result) > 0x1p53)
        refuse("\"{}\" is {}, which is not a whole number ({}); / does not round, so use floor or "
               "ceil",
               m_text, result, variablesText());
    return Index(result);
}

double Expression::valueAt(std::span<const Index> coordinates)
{
    std::ranges::copy(coordinates, m_coordinates.begin());
    return value();
}

std::string Expression::variablesText() const
{
    std::string text;
    for (const auto& [name, value] : m_parser->GetUsedVar())
        text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", name, *value);
    return text;
}

} // namespace convscope

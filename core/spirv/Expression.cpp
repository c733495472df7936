#include "spirv/Expression.h"

#include "tensor/InputError.h"

#include <muParser.h>

#include <charconv>

namespace convscope {
namespace {

std::map<std::string, double> variablesOf(const Problem& problem, const Defines& defines)
{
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
        if (std::from_chars(text.data(), end, value).ptr == end)
            variables.try_emplace(name, value);
    }
    return variables;
}

} // namespace

Expression::Expression(std::string text, const Problem& problem, const Defines& defines)
    : m_text(std::move(text))
    , m_outputSizes{problem.batch, problem.filters, problem.outputExtents()[0],
                    problem.outputExtents()[1], problem.outputExtents()[2]}
    , m_variables(variablesOf(problem, defines))
    , m_parser(std::make_unique<mu::Parser>())
{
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
        constexpr std::array Names{"n", "k", "od", "oh", "ow"};
        for (size_t i = 0; i < Names.size(); ++i)
            m_parser->DefineVar(Names[i], &m_coordinates[i]);
        m_parser->DefineVar("address", &m_address);
        m_parser->SetExpr(m_text);
        m_parser->Eval();
    } catch (const mu::ParserError& error) {
        refuse("cannot read the expression \"{}\": {}", m_text, error.GetMsg());
    }
}

Expression::~Expression() = default;

double Expression::value() const
{
    return m_parser->Eval();
}

Index Expression::integer() const
{
    const double result = value();
    if (result != std::trunc(result) || std::abs(result) > 0x1p53)
        refuse("\"{}\" is {}, which is not a whole number ({})", m_text, result, variablesText());
    return Index(result);
}

double Expression::valueAt(Index output)
{
    for (size_t axis = m_outputSizes.size(); axis-- > 0;) {
        m_coordinates[axis] = double(output % m_outputSizes[axis]);
        output /= m_outputSizes[axis];
    }
    return value();
}

double Expression::valueAtAddress(Index address)
{
    m_address = double(address);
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

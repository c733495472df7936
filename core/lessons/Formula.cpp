#include "lessons/Formula.h"

#include "spirv/launch/Expression.h"
#include "tensor/InputError.h"

namespace convscope::lessons {
namespace {

/// It also bounds how deeply calls can nest.
constexpr size_t LongestFormula = 1000;
/// The parser has only numbers, so each word stands in as a multiple of one that no run gives.
constexpr double WordUnit = 0x1p900;
constexpr auto Arithmetic =
    std::to_array<std::string_view>({"abs", "ceil", "floor", "log2", "max", "min", "sqrt"});

size_t nameLength(std::string_view text)
{
    const auto isInName = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    return size_t(std::ranges::find_if_not(text, isInName) - text.begin());
}

size_t closingQuote(std::string_view text, size_t opening)
{
    const size_t at = text.find('\'', opening + 1);
    if (at == text.npos)
        refuse("a quote is not closed in \"{}\"", text);
    return at;
}

/// The first of `marks` from `at` on that is outside quotes and further brackets.
size_t findMark(std::string_view text, size_t at, std::string_view marks)
{
    for (int depth = 0; at < text.size(); ++at) {
        if (depth == 0 && marks.find(text[at]) != marks.npos)
            return at;
        if (text[at] == '\'')
            at = closingQuote(text, at);
        depth += int(text[at] == '(') - int(text[at] == ')');
    }
    refuse("a bracket or a brace is not closed in \"{}\"", text);
}

/// With no frame, it only checks, and every measurement is 1.
Reading measured(const Call& call, const Frame* frame)
{
    const Measurement& measurement = rowNamed(measurements(), "measurement", call.name);
    if (frame)
        return measurement.read(*frame, argumentsOf(call, *frame));
    checkCall(call, measurement.arity);
    return 1.0;
}

Reading evaluated(std::string_view formula, const Frame* frame)
{
    if (formula.size() > LongestFormula)
        refuse("a formula has more than {} characters", LongestFormula);
    std::string text;
    Defines operands;
    std::vector<std::string> words;
    const auto addOperand = [&](const Reading& reading) {
        const auto* const word = std::get_if<std::string>(&reading);
        if (word && std::ranges::count(words, *word) == 0)
            words.push_back(*word);
        const double value =
            word ? WordUnit * double(std::ranges::find(words, *word) - words.begin() + 1)
                 : std::get<double>(reading);
        const std::string name = fmt::format("m{}", operands.size());
        operands[name] = fmt::format("{}", value);
        text += name;
    };
    for (std::string_view rest = formula; !rest.empty();) {
        std::string_view piece = rest.substr(0, std::max<size_t>(nameLength(rest), 1));
        if (rest[0] == '\'') {
            piece = rest.substr(0, closingQuote(rest, 0) + 1);
            addOperand(std::string(piece.substr(1, piece.size() - 2)));
        } else if (rest[0] >= 'a' && rest[0] <= 'z' && std::ranges::count(Arithmetic, piece) == 0) {
            const Call call = readCall(rest);
            piece = rest.substr(0, call.length);
            addOperand(measured(call, frame));
        } else {
            text += piece;
        }
        rest.remove_prefix(piece.size());
    }

    const double result = concerning(formula, [&] {
        return Expression(text, frame ? frame->problem() : Problem(), operands).value();
    });
    const double word = result / WordUnit;
    return word >= 1 && word <= double(words.size()) ? Reading(words[size_t(word) - 1]) : result;
}

std::string filled(std::string_view prose, const Frame* frame)
{
    std::string text;
    for (size_t brace = prose.find('{'); brace != prose.npos; brace = prose.find('{')) {
        text += prose.substr(0, brace);
        prose.remove_prefix(brace);
        const bool isLiteral = prose.starts_with("{{");
        const size_t end = isLiteral ? 1 : findMark(prose, 1, "}");
        text += isLiteral ? "{" : readingText(evaluated(prose.substr(1, end - 1), frame));
        prose.remove_prefix(end + 1);
    }
    return text.append(prose);
}

} // namespace

Call readCall(std::string_view text)
{
    size_t at = nameLength(text);
    Call call{.name = text.substr(0, at)};
    if (text.substr(at).starts_with('(')) {
        while (text[at] != ')') {
            const size_t start = at + 1;
            at = findMark(text, start, ",)");
            call.arguments.push_back(text.substr(start, at - start));
        }
        ++at;
    }
    call.length = at;
    return call;
}

void checkCall(const Call& call, const Arity& arity)
{
    const size_t count = call.arguments.size();
    if (count < arity.least || count > arity.most)
        refuse("{} has {} arguments, but takes {}{}", call.name, count, arity.least,
               arity.most > arity.least ? fmt::format(" to {}", arity.most) : "");
    std::ranges::for_each(call.arguments, checkFormula);
}

Arguments argumentsOf(const Call& call, const Frame& frame)
{
    Arguments arguments{.of = call.name};
    for (const std::string_view formula : call.arguments)
        arguments.values.push_back(evaluate(formula, frame));
    return arguments;
}

Reading evaluate(std::string_view formula, const Frame& frame)
{
    return evaluated(formula, &frame);
}

double numberOf(std::string_view formula, const Frame& frame)
{
    const Reading reading = evaluate(formula, frame);
    if (const auto* const word = std::get_if<std::string>(&reading))
        refuse("{} is '{}', which is not a number", formula, *word);
    return std::get<double>(reading);
}

std::string filledIn(std::string_view prose, const Frame& frame)
{
    return filled(prose, &frame);
}

void checkFormula(std::string_view formula)
{
    evaluated(formula, nullptr);
}

void checkProse(std::string_view prose)
{
    filled(prose, nullptr);
}

} // namespace convscope::lessons

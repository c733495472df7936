#include "spirv/launch/Launch.h"

#include "problem/Backward.h"
#include "spirv/launch/Expression.h"
#include "tensor/InputError.h"

#include <cctype>

namespace convscope {
namespace {

/// WRITE_OUT and "swizzled" make WRITE_OUT_SWIZZLED.
std::string optionDefine(const std::string& choice, std::string option)
{
    for (char& letter : option)
        letter = letter == '-' ? '_' : char(std::toupper(letter & 0x7f));
    return choice + '_' + option;
}

bool isWholeNumber(std::string_view text)
{
    text.remove_prefix(text.starts_with('-') ? 1 : 0);
    // A leading zero would be octal to the compiler and decimal to an expression.
    return !text.empty() && text.size() < 10 && text.find_first_not_of("0123456789") == text.npos
           && (text[0] != '0' || text.size() == 1);
}

} // namespace

bool hasWord(std::string_view text, std::string_view name)
{
    const auto isInWord = [&](size_t at) {
        return at < text.size() && (std::isalnum(text[at] & 0x7f) != 0 || text[at] == '_');
    };
    for (size_t at = text.find(name); at != text.npos; at = text.find(name, at + 1)) {
        if (!isInWord(at - 1) && !isInWord(at + name.size()))
            return true;
    }
    return false;
}

bool Launch::takes(Role role) const
{
    return std::ranges::any_of(buffers, [role](const auto& entry) {
        return std::ranges::count(entry.second, nameIn(TensorRoleNames, role)) > 0;
    });
}

Defines Launch::settings(const Defines& given) const
{
    Defines result = defines;
    for (const auto& [name, options] : choices)
        result[name] = options[0];
    for (const auto& [name, value] : given) {
        if (std::ranges::count(computedDefines, name, &std::pair<std::string, std::string>::first)
            > 0)
            refuse("{} is worked out by the launch file, and cannot be set", name);
        if (const auto choice = choices.find(name);
            choice != choices.end() && std::ranges::count(choice->second, value) == 0)
            refuseUnknown(name, value, {choice->second.begin(), choice->second.end()});
        if (isWholeNumber(result[name]) && !isWholeNumber(value))
            refuse("{} is \"{}\", but must be a whole number", name, value);
        result[name] = value;
    }
    return result;
}

void Launch::requireKnown(const Defines& given, std::string_view sources) const
{
    const Defines declared = settings({});
    std::vector<std::string_view> known;
    for (const auto& entry : declared)
        known.push_back(entry.first);
    for (const auto& entry : given) {
        if (!declared.contains(entry.first) && !hasWord(sources, entry.first))
            refuseUnknown("define", entry.first, known);
    }
}

Defines Launch::expand(const Defines& settings, const Problem& problem, int subgroup) const
{
    const std::string op = caseFields.contains("op") ? lowerCase(caseFields.at("op")) : "conv";
    if (op != nameIn(OpNames, problem.op) && op != operationName(problem))
        refuse("it runs {}, and this is {}", op, operationName(problem));
    if (subgroup < 4 || subgroup > 64 || !std::has_single_bit(unsigned(subgroup)))
        refuse("the subgroup size is {}, but must be 4, 8, 16, 32 or 64", subgroup);
    Defines expanded = settings;
    expanded.emplace("SUBGROUP", std::to_string(subgroup));
    for (const auto& [name, options] : choices) {
        for (const std::string& option : options)
            expanded[optionDefine(name, option)] = std::to_string(int(option == expanded[name]));
        expanded.erase(name);
    }
    for (const auto& [name, text] : computedDefines)
        expanded[name] = std::to_string(Expression(text, problem, expanded).integer());
    for (const auto& [condition, reason] : requirements) {
        const Expression expression(condition, problem, expanded);
        if (expression.value() == 0)
            refuse("{}: it requires {}, and {}", reason, condition, expression.variablesText());
    }
    return expanded;
}

std::vector<Launch::Pass> Launch::passesFor(const Defines& expanded, const Problem& problem) const
{
    std::vector<Pass> result;
    for (const Pass& pass : passes) {
        if (Expression(pass.condition, problem, expanded).value() != 0)
            result.push_back(pass);
    }
    if (result.empty())
        refuse("none of its passes runs for this problem");
    return result;
}

} // namespace convscope

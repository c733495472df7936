#include "io/pasted/Scanning.h"

#include "tensor/InputError.h"
#include "tensor/Names.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

namespace convscope {
namespace {

constexpr auto PlainerCharacters = std::to_array<Named<std::string_view>>({
    {"\r\n", "\n"},   {"\r", "\n"},     {"\t", " "},     {"`", " "},      {"\u00a0", " "},
    {"\u2002", " "},  {"\u2003", " "},  {"\u2007", " "}, {"\u2009", " "}, {"\u202f", " "},
    {"\u3000", " "},  {"\u200b", ""},   {"\ufeff", ""},  {"\u2018", "'"}, {"\u2019", "'"},
    {"\u201c", "\""}, {"\u201d", "\""}, {"\u2011", "-"}, {"\u2013", "-"}, {"\u2212", "-"},
    {"\u2014", "--"},
});

std::string withPlainCharacters(std::string_view text)
{
    std::string plain;
    while (!text.empty()) {
        const auto* const odd = std::ranges::find_if(
            PlainerCharacters, [&](const auto& row) { return text.starts_with(row.name); });
        if (text.starts_with("\x1b[")) {
            text.remove_prefix(std::min(text.find_first_not_of("0123456789;", 2), text.size() - 1)
                               + 1);
        } else if (odd != PlainerCharacters.end()) {
            plain += odd->value;
            text.remove_prefix(odd->name.size());
        } else {
            plain += text[0];
            text.remove_prefix(1);
        }
    }
    return plain;
}

/// A command that was wrapped without a backslash goes on with a flag, or a number and a flag.
bool beginsWithFlag(std::string_view line)
{
    line.remove_prefix(std::min(line.find_first_not_of("0123456789 "), line.size()));
    return line.size() > 2 && line[0] == '-'
           && (line[1] == '-' ? std::isalpha(line[2] & 0x7f) != 0
                              : line[1] != ' ' && line[2] == ' ');
}

} // namespace

std::string tidiedPaste(std::string_view text)
{
    std::string tidy;
    bool continued = false;
    for (std::string line : splitAt(withPlainCharacters(text), '\n')) {
        line.erase(line.find_last_not_of(' ') + 1);
        const size_t start = std::min(line.find_first_not_of(continued ? " >" : " "), line.size());
        if (start == line.size())
            continue;
        line.erase(0, start);
        if (!tidy.empty())
            tidy += continued && start == 0 ? "" : continued || beginsWithFlag(line) ? " " : "\n";
        continued = line.ends_with('\\') || line.ends_with(" ^");
        tidy.append(line, 0, line.size() - (continued ? 1 : 0));
    }
    return tidy;
}

Pieces splitAt(std::string_view text, char separator)
{
    Pieces pieces;
    for (size_t start = 0; start <= text.size(); start += pieces.back().size() + 1)
        pieces.emplace_back(text.substr(start, text.find(separator, start) - start));
    return pieces;
}

std::string withoutSpaces(std::string_view text)
{
    std::string result(text);
    std::erase(result, ' ');
    return result;
}

bool holds(std::string_view text, std::string_view part)
{
    return text.find(part) != text.npos;
}

Pieces wordsOfLine(std::string_view line)
{
    Pieces words;
    for (std::string word : splitAt(line, ' ')) {
        std::erase_if(word, [](char c) { return c == '"' || c == '\'' || c == '\\'; });
        const bool goesOn = !words.empty() && words.back().starts_with('-')
                            && !word.starts_with('-')
                            && (word.starts_with('=') || words.back().ends_with('='));
        if (goesOn)
            words.back() += word;
        else if (!word.empty())
            words.push_back(word);
    }
    return words;
}

bool endsCommand(std::string_view word)
{
    return holds("|&;<>#", word.substr(0, 1)) || word.starts_with("2>") || word.starts_with("1>");
}

std::vector<CallArgument> argumentsOf(std::string_view text)
{
    std::vector<CallArgument> arguments(1);
    int depth = 0;
    for (const char letter : text.substr(1)) {
        depth += letter == '(' || letter == '[' ? 1 : letter == ')' || letter == ']' ? -1 : 0;
        if (depth < 0) {
            std::erase_if(arguments, [](const CallArgument& argument) {
                return argument.name.empty() && argument.value.empty();
            });
            return arguments;
        }
        if (depth == 0 && letter == ',')
            arguments.emplace_back();
        else if (depth == 0 && letter == '=')
            std::swap(arguments.back().name, arguments.back().value);
        else if (!holds(" \n'\"", {&letter, 1}))
            arguments.back().value += letter;
    }
    refuse("it is cut short: a bracket is never closed");
}

Index wholeNumber(std::string_view what, std::string_view text)
{
    std::int32_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc() || end != text.end())
        refuse("{} is \"{}\", but must be a whole number below 2^31", what, text);
    return value;
}

double realNumber(std::string_view what, std::string_view text)
{
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc() || end != text.end())
        refuse("{} is \"{}\", but must be a number", what, text);
    return value;
}

Shape wholeNumbers(std::string_view what, std::string_view text)
{
    if (!text.starts_with('(') && !text.starts_with('['))
        return {wholeNumber(what, text)};
    if (text.find_first_of(")]") + 1 != text.size())
        refuse("{} is \"{}\", but must be a list of whole numbers", what, text);
    Shape values;
    for (const CallArgument& item : argumentsOf(text))
        values.push_back(wholeNumber(what, item.value));
    return values;
}

} // namespace convscope

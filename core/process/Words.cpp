#include "process/Words.h"

#include "tensor/InputError.h"

#include <algorithm>
#include <array>

namespace convscope {
namespace {

constexpr std::string_view Blanks = " \t\r\n";
constexpr auto ShellOperators =
    std::to_array<std::string_view>({"|", "||", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1"});

/// Takes one word from the front of `text`.
std::string takeWord(std::string_view& text)
{
    std::string word;
    char quote = 0;
    while (!text.empty() && (quote != 0 || Blanks.find(text[0]) == Blanks.npos)) {
        const char letter = text[0];
        text.remove_prefix(1);
        const bool escapes =
            letter == '\\' && !text.empty() && quote != '\''
            && (quote == 0 || std::string_view("\"\\$`\n").find(text[0]) != text.npos);
        if (escapes) {
            word.append(text[0] == '\n' ? 0 : 1, text[0]);
            text.remove_prefix(1);
        } else if (quote == 0 && (letter == '\'' || letter == '"')) {
            quote = letter;
        } else if (quote != 0 && letter == quote) {
            quote = 0;
        } else {
            word += letter;
        }
    }
    if (quote != 0)
        refuse("its {} quote is never closed", quote == '"' ? "double" : "single");
    return word;
}

std::string quotedWord(const std::string& word)
{
    const auto isPlain = [](char c) {
        return c > 0
               && (std::isalnum(c) != 0 || std::string_view("_-+=:,./@").find(c) != Blanks.npos);
    };
    if (!word.empty() && std::ranges::all_of(word, isPlain))
        return word;
    std::string text = "'";
    for (const char letter : word)
        text += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return text + '\'';
}

} // namespace

std::vector<std::string> splitWords(std::string_view text)
{
    std::vector<std::string> words;
    for (;;) {
        text.remove_prefix(std::min(text.find_first_not_of(Blanks), text.size()));
        if (text.empty())
            return words;
        const std::string_view bare = text.substr(0, text.find_first_of(Blanks));
        if (std::ranges::count(ShellOperators, bare) > 0)
            refuse("it has {}, but no shell runs it; put it in a script", bare);
        if (text.starts_with("\\\n"))
            text.remove_prefix(2);
        else
            words.push_back(takeWord(text));
    }
}

std::string shellText(const std::vector<std::string>& words)
{
    std::string text;
    for (const std::string& word : words)
        text += (text.empty() ? "" : " ") + quotedWord(word);
    return text;
}

} // namespace convscope

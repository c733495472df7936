// A command line without its folders, its variables' values, its users and its hosts.
#include "io/Privacy.h"
#include "io/privacy/PathCutting.h"
#include "process/Words.h"

#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <optional>

namespace convscope {
namespace privacy {
namespace {

constexpr std::string_view CommandEnds = ";|&()`\n";
constexpr std::string_view WordEnds = ";|&()`\n \t\r<>";
constexpr std::string_view UpperName = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/// After one of these, NAME=VALUE sets a variable.
constexpr auto VariableSetters = std::to_array<std::string_view>(
    {"env", "export", "sudo", "declare", "typeset", "local", "readonly", "set", "time", "if",
     "then", "else", "elif", "while", "until", "do", "{", "!"});

bool hasPart(std::string_view text, std::string_view part)
{
    return text.find(part) != text.npos;
}

bool isArithmetic(std::string_view value)
{
    return value.find_first_of("0123456789") < 3
           && value.find_first_not_of("0123456789.+-*/ef") == value.npos;
}

/// As containers, mpirun and schedulers have.
bool isVariableOption(std::string_view word)
{
    return word.starts_with('-') && !isAmong('=', word)
           && (word == "-e" || word == "-x" || hasPart(word, "env") || hasPart(word, "export"));
}

bool namesThisMachine(std::string_view word)
{
    std::array<char, 256> host{};
    std::array<char, 4096> room{};
    passwd entry{};
    passwd* user = nullptr;
    gethostname(host.data(), host.size() - 1);
    getpwuid_r(getuid(), &entry, room.data(), room.size(), &user);
    return word == host.data() || (user && word == user->pw_name);
}

/// `word` with marks for the variable that it sets, if it sets one. An argument that only looks
/// like one, by its capitals, keeps its name, and its value if that is a number. A placeholder
/// stays.
std::optional<std::string> withVariableCut(std::string_view word, bool setsVariable)
{
    size_t optionLength = 0;
    for (size_t at = word.find('='); at != word.npos; at = word.find('=', at + 1)) {
        const std::string_view before = word.substr(0, at);
        const std::string_view value = word.substr(at + 1);
        const size_t name = before.find_last_not_of(UpperName) + 1;
        const bool isUpper = name < at && (name == 0 || isAmong(before[name - 1], "=,: "));
        if (word.starts_with('-') && optionLength == 0) {
            const bool isJoined = before.starts_with("-e") && name == 2 && name < at;
            setsVariable = isJoined || isVariableOption(before);
            optionLength = isJoined ? name : at + 1;
            if (!isJoined)
                continue;
        }
        const bool isPlaceholder = value.starts_with('{') && value.find('}') == value.size() - 1
                                   && value.find_first_of("\"': ") == value.npos;
        if (setsVariable && !isPlaceholder)
            return fmt::format("{0}{1}={1}", word.substr(0, optionLength), Mark);
        if (isUpper && !isPlaceholder && !isArithmetic(value))
            return fmt::format("{}={}", withoutPaths(before), Mark);
    }
    return std::nullopt;
}

std::string argumentWithoutPaths(std::string_view word)
{
    // An option keeps its name, as in --weights=FILE and -IFOLDER.
    const size_t mark = word.find_first_of("/\\");
    const size_t equals = word.find('=');
    const size_t from = equals < mark ? equals + 1 : word.starts_with('-') && mark == 2 ? 2 : 0;
    const std::string name = withoutPaths(word.substr(0, from));
    const std::string_view value = word.substr(from);
    if (isArithmetic(value))
        return name + std::string(value);
    if (startsPath(value, Reach::Dotted) || (value.starts_with('/') && value.size() > 1))
        return name + cutPath(value);
    if (isAmong('@', word) || hasPart(value, "://") || namesThisMachine(value))
        return (isAmong('@', name) ? "" : name) + "HOST";
    return name + (isRelativePath(value) ? cutPath(value) : withoutPaths(value));
}

std::string scriptWithoutPaths(std::string_view script);

/// Takes one command's words in turn, since each depends on those before it.
class CommandCutter {
public:
    /// In a shell, a command may start by setting variables.
    explicit CommandCutter(bool isInShell)
        : m_setsVariables(isInShell)
    {
    }

    std::string cut(const std::string& word)
    {
        const bool isOption = word.starts_with('-');
        const bool followsOption = m_previous.starts_with('-');
        // Among ssh's options, any word may be a user, a key or a host.
        std::string result = m_awaitsHost && !isOption ? "HOST" : cutWord(word);
        const std::string_view program = std::string_view(word).substr(word.rfind('/') + 1);
        m_setsVariables = std::ranges::count(VariableSetters, program) > 0
                          || (m_setsVariables && (isOption || followsOption || isAmong('=', word)));
        m_awaitsHost = program == "ssh" || (m_awaitsHost && (isOption || followsOption));
        m_previous = word;
        return result;
    }

private:
    std::string cutWord(const std::string& word) const
    {
        const bool setsVariable = m_setsVariables || isVariableOption(m_previous);
        const bool followsC = m_previous.starts_with('-') && !m_previous.starts_with("--")
                              && m_previous.ends_with('c');
        const bool takesFiles = hasPart(word, "{case}") || hasPart(word, "{output}");
        if (word.find_first_of(WordEnds) != word.npos
            && (followsC || (takesFiles && !setsVariable)))
            return scriptWithoutPaths(word);
        return withVariableCut(word, setsVariable).value_or(argumentWithoutPaths(word));
    }

    bool m_setsVariables;
    bool m_awaitsHost = false;
    std::string m_previous;
};

/// Takes a word from the front of a script, and returns it without its quotes. A command that gives
/// a variable its value is part of the word.
std::string takeShellWord(std::string_view& script)
{
    std::string word;
    std::string closers;
    for (; !script.empty()
           && !(closers.empty() && isAmong(script[0], WordEnds)
                && !(isAmong(script[0], "(`") && isAmong('=', word)));
         script.remove_prefix(1)) {
        const char letter = script[0];
        const char closer = closers.empty() ? '\0' : closers.back();
        if (letter == closer) {
            closers.pop_back();
        } else if (closer != '\'' && letter == '\\' && script.size() > 1) {
            script.remove_prefix(1);
            word += script[0];
        } else if (closer != '\'' && isAmong(letter, closer == '"' ? "`" : "\"'`(")) {
            closers += letter == '(' ? ')' : letter;
        } else {
            word += letter;
        }
    }
    return word;
}

/// A word that is a command in its turn, as it is after `sh -c`. What is not cut stays as typed.
std::string scriptWithoutPaths(std::string_view script)
{
    std::string result;
    for (CommandCutter cutter(true); !script.empty();) {
        if (isAmong(script[0], WordEnds)) {
            if (isAmong(script[0], CommandEnds))
                cutter = CommandCutter(true);
            result += script[0];
            script.remove_prefix(1);
            continue;
        }
        const std::string_view typed = script;
        const std::string word = takeShellWord(script);
        const std::string cut = cutter.cut(word);
        result += cut == word ? std::string(typed.substr(0, typed.size() - script.size()))
                              : shellText({cut});
    }
    return result;
}

} // namespace
} // namespace privacy

std::string commandWithoutPaths(std::string_view command)
{
    std::vector<std::string> words = splitWords(command);
    privacy::CommandCutter cutter(false);
    for (std::string& word : words)
        word = cutter.cut(word);
    return shellText(words);
}

} // namespace convscope

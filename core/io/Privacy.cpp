#include "io/Privacy.h"

#include "process/Words.h"

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <sstream>
#include <tuple>

namespace convscope {
namespace {

constexpr std::string_view FolderMarks = "/\\";
constexpr std::string_view Quotes = "\"'`";
constexpr std::string_view PathStops = " \t\r\n\"'`<>|,;()[]";

bool isAmong(char letter, std::string_view letters)
{
    return letters.find(letter) != letters.npos;
}

bool isNameLetter(char letter)
{
    return letter < 0 || std::isalnum(static_cast<unsigned char>(letter)) != 0
           || isAmong(letter, "_.-");
}

/// The name of a home folder is its user's.
std::string_view lastPartOf(std::string_view path)
{
    path = path.substr(0, path.find_last_not_of(FolderMarks) + 1);
    const size_t mark = path.find_last_of(FolderMarks);
    const std::string_view folder = path.substr(0, mark == path.npos ? 0 : mark);
    const std::string_view name = path.substr(mark + 1);
    const bool isHome = folder.ends_with("home") || folder.ends_with("Users") || path == "/root"
                        || path.starts_with('~');
    return isHome && !isAmong('.', name) ? "~" : name;
}

bool startsPath(std::string_view text)
{
    const std::string_view word = text.substr(0, text.find_first_of(PathStops));
    constexpr auto Starts =
        std::to_array<std::string_view>({"./", "../", ".\\", "..\\", "file://", "$HOME/"});
    if (std::ranges::any_of(Starts, [&](auto start) { return word.starts_with(start); }))
        return true;
    if (word.size() < 3)
        return false;
    const bool isDrive = std::isalpha(static_cast<unsigned char>(word[0])) != 0 && word[1] == ':'
                         && isAmong(word[2], FolderMarks);
    // One slash before a word may be a division.
    const bool isRooted = word[0] == '/' && isNameLetter(word[1])
                          && word.substr(0, word.size() - 1).find_first_of("/.", 2) != word.npos;
    return isDrive || isRooted || (word[0] == '~' && isAmong('/', word))
           || (word.starts_with("\\\\") && isNameLetter(word[2]));
}

/// A folder's name may have spaces, so a path goes on while one of the next words has a folder
/// mark.
size_t pathLength(std::string_view text)
{
    constexpr int MostSpaces = 3;
    const auto wordEnd = [&](size_t from) {
        return std::min(text.find_first_of(PathStops, from), text.size());
    };
    size_t end = wordEnd(0);
    for (size_t at = end, spaces = 0; at < text.size() && text[at] == ' ' && spaces < MostSpaces;) {
        const bool hasExtension = isAmong('.', lastPartOf(text.substr(0, end)));
        if (text[at - 1] == ':' || (hasExtension && spaces > 0) || startsPath(text.substr(at + 1)))
            break;
        const std::string_view word = text.substr(at + 1, wordEnd(at + 1) - at - 1);
        at += 1 + word.size();
        ++spaces;
        if (word.find_first_of(FolderMarks, 1) != word.npos && isNameLetter(word[0])
            && word[0] != '-')
            std::tie(end, spaces) = std::pair(at, size_t{0});
    }
    return end;
}

/// Whether a word sets a variable, as it does for `env` or for a container.
bool isAssignment(std::string_view word)
{
    const size_t equals = word.find('=');
    return equals != word.npos && equals > 0 && word[0] != '-'
           && std::ranges::all_of(word.substr(0, equals), isNameLetter);
}

bool namesThisMachine(const std::string& word)
{
    std::array<char, 256> host{};
    std::array<char, 4096> room{};
    passwd entry{};
    passwd* user = nullptr;
    gethostname(host.data(), host.size() - 1);
    getpwuid_r(getuid(), &entry, room.data(), room.size(), &user);
    return word == host.data() || (user && word == user->pw_name);
}

std::string wordWithoutPaths(const std::string& word)
{
    // An option keeps its name, as in --weights=FILE and -IFOLDER.
    const size_t mark = word.find_first_of(FolderMarks);
    const size_t equals = word.find('=');
    const size_t from = equals < mark ? equals + 1 : word.starts_with('-') && mark == 2 ? 2 : 0;
    const std::string value(mark == word.npos ? word.substr(from) : lastPartOf(word.substr(from)));
    const bool isHost = isAmong('@', value) || namesThisMachine(value)
                        || (isAmong(':', word) && word.ends_with("//" + value));
    return word.substr(0, from) + (isHost ? "HOST" : value);
}

std::vector<std::string> wordsWithoutPaths(const std::vector<std::string>& given);

/// A word that is a command in its turn, as it is after `sh -c`. Any shell's syntax may be in it.
std::string scriptWithoutPaths(const std::string& script)
{
    std::istringstream text(withoutPaths(script));
    return fmt::to_string(
        fmt::join(wordsWithoutPaths({std::istream_iterator<std::string>(text), {}}), " "));
}

std::vector<std::string> wordsWithoutPaths(const std::vector<std::string>& given)
{
    std::vector<std::string> words;
    bool setsVariables = false;
    bool awaitsHost = false;
    std::string previous;
    for (const std::string& word : given) {
        const bool isOption = word.starts_with('-');
        const bool isScript =
            isAmong(' ', word) && (previous == "-c" || (!startsPath(word) && !setsVariables));
        const bool isUpper = std::ranges::none_of(word.substr(0, word.find('=')),
                                                  [](char c) { return c >= 'a' && c <= 'z'; });
        if (!isScript && isAssignment(word) && (setsVariables || (isUpper && !isAmong('{', word))))
            continue;
        // Among ssh's options, any word may be a user, a key or a host.
        words.push_back(awaitsHost && !isOption ? "HOST"
                        : isScript              ? scriptWithoutPaths(word)
                                                : wordWithoutPaths(word));
        setsVariables = words.back() == "env" || (setsVariables && isOption);
        awaitsHost =
            words.back() == "ssh" || (awaitsHost && (isOption || previous.starts_with('-')));
        previous = word;
    }
    return words;
}

} // namespace

std::string withoutPaths(std::string_view text)
{
    std::string result;
    for (char last = ' '; !text.empty();) {
        const bool followsOption = result.ends_with("-I") || result.ends_with("-L");
        size_t length = 1;
        if ((followsOption || !(isNameLetter(last) || isAmong(last, "/\\)]*")))
            && startsPath(text)) {
            const size_t close =
                isAmong(last, Quotes) ? text.find_first_of(std::string{last, '\n'}) : text.npos;
            length = close != text.npos && text[close] == last ? close : pathLength(text);
            result += lastPartOf(text.substr(0, length));
        } else {
            result += text[0];
        }
        last = text[length - 1];
        text.remove_prefix(length);
    }
    return result;
}

std::string valueWithoutPaths(std::string_view value)
{
    if (value.starts_with('"'))
        return withoutPaths(value);
    return std::string(value.starts_with('/') || startsPath(value) ? lastPartOf(value) : value);
}

std::string sourceWithoutPaths(std::string_view source)
{
    struct Aside {
        std::string_view start;
        std::string_view end;
    };
    constexpr auto Asides =
        std::to_array<Aside>({{"//", "\n"}, {"/*", "*/"}, {"\"", "\n"}, {"#include", "\n"}});
    std::string result;
    while (!source.empty()) {
        const auto aside = std::ranges::find_if(
            Asides, [&](const Aside& row) { return source.starts_with(row.start); });
        size_t length = 1;
        if (aside == Asides.end()) {
            result += source[0];
        } else {
            length = std::min(source.find(aside->end, aside->start.size()), source.size());
            const size_t kept = aside->start[0] == '/' ? aside->start.size() : 0;
            result += source.substr(0, kept);
            result += withoutPaths(source.substr(kept, length - kept));
        }
        source.remove_prefix(length);
    }
    return result;
}

std::string commandWithoutPaths(std::string_view command)
{
    return shellText(wordsWithoutPaths(splitWords(command)));
}

} // namespace convscope

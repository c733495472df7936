#include "report/Summary.h"
#include "report/Writers.h"

#include <fmt/ranges.h>

#include <sstream>

namespace convscope {
namespace {

/// More backticks than `text` has in a row, and at least `least`.
std::string fenceFor(std::string_view text, size_t least)
{
    std::string fence(least, '`');
    while (text.find(fence) != text.npos)
        fence += '`';
    return fence;
}

bool mayBeMarkup(std::string_view word)
{
    return word.find_first_of("\\`*_[]<>|&~#$@") != word.npos || word.find("://") != word.npos
           || word.find("www.") != word.npos || std::ranges::count(word, ':') > 1;
}

/// A word that may be markup becomes a code span. A backslash would not do: issue trackers still
/// make links and mentions of what it escapes.
std::string markdownText(const std::string& text)
{
    std::istringstream stream(text);
    std::vector<std::string> words;
    for (std::string word; stream >> word; words.push_back(word)) {
        if (!mayBeMarkup(word))
            continue;
        // A bracket whose partner is in another word belongs to the sentence.
        const auto opened = std::ranges::count(word, '(') - std::ranges::count(word, ')');
        const size_t start = opened > 0 && word[0] == '(' ? 1 : 0;
        const size_t end = word.find_last_not_of(opened < 0 ? ".,;:)" : ".,;") + 1;
        if (end <= start)
            continue;
        const std::string fence = fenceFor(word, 1);
        word =
            fmt::format("{4}{0}{1}{2}{1}{0}{3}", fence, fence.size() > 1 ? " " : "",
                        word.substr(start, end - start), word.substr(end), word.substr(0, start));
    }
    return fmt::format("{}", fmt::join(words, " "));
}

std::string markdownOf(const Section& section)
{
    std::string text = fmt::format("\n#### {}\n", section.title);
    for (const auto& [lead, words, code] : section.passages) {
        text += fmt::format("- **{}:** {}\n", markdownText(lead), markdownText(words));
        if (!code.empty())
            text += fmt::format("  {0}\n  {1}\n  {0}\n", fenceFor(code, 3), code);
    }
    for (const std::vector<std::string>& row : section.table) {
        std::vector<std::string> cells;
        std::ranges::transform(row, std::back_inserter(cells), markdownText);
        text += fmt::format("| {} |\n", fmt::join(cells, " | "));
        if (&row == section.table.data())
            text += fmt::format("|---|{}|\n",
                                fmt::join(std::vector<std::string>(row.size() - 1, "--:"), "|"));
    }
    return text;
}

} // namespace

std::string markdownReport(const ReportRequest& request)
{
    const Summary summary = summarise(request, OneScreen);
    std::string text = fmt::format("### {}\n", summary.headline);
    for (const Section& section : summary.sections)
        text += markdownOf(section);
    return text;
}

} // namespace convscope

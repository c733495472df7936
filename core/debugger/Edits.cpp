#include "debugger/Edits.h"

#include <algorithm>
#include <map>
#include <span>

namespace convscope {
namespace {

using LineSpan = std::span<const std::string_view>;

std::vector<std::string_view> unindentedLines(std::string_view text)
{
    std::vector<std::string_view> lines = sourceLines(text);
    for (std::string_view& line : lines)
        line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    return lines;
}

struct SharedEnds {
    size_t head = 0;
    size_t tail = 0;
};

template <class Items>
SharedEnds sharedEnds(const Items& first, const Items& second)
{
    const size_t most = std::min(first.size(), second.size());
    SharedEnds ends;
    while (ends.head < most && first[ends.head] == second[ends.head])
        ++ends.head;
    while (ends.head + ends.tail < most && first.rbegin()[ends.tail] == second.rbegin()[ends.tail])
        ++ends.tail;
    return ends;
}

size_t mostSimilar(std::string_view line, LineSpan candidates)
{
    const auto similarity = [&](std::string_view other) {
        const auto [head, tail] = sharedEnds(line, other);
        return head + tail;
    };
    return size_t(std::ranges::max_element(candidates, {}, similarity) - candidates.begin());
}

/// As a patience diff does, it trusts the lines that each side has exactly once. The nearest of
/// them on either side of `index` fence in where it can have gone.
size_t follow(LineSpan before, LineSpan after, size_t index)
{
    const auto [head, tail] = sharedEnds(before, after);
    if (index < head)
        return index;
    if (index >= before.size() - tail)
        return index + after.size() - before.size();
    before = before.subspan(head, before.size() - head - tail);
    after = after.subspan(head, after.size() - head - tail);
    index -= head;

    struct Tally {
        int before = 0;
        int after = 0;
        size_t place = 0;
    };
    std::map<std::string_view, Tally> tallies;
    for (const std::string_view line : before)
        ++tallies[line].before;
    for (size_t i = 0; i < after.size(); ++i) {
        ++tallies[after[i]].after;
        tallies[after[i]].place = i;
    }
    for (size_t distance = 0; distance < before.size(); ++distance) {
        for (const size_t anchor : {index - distance, index + distance}) {
            const Tally tally = anchor < before.size() ? tallies[before[anchor]] : Tally();
            if (tally.before != 1 || tally.after != 1)
                continue;
            return anchor <= index
                       ? head + tally.place
                             + follow(before.subspan(anchor), after.subspan(tally.place),
                                      index - anchor)
                       : head + follow(before.first(anchor), after.first(tally.place), index);
        }
    }
    return head + mostSimilar(before[index], after);
}

} // namespace

std::vector<std::string_view> sourceLines(std::string_view text)
{
    std::vector<std::string_view> lines;
    for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find('\n', start), text.size());
        const std::string_view line = text.substr(start, end - start);
        lines.push_back(line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0)));
    }
    return lines;
}

int followLine(std::string_view before, std::string_view after, int line)
{
    const std::vector<std::string_view> old = unindentedLines(before);
    const std::vector<std::string_view> edited = unindentedLines(after);
    if (line < 1 || line > std::ssize(old) || edited.empty())
        return line;
    return int(std::min(follow(old, edited, size_t(line - 1)), edited.size() - 1)) + 1;
}

} // namespace convscope

#include "debugger/exploring/Marks.h"

#include <algorithm>

namespace convscope {
namespace {

constexpr Index MarksInBlock = 4096;

} // namespace

std::optional<Index> nextMarked(const Tensor& marks, Index from, int direction)
{
    const std::string_view bytes(marks.data<char>(), size_t(marks.size()));
    size_t found =
        direction > 0 ? bytes.find(1, size_t(from + 1)) : bytes.substr(0, size_t(from)).rfind(1);
    if (found == bytes.npos)
        found = direction > 0 ? bytes.find(1) : bytes.rfind(1);
    return found == bytes.npos ? std::nullopt : std::optional(Index(found));
}

MarkCounts::MarkCounts(Tensor marks)
    : m_marks(std::move(marks))
    , m_before{0}
{
    const Index size = m_marks.size();
    for (Index begin = 0; begin < size; begin += MarksInBlock)
        m_before.push_back(total() + countBetween(begin, std::min(begin + MarksInBlock, size)));
}

Index MarkCounts::countBetween(Index begin, Index end) const
{
    return std::count(m_marks.data<char>() + begin, m_marks.data<char>() + end, 1);
}

std::optional<Index> MarkCounts::numberOf(Index element) const
{
    if (m_marks.data<char>()[element] != 1)
        return std::nullopt;
    const Index block = element / MarksInBlock;
    return m_before[size_t(block)] + countBetween(block * MarksInBlock, element + 1);
}

} // namespace convscope

#include "analysis/checks/Variation.h"

#include "problem/Backward.h"
#include "tensor/Parallel.h"

#include <fmt/core.h>

#include <cstring>

namespace convscope {

Variation::Variation(const Case& data, const Judgement& first)
    : m_data(data)
    , m_first(first)
    , m_counts(DType::I16, first.actual.shape())
{
    std::ranges::fill(m_counts.bytes(), std::byte{0});
}

void Variation::add(const Tensor& output)
{
    ++m_runs;
    const Tensor other = output.rowMajor(m_first.actual.type());
    if (std::memcmp(other.bytes().data(), m_first.actual.bytes().data(), other.bytes().size()) == 0)
        return;
    parallelRanges(other.size(), 1 << 15, [&](Index begin, Index end) {
        for (Index i = begin; i < end; ++i)
            m_counts.data<std::int16_t>()[i] +=
                differsBeyondRounding(m_data, m_first, i, other.at(i)) ? 1 : 0;
    });
}

std::optional<Finding> Variation::finding() const
{
    Finding finding{.kind = FindingKind::VariesBetweenRuns, .count = 0};
    const Problem& problem = m_data.problem;
    const Shape shape = usersShape(problem, Role::Output);
    Shape lowest = shape;
    Shape highest(shape.size());
    for (Index i = 0, size = m_counts.size(); i < size; ++i) {
        if (m_counts.data<std::int16_t>()[i] == 0)
            continue;
        if (finding.count++ == 0)
            finding.output = i;
        const Shape at = usersCoordinates(problem, Role::Output, i);
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            lowest[axis] = std::min(lowest[axis], at[axis]);
            highest[axis] = std::max(highest[axis], at[axis]);
        }
    }
    if (finding.count == 0)
        return std::nullopt;
    finding.text =
        fmt::format("Over {0} runs, {1} changes by more than rounding. The outputs that "
                    "do lie between {2}{3} and {2}{4}.",
                    m_runs, elementText(problem, Role::Output, *finding.output),
                    tensorName(problem, Role::Output), listText(lowest), listText(highest));
    return finding;
}

} // namespace convscope

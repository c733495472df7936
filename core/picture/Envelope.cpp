#include "picture/Envelope.h"

#include "tensor/Parallel.h"

namespace convscope {
namespace {

constexpr Index FanOut = 16;

} // namespace

Envelope::Envelope(Index count, std::function<double(Index)> sample)
    : m_sample(std::move(sample))
{
    for (; count >= FanOut; count /= FanOut) {
        std::vector<Range> level(size_t(count / FanOut));
        parallelRanges(std::ssize(level), 1 << 13, [&](Index begin, Index end) {
            for (Index i = begin; i < end; ++i)
                level[size_t(i)] = joined(m_levels.size(), i * FanOut, (i + 1) * FanOut);
        });
        m_levels.push_back(std::move(level));
    }
}

Envelope::Range Envelope::joined(size_t level, Index begin, Index end) const
{
    Range range;
    for (Index i = begin; i < end; ++i) {
        if (level > 0)
            range.include(m_levels[level - 1][size_t(i)]);
        else if (const double value = at(i); std::isfinite(value))
            range.include({value, value});
    }
    return range;
}

Envelope::Range Envelope::over(Index begin, Index end) const
{
    Range range;
    for (size_t level = 0; begin < end; ++level) {
        // The ragged ends are read here, and the whole groups between them a level up.
        const Index first = std::min(end, ceilDivide(begin, FanOut) * FanOut);
        const Index last = std::max(first, end / FanOut * FanOut);
        range.include(joined(level, begin, first));
        range.include(joined(level, last, end));
        begin = first / FanOut;
        end = last / FanOut;
    }
    return range;
}

} // namespace convscope

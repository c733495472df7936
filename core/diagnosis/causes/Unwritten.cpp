// Outputs that still hold what the buffer held. Scattered zeros are no such thing: they must form a
// region or a lattice, as a loop or a dispatch leaves behind.
#include "diagnosis/Causes.h"
#include "diagnosis/Nouns.h"
#include "diagnosis/Phrases.h"

#include <fmt/ranges.h>

#include <numeric>

namespace convscope {
namespace {

/// Fewer outputs than this are not a region.
constexpr Index LeastRegion = 4;

class Region {
public:
    Region(const Evidence& evidence, double fill)
        : m_evidence(evidence)
        , m_size(evidence.actual.size())
        , m_holds(size_t(m_size))
        , m_marks(size_t(m_size))
    {
        for (Index i = 0; i < m_size; ++i) {
            const double value = evidence.actualAt(i);
            m_holds[size_t(i)] = value == fill || (std::isnan(value) && std::isnan(fill)) ? 1 : 0;
            m_left += isSuspect(i) ? 1 : 0;
        }
    }

    /// Marks whole slices along each way of counting, then a block, a range or a lattice.
    void find()
    {
        const Problem& problem = m_evidence.problem;
        const Extents outputs = problem.outputExtents();
        const Index pixels = volume(outputs);
        const std::array<Coordinate, 5> axes{
            {{nounsOf(problem).image, problem.filters * pixels, problem.batch},
             {nounsOf(problem).channel, pixels, problem.filters},
             {"slice", outputs[1] * outputs[2], outputs[0]},
             {"row", outputs[2], outputs[1]},
             {"column", 1, outputs[2]}}};
        const Coordinate pixel{"flat pixel", 1, pixels};
        for (const Coordinate& axis : axes)
            markSlices(axis, false);
        markSlices(pixel, true);
        markBlock(axes);
        markBlock(std::array{axes[0], axes[1], pixel});
        markProgression();
    }

    const std::vector<std::string>& parts() const { return m_parts; }
    std::vector<std::uint8_t> takeMarks() { return std::move(m_marks); }

private:
    struct Coordinate {
        std::string_view noun;
        Index stride;
        Index size;

        Index of(Index output) const { return output / stride % size; }
    };

    bool isSuspect(Index i) const
    {
        return m_holds[size_t(i)] != 0 && m_marks[size_t(i)] == 0
               && m_evidence.judgement.isWrong(i);
    }

    void mark(Index i)
    {
        m_left -= isSuspect(i) ? 1 : 0;
        m_marks[size_t(i)] = 1;
    }

    /// Calls `work` on a slice's outputs until it returns false.
    template <class Work>
    bool allOf(const Coordinate& axis, Index at, Work work) const
    {
        for (Index start = at * axis.stride; start < m_size; start += axis.stride * axis.size) {
            for (Index i = start; i < start + axis.stride; ++i) {
                if (!work(i))
                    return false;
            }
        }
        return true;
    }

    /// Consecutive, or repeating with a period that shows at least twice.
    static bool isRegular(const Shape& values)
    {
        if (values.back() - values.front() + 1 == std::ssize(values))
            return true;
        for (size_t each = 1; 2 * each <= values.size() && values.size() > 2 && each <= 256;
             ++each) {
            const Index period = values[each] - values[0];
            if (std::equal(
                    values.begin() + Index(each), values.end(), values.begin(),
                    [period](Index later, Index earlier) { return later - earlier == period; }))
                return true;
        }
        return false;
    }

    void markSlices(const Coordinate& axis, bool mustBeRegular)
    {
        Shape full;
        bool needed = false;
        for (Index at = 0; at < axis.size && m_left > 0; ++at) {
            if (!allOf(axis, at, [this](Index i) { return m_holds[size_t(i)] != 0; }))
                continue;
            full.push_back(at);
            needed = needed || !allOf(axis, at, [this](Index i) { return !isSuspect(i); });
        }
        const Index each = m_size / axis.size;
        if (!needed || each * std::ssize(full) < LeastRegion
            || ((mustBeRegular ? each < 16 : each < LeastRegion) && !isRegular(full)))
            return;
        for (const Index at : full)
            allOf(axis, at, [this](Index i) { return mark(i), true; });
        m_parts.push_back(std::ssize(full) == axis.size ? "every output"
                                                        : setText(axis.noun, full));
    }

    /// The product of the suspects' coordinates, if it holds the fill throughout.
    void markBlock(std::span<const Coordinate> axes)
    {
        if (m_left < 2)
            return;
        std::vector<std::vector<bool>> used;
        for (const Coordinate& axis : axes)
            used.emplace_back(size_t(axis.size));
        for (Index i = 0; i < m_size; ++i) {
            for (size_t a = 0; isSuspect(i) && a < axes.size(); ++a)
                used[a][size_t(axes[a].of(i))] = true;
        }
        Shape members{0};
        std::vector<std::string> limits;
        for (size_t a = 0; a < axes.size(); ++a) {
            Shape values;
            Shape next;
            for (Index at = 0; at < axes[a].size; ++at) {
                if (used[a][size_t(at)])
                    values.push_back(at);
            }
            if (!isRegular(values))
                return;
            for (const Index start : members) {
                for (const Index at : values)
                    next.push_back(start + at * axes[a].stride);
            }
            members = std::move(next);
            if (std::ssize(values) < axes[a].size)
                limits.push_back(setText(axes[a].noun, values));
        }
        if (markAll(members))
            m_parts.push_back(fmt::format("{}", fmt::join(limits, " of ")));
    }

    /// Evenly spaced elements in the order of memory: a tail, a head or a lattice.
    void markProgression()
    {
        if (m_left < 2)
            return;
        const auto stored = m_evidence.data.inMemory.find(Role::Output);
        const Layout layout = stored == m_evidence.data.inMemory.end()
                                  ? m_evidence.actual.layout()
                                  : Layout(stored->second.shape(), stored->second.layout().order());
        const bool rowMajor = layout.isRowMajor();
        Index first = INT64_MAX;
        Index last = 0;
        Index step = 0;
        for (Index i = 0, seen = -1; i < m_size; ++i) {
            if (!isSuspect(i))
                continue;
            const Index address = rowMajor ? i : layout.address(i);
            step = seen < 0 ? 0 : std::gcd(step, address - seen);
            std::tie(first, last, seen) =
                std::tuple(std::min(first, address), std::max(last, address), address);
        }
        Shape members;
        for (Index address = first; address <= last; address += step) {
            const Index element = rowMajor ? address : layout.elementAtAddress(address);
            if (element >= 0 && m_holds[size_t(element)] == 0)
                return;
            if (element >= 0)
                members.push_back(element);
        }
        if (markAll(members))
            m_parts.push_back(fmt::format("addresses {}–{}{}", first, last,
                                          step > 1 ? fmt::format(" in steps of {}", step) : ""));
    }

    bool markAll(const Shape& members)
    {
        if (std::ssize(members) < LeastRegion
            || !std::ranges::all_of(members, [this](Index i) { return m_holds[size_t(i)] != 0; }))
            return false;
        for (const Index i : members)
            mark(i);
        return true;
    }

    const Evidence& m_evidence;
    Index m_size;
    std::vector<std::uint8_t> m_holds;
    std::vector<std::uint8_t> m_marks;
    /// Wrong outputs that hold the fill and are not marked yet.
    Index m_left = 0;
    std::vector<std::string> m_parts;
};

} // namespace

void proposeUnwritten(const Evidence& evidence, Mistakes& mistakes)
{
    const DType type = evidence.problem.types.output;
    std::vector<Named<double>> fills{{"0", 0}};
    if (isFloat(type))
        fills.push_back({"NaN", NAN});
    else
        fills.push_back({"the sentinel", traits(type).lowest < 0 ? -1 : traits(type).highest});

    for (const auto& [name, fill] : fills) {
        Region region(evidence, fill);
        region.find();
        if (region.parts().empty())
            continue;
        mistakes.push_back({fmt::format("Part of the output was never written, and holds {}: {}.",
                                        name, fmt::join(region.parts(), "; ")),
                            [marks = shared(region.takeMarks()), value = fill](Replay& replay) {
                                replay.unwritten = marks;
                                replay.fill = value;
                            }});
    }
}

} // namespace convscope

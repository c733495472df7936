#include "debugger/Sweep.h"

#include "cli/Commands.h"
#include "debugger/Report.h"

#include <fmt/ranges.h>

#include <set>

namespace convscope {
namespace {

constexpr size_t MapWidth = 72;
constexpr size_t MostReasons = 4;

using Rows = std::vector<std::vector<std::string>>;

/// The axis with the most values runs across. Every mix of the others has a row.
class TextMap {
public:
    explicit TextMap(const Sweep& sweep)
        : m_sweep(sweep)
        , m_shape(sweep.shape())
        , m_across(size_t(std::ranges::max_element(m_shape) - m_shape.begin()))
        , m_values(sweep.axes[m_across].values)
        , m_longest(std::ranges::max(m_values, {}, &std::string::size).size())
    {
    }

    std::string text() const
    {
        std::string text;
        for (size_t first = 0; first < m_values.size(); first += MapWidth) {
            const size_t end = std::min(first + MapWidth, m_values.size());
            Rows rows = heading(first, end);
            std::ranges::move(body(first, end), std::back_inserter(rows));
            text += '\n' + table(rows);
        }
        return text;
    }

private:
    /// If the values do not fit side by side, each is written downwards over a narrow column.
    bool isWide() const { return m_values.size() * (m_longest + 1) <= MapWidth; }

    Rows heading(size_t first, size_t end) const
    {
        Rows rows(isWide() ? 1 : m_longest, {"", ""});
        rows.back()[0] = m_sweep.axes[m_across].key;
        for (size_t column = first; column < end; ++column) {
            const std::string value = fmt::format("{:>{}}", m_values[column], m_longest);
            for (size_t line = 0; line < rows.size(); ++line)
                rows[line][1] += isWide() ? value + ' ' : value.substr(line, 1);
        }
        return rows;
    }

    Rows body(size_t first, size_t end) const
    {
        Shape others = m_shape;
        others[m_across] = 1;
        Rows rows;
        for (Index row = 0; row < elementCount(others); ++row) {
            Shape at = coordinatesOf(row, others);
            std::string label;
            for (size_t a = 0; a < at.size(); ++a) {
                const auto& [key, values] = m_sweep.axes[a];
                if (a != m_across)
                    label += fmt::format("{}{}={}", label.empty() ? "" : " ", key,
                                         values[size_t(at[a])]);
            }
            std::string marks;
            for (at[m_across] = Index(first); at[m_across] < Index(end); ++at[m_across]) {
                const char mark =
                    traits(m_sweep.points[size_t(elementAt(at, m_shape))].standing).mark;
                marks += isWide() ? fmt::format("{:>{}} ", mark, m_longest) : std::string(1, mark);
            }
            rows.push_back({label, marks});
        }
        return rows;
    }

    const Sweep& m_sweep;
    Shape m_shape;
    size_t m_across;
    const std::vector<std::string>& m_values;
    size_t m_longest;
};

std::string legendText(const Sweep& sweep)
{
    std::set<Standing> shown;
    for (const SweepPoint& point : sweep.points)
        shown.insert(point.standing);
    std::string text;
    for (const Standing standing : shown)
        text += fmt::format("  {} {} ", traits(standing).mark, traits(standing).meaning);
    text.back() = '\n';
    return text;
}

/// The first point for each reason, where reasons that differ only in their numbers are one.
std::string reasonsText(const Sweep& sweep)
{
    std::set<std::string> kinds;
    std::string text;
    for (const SweepPoint& point : sweep.points) {
        std::string kind = point.detail;
        std::erase_if(kind, [](char c) { return c >= '0' && c <= '9'; });
        if (point.standing == Standing::NotRun && kinds.insert(kind).second
            && kinds.size() <= MostReasons)
            text += fmt::format("Not run, first at {}: {}\n",
                                sweep.label(&point - sweep.points.data()), point.detail);
    }
    return kinds.size() > MostReasons ? text + "--json gives every point's reason.\n" : text;
}

} // namespace

Outcome sweepCommand(const Options& options, Devices& devices)
{
    std::vector<SweepAxis> axes;
    std::ranges::transform(options.varied, std::back_inserter(axes), parseSweepAxis);
    const Case data = openCase(options.request, options.path);
    const Sweep sweep = runSweep(data, options.path, axes, devices);
    const ExitStatus status = sweep.hasFailures() ? KernelWrong : AllWell;
    if (options.json)
        return {sweepJson(sweep).dump(), status};
    return {fmt::format("{}\n{}\n{}\n{}{}\n{}", problemSummary(data.problem), TextMap(sweep).text(),
                        legendText(sweep), reasonsText(sweep), fmt::join(sweep.summary, "\n"),
                        sweep.command.empty() ? "" : "To see it:\n  " + sweep.command + '\n'),
            status};
}

} // namespace convscope

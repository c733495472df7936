#include "debugger/exploring/Histogram.h"

#include "tensor/Parallel.h"

#include <fmt/core.h>

#include <mutex>

namespace convscope {
namespace {

constexpr int SlotsInDecade = 4;
/// Every positive double is within this many slots of 1.
constexpr int FarthestSlot = 325 * SlotsInDecade;
constexpr int MostRanges = 48;

/// The finest bar that an output may fall in.
struct ErrorSlot {
    HistogramBar::Kind kind = HistogramBar::Range;
    int range = 0;
};

/// An integer's sentinel is also a value that a kernel may store, so only the checks can tell.
bool mayBeUnwritten(const Run& run)
{
    return isFloat(run.judgement.actual.type())
           || std::ranges::count(run.inspection.findings, FindingKind::UnwrittenOutput,
                                 &Finding::kind)
                  > 0;
}

ErrorSlot slotOf(const Run& run, Metric metric, Index output)
{
    const Judgement& judgement = run.judgement;
    if (judgement.isWrong(output) && holdsSentinel(judgement.actual, output) && mayBeUnwritten(run))
        return {HistogramBar::Unwritten};
    const double error = judgement.error(output, metric);
    if (error > 0 && std::isfinite(error))
        return {HistogramBar::Range, int(std::ceil(SlotsInDecade * std::log10(error))) - 1};
    const double actual = judgement.actual.atAddress(output);
    if (!std::isfinite(actual))
        return {std::isnan(actual) ? HistogramBar::NotANumber : HistogramBar::Infinite};
    return {error == 0 ? HistogramBar::Exact : HistogramBar::Unbounded};
}

bool isInBar(const HistogramBar& bar, const ErrorSlot& slot)
{
    const double low = double(slot.range) / SlotsInDecade;
    return slot.kind == bar.kind
           && (bar.kind != HistogramBar::Range || (low >= bar.low && low < bar.high));
}

void addToBar(HistogramBar& bar, const HistogramBar& more)
{
    bar.right += more.right;
    bar.wrong += more.wrong;
    if (bar.first < 0 || (more.first >= 0 && more.first < bar.first))
        bar.first = more.first;
}

/// A count for every slot.
class SlotCounts {
public:
    HistogramBar& operator[](const ErrorSlot& slot)
    {
        return m_bars[slot.kind == HistogramBar::Range ? size_t(Kinds + FarthestSlot + slot.range)
                                                       : size_t(slot.kind)];
    }

    void add(const SlotCounts& other)
    {
        for (size_t i = 0; i < m_bars.size(); ++i)
            addToBar(m_bars[i], other.m_bars[i]);
    }

    std::vector<HistogramBar> bars(bool showsBound)
    {
        std::vector<HistogramBar> result;
        for (int i = 0; i < Kinds; ++i) {
            const auto kind = HistogramBar::Kind(i);
            if (kind == HistogramBar::Range)
                appendRanges(result, showsBound);
            else if (const HistogramBar& counted = (*this)[{kind}]; counted.count() > 0)
                addToBar(result.emplace_back(HistogramBar{kind}), counted);
        }
        return result;
    }

private:
    static constexpr int Kinds = HistogramBar::Unwritten + 1;

    void appendRanges(std::vector<HistogramBar>& result, bool showsBound)
    {
        std::vector<int> used;
        for (int range = -FarthestSlot; range < FarthestSlot; ++range) {
            if ((*this)[{.range = range}].count() > 0)
                used.push_back(range);
        }
        if (used.empty())
            return;
        if (showsBound)
            used.insert(used.end(), {-1, 0});
        const auto [least, most] = std::ranges::minmax(used);
        int width = 1;
        while ((most - least) / width >= MostRanges)
            width *= 2;
        // The axis begins and ends on a whole decade, and on a whole bar.
        const int whole = std::max(width, SlotsInDecade);
        const auto floored = [whole](int range) { return range - (range % whole + whole) % whole; };
        for (int low = floored(least); low < floored(most) + whole; low += width) {
            HistogramBar& bar = result.emplace_back(HistogramBar{
                .low = double(low) / SlotsInDecade, .high = double(low + width) / SlotsInDecade});
            for (int range = std::max(low, least); range <= std::min(low + width - 1, most);
                 ++range)
                addToBar(bar, (*this)[{.range = range}]);
        }
    }

    std::vector<HistogramBar> m_bars = std::vector<HistogramBar>(Kinds + 2 * FarthestSlot);
};

bool isAskedFor(const HistogramQuery& query, const Run& run, Index output)
{
    return !query.filter || run.data.problem.filterOf(output) == query.filter;
}

} // namespace

std::optional<size_t> Histogram::barOf(const Run& run, Index output) const
{
    if (!isAskedFor(query, run, output))
        return std::nullopt;
    const ErrorSlot slot = slotOf(run, query.metric, output);
    return std::ranges::find_if(bars, [&](const HistogramBar& bar) { return isInBar(bar, slot); })
           - bars.begin();
}

Index Histogram::nextIn(const Run& run, size_t bar, Index from) const
{
    const Index size =
        bars[bar].count() > 1 && barOf(run, from) == bar ? run.judgement.actual.size() : 0;
    for (Index output = from + 1; output < size; ++output) {
        if (isInBar(bars[bar], slotOf(run, query.metric, output)) && isAskedFor(query, run, output))
            return output;
    }
    return bars[bar].first;
}

std::optional<Histogram> histogramOf(const Run& run, const HistogramQuery& query,
                                     const Progress& progress)
{
    constexpr Index Batch = 1 << 21;
    const Problem& problem = run.data.problem;
    const Index pixels = volume(problem.outputExtents());
    const Index outputs = run.judgement.actual.size() / (query.filter ? problem.filters : 1);
    SlotCounts counts;
    std::mutex mutex;
    for (Index done = 0; done < outputs; done += Batch) {
        if (progress && !progress("Counting the errors", double(done) / double(outputs)))
            return std::nullopt;
        parallelRanges(std::min(Batch, outputs - done), Batch / 16, [&](Index begin, Index end) {
            SlotCounts own;
            for (Index i = done + begin; i < done + end; ++i) {
                const Index output =
                    query.filter
                        ? (i / pixels * problem.filters + *query.filter) * pixels + i % pixels
                        : i;
                const bool wrong = run.judgement.isWrong(output);
                addToBar(own[slotOf(run, query.metric, output)],
                         {.right = wrong ? 0 : 1, .wrong = wrong ? 1 : 0, .first = output});
            }
            const std::scoped_lock lock(mutex);
            counts.add(own);
        });
    }
    return Histogram{query, counts.bars(query.metric == Metric::OverBound)};
}

std::string barText(const HistogramBar& bar, Metric metric)
{
    constexpr std::array Units{" times the bound", "", " of the value", " ULPs"};
    constexpr std::array Meanings{"equal to the reference",
                                  "",
                                  "off by no finite measure, as where the bound is 0",
                                  "infinite",
                                  "NaN",
                                  "unwritten"};
    const std::string meaning =
        bar.kind == HistogramBar::Range
            ? fmt::format("off by {:.2g} to {:.2g}{}", std::pow(10, bar.low),
                          std::pow(10, bar.high), Units[size_t(metric)])
            : Meanings[bar.kind];
    const std::string verdict = bar.wrong == 0   ? ""
                                : bar.right == 0 ? "wrong "
                                                 : fmt::format("({} wrong) ", countText(bar.wrong));
    return fmt::format("{} {}{} {}", countText(bar.count()), verdict,
                       bar.count() == 1 ? "output is" : "outputs are", meaning);
}

} // namespace convscope

#pragma once

#include "debugger/exploring/Histogram.h"
#include "views/charts/Chart.h"

namespace convscope {

/// A bar that is no range stands apart from the axis, in several columns, to have room for a name.
class HistogramChart final : public Chart {
    Q_OBJECT

public:
    HistogramChart();

    void setHistogram(std::shared_ptr<const Histogram> histogram);
    /// Nothing in a gap.
    std::optional<size_t> barAt(Index column) const { return m_bars[size_t(column)]; }
    /// The middle one of its columns.
    Index columnOf(size_t bar) const;

private:
    void paintPicture(QPainter& painter) const override;
    void paintAxis(QPainter& painter) const;
    QRectF barRect(size_t bar) const;

    std::shared_ptr<const Histogram> m_histogram;
    /// For each column.
    std::vector<std::optional<size_t>> m_bars;
};

} // namespace convscope

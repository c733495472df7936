#pragma once

#include "debugger/exploring/Growth.h"
#include "views/charts/Chart.h"
#include "views/drawing/Legend.h"

namespace convscope {

/// A column for each point of a sum's growth, and a last one for the output. The sum is above, and
/// its error so far below.
class SumChart final : public Chart {
    Q_OBJECT

public:
    SumChart();

    void setGrowth(std::shared_ptr<const Growth> growth);
    /// For what is drawn of this growth.
    std::vector<Legend::Key> keys() const;

private:
    struct Sample {
        double x = 0;
        double low = 0;
        double high = 0;
    };
    using Series = std::function<std::optional<double>(const GrowthPoint&)>;

    /// At most one for each column of pixels, with the extremes of the points there.
    std::vector<Sample> samplesOf(const Series& series) const;
    void paintPicture(QPainter& painter) const override;
    void paintSums(QPainter& painter, const QRectF& area) const;
    void paintFaults(QPainter& painter, const ChartScale& scale) const;
    void paintErrors(QPainter& painter, const QRectF& area) const;

    std::shared_ptr<const Growth> m_growth;
    /// The points that have a mark, by its row in the table of marks.
    std::map<size_t, std::vector<Index>> m_faults;
};

} // namespace convscope

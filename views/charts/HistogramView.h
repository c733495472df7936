#pragma once

#include "debugger/exploring/Histogram.h"
#include "views/panels/View.h"
#include "views/window/Jobs.h"

class QCheckBox;

namespace convscope {

class HistogramChart;
class Legend;

/// How the errors are spread, over the whole output or the selected channel.
class HistogramView final : public View {
    Q_OBJECT

public:
    explicit HistogramView(Jobs& jobs);

private:
    void refresh() override;
    void forgetColors() override;
    void count();
    void showCounted(std::shared_ptr<const Histogram> histogram);
    void showSelection();
    void goToColumn(Index column);

    Task m_counting;
    HistogramChart* m_chart;
    Legend* m_legend;
    QLabel* m_readout;
    QCheckBox* m_channel;
    QPushButton* m_again;
    QWidget* m_progress;

    std::shared_ptr<const Run> m_run;
    std::optional<HistogramQuery> m_query;
    std::map<HistogramQuery, std::shared_ptr<const Histogram>> m_counted;
    /// Null while the one that is wanted is not ready.
    std::shared_ptr<const Histogram> m_shown;
};

} // namespace convscope

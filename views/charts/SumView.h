#pragma once

#include "debugger/exploring/Growth.h"
#include "views/panels/View.h"
#include "views/window/Jobs.h"

namespace convscope {

class Legend;
class SumChart;

/// How the selected output's sum grew, and its error against its bound.
class SumView final : public View {
    Q_OBJECT

public:
    explicit SumView(Jobs& jobs);

private:
    void refresh() override;
    void forgetColors() override;
    /// Whether what is drawn is the frame's selected output.
    bool isCurrent() const;
    void showGrowth(std::shared_ptr<const Growth> growth, const QString& description);
    void showSelection();
    Pointee pointee() const;
    void goToColumn(Index column);

    Task m_tracing;
    SumChart* m_chart;
    Legend* m_legend;
    QLabel* m_readout;

    /// The frame whose output was last asked for.
    FramePointer m_asked;
    std::shared_ptr<const Growth> m_growth;
    QString m_description;
};

} // namespace convscope

#pragma once

#include "views/panels/View.h"

namespace convscope {

class Heatmap;
class Legend;

/// What each tap met for each of the unit's results, for the selected filter and the channel in
/// use.
class MaskView final : public View {
    Q_OBJECT

public:
    MaskView();

private:
    void refresh() override;

    Heatmap* m_heatmap;
    Legend* m_legend;
    Index m_channel = 0;
};

} // namespace convscope

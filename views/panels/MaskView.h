#pragma once

#include "picture/Plane.h"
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
    /// All that the cells' colours depend on.
    struct Shown {
        std::shared_ptr<const PaddingMask> mask;
        Index channel = 0;
        Index multiplied = 0;

        bool operator==(const Shown&) const = default;
    };

    void refresh() override;
    void forgetColors() override { m_shown = {}; }
    void showHighlight() override;
    void showCells();
    TermPlace termAt(const GridPoint& point) const;

    Heatmap* m_heatmap;
    Legend* m_legend;
    Shown m_shown;
    std::vector<GridPoint> m_wrong;
};

} // namespace convscope

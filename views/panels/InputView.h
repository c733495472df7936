#pragma once

#include "views/panels/Planes.h"
#include "views/panels/View.h"

namespace convscope {

class Heatmap;
class Legend;

/// The input plane in use, with its padding, and the filter in use below it. On both: what the
/// unit multiplies, what this step touches, and the selected output's window.
class InputView final : public View {
    Q_OBJECT

public:
    InputView();

private:
    void refresh() override;
    void showPlane(const Plane& plane);
    void outlinePlane();
    void showWeights();
    void goToUseOf(Role role, Index element);

    Heatmap* m_input;
    Heatmap* m_weights;
    QLabel* m_weightsLabel;
    Legend* m_legend;

    std::shared_ptr<const Run> m_run;
    Plane m_plane;
    GridPoint m_pads;
    /// The element in each cell of the weights' grid, or -1 in the gaps between channels.
    std::vector<Index> m_weightCells;
};

} // namespace convscope

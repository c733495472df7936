#pragma once

#include "views/panels/Planes.h"
#include "views/panels/View.h"

namespace convscope {

class Heatmap;
class Legend;

/// The selected channel of the finished output against the reference, with how many outputs are
/// wrong in each row and each column. After repeated runs that differ, also where they do.
class ErrorView final : public View {
    Q_OBJECT

public:
    ErrorView();

private:
    void refresh() override;
    void showPlane();
    void showVariation();

    Heatmap* m_heatmap;
    Legend* m_legend;
    std::shared_ptr<const Run> m_run;
    Plane m_plane;
    int m_shownMode = 0;
};

} // namespace convscope

#pragma once

#include "views/panels/View.h"

namespace convscope {

class Legend;
class SheetMap;

/// The input plane in use, with its padding, and the filter in use below it. On both: what the
/// unit multiplies, what this step touches, and the selected output's window. While the pointer is
/// on something of another plane or filter, it shows that one.
class InputView final : public View {
    Q_OBJECT

public:
    InputView();

private:
    void refresh() override;
    void forgetColors() override;
    void showHighlight() override;
    void showPlane();
    void showWeights();
    void showLegend();
    void goToUseOf(Role role, Index element);

    SheetMap* m_input;
    SheetMap* m_weights;
    QLabel* m_weightsLabel;
    Legend* m_legend;
    bool m_isLit = false;
};

} // namespace convscope

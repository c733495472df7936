#pragma once

#include "views/panels/View.h"

namespace convscope {

class Legend;
class SheetMap;

/// The selected channel of the finished output against the reference, with how many outputs are
/// wrong in each row and each column. After repeated runs that differ, also where they do.
class ErrorView final : public View {
    Q_OBJECT

public:
    ErrorView();

private:
    void refresh() override;
    void forgetColors() override;
    void showHighlight() override;
    void showOutlines();

    SheetMap* m_map;
    Legend* m_legend;
};

} // namespace convscope

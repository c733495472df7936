#pragma once

#include "views/drawing/Raster.h"
#include "views/panels/View.h"

namespace convscope {

class FoldBoard;
class Heatmap;
class Legend;

/// A shader's LDS, or a CPU kernel's scratch and registers, each buffer in its declared shape.
class MemoryView final : public View {
    Q_OBJECT

public:
    MemoryView();

private:
    struct ShownFold {
        int buffer;
        Fold fold;

        Index address(const GridPoint& cell) const
        {
            return fold.offset + cell.row * fold.columns + cell.column;
        }
    };
    struct Place {
        int buffer;
        Index address;
    };

    void refresh() override;
    void chooseFolds();
    void showFold(size_t index);
    void showLegend();
    void showBanks();
    void describe(std::optional<Place> place);

    FoldBoard* m_board;
    Legend* m_legend;
    QLabel* m_banksLabel;
    Heatmap* m_banks;
    QLabel* m_detail;
    std::vector<ShownFold> m_folds;
};

} // namespace convscope

#pragma once

#include "debugger/DeviceLds.h"
#include "views/drawing/Raster.h"
#include "views/panels/View.h"

class QStackedWidget;

namespace convscope {

class BankStrip;
class FoldBoard;
class Legend;

/// A shader's LDS, or a CPU kernel's scratch and registers, each buffer in its declared shape.
class MemoryView final : public View {
    Q_OBJECT

public:
    /// `deviceBar` takes the place of the banks at a barrier of a shader that ran on a device.
    explicit MemoryView(QWidget* deviceBar);

    /// Beside the interpreter's, until the run or the position changes.
    void showDeviceLds(std::shared_ptr<const DeviceLds> lds);

private:
    struct ShownFold {
        int buffer;
        Fold fold;
        bool onDevice = false;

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
    void showOutlines(size_t index);
    void showLegend();

    void describe(std::optional<Place> place);

    FoldBoard* m_board;
    Legend* m_legend;
    BankStrip* m_banks;
    QStackedWidget* m_footer;
    QLabel* m_detail;
    std::vector<ShownFold> m_folds;
    std::shared_ptr<const DeviceLds> m_device;
    std::shared_ptr<const Run> m_deviceRun;
};

} // namespace convscope

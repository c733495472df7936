#pragma once

#include "debugger/DeviceLds.h"
#include "views/drawing/Raster.h"
#include "views/panels/View.h"

#include <set>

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
        int buffer = 0;
        /// In the frame's unit.
        const Fold* fold = nullptr;
        bool onDevice = false;

        CellPlace place(const GridPoint& cell) const
        {
            return {buffer, fold->offset + cell.row * fold->columns + cell.column};
        }
        void add(std::vector<GridPoint>& cells, const CellPlace& place) const;
        bool operator==(const ShownFold&) const = default;
    };
    /// All that a fold's cells depend on. Frames share a buffer's cells until they change.
    struct Drawn {
        ShownFold shown;
        const MemoryCell* cells = nullptr;
        const DeviceLds* device = nullptr;
        int mode = 0;

        bool operator==(const Drawn&) const = default;
    };
    struct DrawnFold {
        Drawn drawn;
        std::set<Mark> marks;
    };

    void refresh() override;
    void forgetColors() override;
    void showHighlight() override;
    void resizeEvent(QResizeEvent* event) override;
    void chooseFolds();
    void showFold(size_t index);
    void showOutlines(size_t index);
    void showLegend();

    void describe();

    Legend* m_legend;
    FoldBoard* m_board;
    BankStrip* m_banks;
    QStackedWidget* m_footer;
    QLabel* m_detail;
    std::vector<ShownFold> m_folds;
    std::vector<DrawnFold> m_drawn;
    std::optional<CellPlace> m_pointed;
    std::shared_ptr<const DeviceLds> m_device;
    std::shared_ptr<const Run> m_deviceRun;
};

} // namespace convscope

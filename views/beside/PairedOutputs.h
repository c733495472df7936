#pragma once

#include "views/beside/SecondPath.h"

#include <QWidget>

namespace convscope {

class Heatmap;
class Legend;
class SheetMap;

/// Three columns: each path's output and their difference, with what each says of the selected one.
class PairedOutputs final : public QWidget {
    Q_OBJECT

public:
    explicit PairedOutputs(View& view);

    /// It may be null.
    void setPairing(PairingPointer pairing);
    void forgetColors();
    /// `outputs` are in order.
    void light(std::span<const Index> outputs) const;

Q_SIGNALS:
    void outputChosen(convscope::Index output);

private:
    struct Column {
        QLabel* title;
        QLabel* detail;
        QLabel* verdict;
        Heatmap* heatmap;
        Legend* legend;
        QLabel* value;
        QLabel* writer;
        QLabel* source;
    };

    void showSide(const Column& column, const Frame& frame) const;
    void showGap(const Column& column) const;
    void drawSide(size_t side) const;
    void drawDifference();

    std::array<SheetMap*, 2> m_sides;
    Heatmap* m_difference;
    std::vector<Column> m_columns;
    PairingPointer m_pairing;
    /// What `m_difference` shows.
    std::shared_ptr<const SheetPicture> m_drawn;
};

} // namespace convscope

#pragma once

#include "views/beside/SecondPath.h"

#include <QWidget>

namespace convscope {

class Heatmap;
class Legend;

/// Three columns: each path's output and their difference, with what each says of the selected one.
class PairedOutputs final : public QWidget {
    Q_OBJECT

public:
    PairedOutputs();

    /// It draws the planes again only if they, or the theme, have changed. The pairing may be null.
    void setPairing(PairingPointer pairing);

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
    void drawSide(const Column& column, const std::shared_ptr<const Run>& run) const;
    void drawDifference(const Column& column) const;

    std::vector<Column> m_columns;
    PairingPointer m_pairing;
    Ground m_ground = Ground::Dark;
};

} // namespace convscope

#pragma once

#include "debugger/Frame.h"

#include <QWidget>

class QLabel;

namespace convscope {

class Heatmap;
class Legend;

/// How many words a step asks of each bank of LDS.
class BankStrip final : public QWidget {
    Q_OBJECT

public:
    BankStrip();

    void showFrame(const Frame& frame);
    void forgetColors() { m_loads.clear(); }

private:
    QLabel* m_label;
    Legend* m_legend;
    Heatmap* m_banks;
    std::vector<int> m_loads;
};

} // namespace convscope

#pragma once

#include "debugger/Frame.h"

#include <QWidget>

class QLabel;

namespace convscope {

class Heatmap;

/// How many words a step asks of each bank of LDS.
class BankStrip final : public QWidget {
    Q_OBJECT

public:
    BankStrip();

    void showFrame(const Frame& frame);

private:
    QLabel* m_label;
    Heatmap* m_banks;
};

} // namespace convscope

#pragma once

#include "debugger/Comparison.h"
#include "views/window/Controller.h"

#include <QDialog>

class QTableWidget;

namespace convscope {

/// Every path side by side on the open problem, filling in as each finishes. Deletes itself.
class ComparisonDialog final : public QDialog {
    Q_OBJECT

public:
    ComparisonDialog(Controller& controller, QWidget* parent);

private:
    void addRow(const ComparisonRow& row);
    void finish(const std::vector<Declined>& declined);

    Task m_task;
    QTableWidget* m_table;
    QLabel* m_status;
};

} // namespace convscope

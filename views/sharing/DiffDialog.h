#pragma once

#include "debugger/traces/Diff.h"
#include "views/window/Controller.h"

#include <QDialog>

class QPlainTextEdit;
class QTableWidget;

namespace convscope {

/// Sets the open run beside another of the same problem. It closes when something else opens.
class DiffDialog final : public QDialog {
    Q_OBJECT

public:
    /// With no `trace`, the other run is the open trace's path, run again here.
    DiffDialog(Controller& controller, std::string trace, QWidget* parent);

private:
    void showDiff(const RunDiff& diff, const std::shared_ptr<const Run>& other);
    void openOther(const std::optional<Selection>& selection);
    void saveOther(const std::shared_ptr<const Run>& other,
                   const std::optional<Selection>& selection);

    Controller& m_controller;
    std::string m_trace;
    QStringList m_titles;
    Task m_task;
    QLabel* m_headline;
    QTableWidget* m_table;
    QPlainTextEdit* m_text;
    QPushButton* m_go;
    QPushButton* m_other;
};

} // namespace convscope

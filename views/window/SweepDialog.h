#pragma once

#include "debugger/Sweep.h"
#include "views/window/Controller.h"

#include <QDialog>

class QComboBox;
class QGridLayout;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QTableView;

namespace convscope {

class SweepMap;

/// Runs the open path over a grid of problems around the open one. It leaves the window usable, and
/// a click on a point opens it there. Deletes itself.
class SweepDialog final : public QDialog {
    Q_OBJECT

public:
    SweepDialog(Controller& controller, QWidget* parent);

private:
    struct AxisFields {
        QComboBox* key;
        QLineEdit* values;
    };

    void addAxis(QGridLayout& grid, const QString& name, const QString& key, const QString& values);
    std::vector<SweepAxis> chosenAxes() const;
    void start();
    void prepareMap(const std::vector<SweepAxis>& axes);
    void finish(const Sweep& sweep);
    void openPoint(const QModelIndex& index);

    Controller& m_controller;
    /// Both are as they were when the dialog opened, whichever point is open since.
    std::shared_ptr<const Run> m_run;
    PathRequest m_path;
    Task m_task;
    /// The innermost first.
    std::vector<AxisFields> m_fields;
    SweepMap* m_map;
    QTableView* m_table;
    QLabel* m_across;
    QPlainTextEdit* m_summary;
};

} // namespace convscope

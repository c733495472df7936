#pragma once

#include <QDialog>

namespace convscope {

class Task;

/// For a task that has no dialog of its own. It shows only once the task has taken a while.
class TaskDialog final : public QDialog {
    Q_OBJECT

public:
    TaskDialog(Task& task, const QString& title, QWidget* parent);
};

} // namespace convscope

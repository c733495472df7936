#pragma once

#include <QWidget>

namespace convscope {

class Task;

/// What a task is doing, how far it is, and Cancel. It shows only while the task runs.
class TaskBar final : public QWidget {
    Q_OBJECT

public:
    explicit TaskBar(Task& task);
};

} // namespace convscope

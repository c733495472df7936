#pragma once

class QString;
class QWidget;

namespace convscope {

class Task;

/// For a task that has no dialog of its own: one with its progress and Cancel, whenever it is slow.
void showDialogWhenSlow(Task& task, const QString& title, QWidget* parent);

} // namespace convscope

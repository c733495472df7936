#include "views/sharing/TaskDialog.h"

#include "views/window/Jobs.h"
#include "views/window/TaskBar.h"

#include <QBoxLayout>
#include <QTimer>

namespace convscope {

TaskDialog::TaskDialog(Task& task, const QString& title, QWidget* parent)
    : QDialog(parent)
{
    constexpr int PatientMilliseconds = 600;
    setWindowTitle(title);
    setAttribute(Qt::WA_ShowWithoutActivating);
    setMinimumWidth(380);
    (new QVBoxLayout(this))->addWidget(new TaskBar(task));
    auto* const patience = new QTimer(this);
    patience->setSingleShot(true);
    connect(patience, &QTimer::timeout, this, &QWidget::show);
    connect(this, &QDialog::rejected, &task, &Task::cancel);
    connect(&task, &Task::runningChanged, this, [this, patience](bool running) {
        hide();
        running ? patience->start(PatientMilliseconds) : patience->stop();
    });
}

} // namespace convscope

#include "views/sharing/TaskDialog.h"

#include "views/window/Jobs.h"
#include "views/window/TaskBar.h"

#include <QBoxLayout>
#include <QDialog>
#include <QTimer>

namespace convscope {

void showDialogWhenSlow(Task& task, const QString& title, QWidget* parent)
{
    constexpr int PatientMilliseconds = 600;
    auto* const patience = new QTimer(&task);
    patience->setSingleShot(true);
    QObject::connect(&task, &Task::runningChanged, patience, [patience](bool running) {
        running ? patience->start(PatientMilliseconds) : patience->stop();
    });
    QObject::connect(patience, &QTimer::timeout, parent, [&task, title, parent] {
        auto* const dialog = new QDialog(parent);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setAttribute(Qt::WA_ShowWithoutActivating);
        dialog->setWindowTitle(title);
        dialog->setMinimumWidth(380);
        auto* const bar = new TaskBar(task);
        (new QVBoxLayout(dialog))->addWidget(bar);
        QObject::connect(dialog, &QDialog::rejected, &task, &Task::cancel);
        QObject::connect(&task, &Task::runningChanged, dialog, &QDialog::accept);
        bar->show();
        dialog->show();
    });
}

} // namespace convscope

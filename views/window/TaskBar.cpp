#include "views/window/TaskBar.h"

#include "views/drawing/Theme.h"
#include "views/window/Jobs.h"

#include <QGridLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace convscope {

TaskBar::TaskBar(Task& task)
{
    QLabel* const activity = elidedLabel("muted");

    auto* const line = new QProgressBar;
    line->setFixedHeight(3);
    line->setTextVisible(false);
    QPushButton* const cancel = dialogButton("cancelTask", tr("Cancel"));
    auto* const grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->addWidget(activity, 0, 0);
    grid->addWidget(line, 1, 0);
    grid->addWidget(cancel, 0, 1, 2, 1);
    grid->setColumnStretch(0, 1);
    hide();

    connect(cancel, &QPushButton::clicked, &task, &Task::cancel);
    connect(&task, &Task::runningChanged, this, [=, this](bool running) {
        activity->setText(tr("Starting…"));
        line->setValue(0);
        setVisible(running);
    });
    connect(&task, &Task::advanced, this, [=](const QString& text, int percent) {
        activity->setText(text);
        line->setValue(percent);
    });
}

} // namespace convscope

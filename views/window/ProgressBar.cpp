#include "views/window/ProgressBar.h"

#include "views/commands/Command.h"
#include "views/drawing/Theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace convscope {

ProgressBar::ProgressBar(Controller& controller)
{
    auto* const line = new QProgressBar;
    line->setFixedHeight(2);
    line->setTextVisible(false);
    QLabel* const activity = elidedLabel("muted");
    QPushButton* const cancel = keyedButton("cancelSearch", tr("Cancel"), Qt::Key_C, Menu::Problem);
    activity->setObjectName("activity");

    auto* const details = new QWidget;
    details->hide();
    auto* const row = new QHBoxLayout(details);
    row->setContentsMargins({});
    row->addWidget(activity, 1);
    row->addWidget(cancel);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(line);
    column->addWidget(details);

    m_patience.setSingleShot(true);
    m_patience.setInterval(300);
    connect(&m_patience, &QTimer::timeout, details, &QWidget::show);
    const auto rest = [=, this, &controller] {
        line->setRange(0, controller.isLoading() ? 0 : 1);
        line->reset();
        m_patience.stop();
        details->hide();
    };
    connect(cancel, &QPushButton::clicked, &controller, &Controller::cancel);
    connect(&controller, &Controller::loadingChanged, this, rest);
    connect(&controller, &Controller::searchEnded, this, rest);
    connect(&controller, &Controller::advanced, this, [=, this](const QString& text, int percent) {
        line->setRange(0, 100);
        line->setValue(std::max(line->value(), percent));
        activity->setText(text + "…");
        if (details->isHidden() && !m_patience.isActive())
            m_patience.start();
    });
}

} // namespace convscope
